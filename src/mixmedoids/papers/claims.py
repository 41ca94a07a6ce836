"""A paper's claim is judged by where the 95% interval of one effect lies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.study.reporting.results import UNIT, Results

HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "undecided"
DEPENDS = "depends on the implementation"


class Claim(NamedTuple):
    claim: str
    verdict: str
    effect: float
    low: float
    high: float
    measure: str
    criterion: str
    remark: str = ""


def judged(
    claim: str, measure: str, interval: Sequence[float], least: float, most: float, remark: str = ""
) -> Claim:
    """It holds if the interval lies between the bounds, and fails if it lies wholly outside."""
    effect, low, high = interval
    verdict = UNDECIDED
    if least < low and high < most:
        verdict = HOLDS
    elif high < least or low > most:
        verdict = FAILS
    bounds = {"above": least, "below": most}
    criterion = " and ".join(
        f"{word} {bound:g}" for word, bound in bounds.items() if np.isfinite(bound)
    )
    return Claim(claim, verdict, effect, low, high, measure, f"interval {criterion}", remark)


def means_by_method(results: Results, column: str) -> pd.DataFrame:
    """Return a row for each data set and a column for each method."""
    return results.fits.groupby([*UNIT, "method"], sort=False)[column].mean().unstack(sort=False)
