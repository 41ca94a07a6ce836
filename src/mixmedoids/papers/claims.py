"""A paper's claim is judged by where the 95% interval of one effect lies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.study.reporting.results import UNIT, Results

LEAST_UNITS = 50


class Claim(NamedTuple):
    claim: str
    verdict: str
    effect: float
    low: float
    high: float
    measure: str
    criterion: str


def judged(claim: str, measure: str, interval: Sequence[float], least: float, most: float) -> Claim:
    """It holds if the interval lies between the bounds, and fails if it lies wholly outside."""
    effect, low, high = interval
    verdict = "undecided"
    if least < low and high < most:
        verdict = "holds"
    elif high < least or low > most:
        verdict = "does not hold"
    bounds = {"above": least, "below": most}
    criterion = " and ".join(
        f"{word} {bound:g}" for word, bound in bounds.items() if np.isfinite(bound)
    )
    return Claim(claim, verdict, effect, low, high, measure, f"interval {criterion}")


def means_by_method(results: Results | None, column: str, *needed: str) -> pd.DataFrame | None:
    """Return a row for each data set and a column for each method, if the run has them."""
    if results is None or not (column == "seconds" or results.has_score(column)):
        return None
    means = results.fits.groupby([*UNIT, "method"], sort=False)[column].mean().unstack(sort=False)
    return means if set(needed) <= set(means) else None
