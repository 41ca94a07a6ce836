"""Run times. They belong to a program, so ours alone cannot refute a claim about the authors'."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from mixmedoids.papers.budiaji2019 import OUR_TIMES, TIMING
from mixmedoids.papers.claims import (
    DEPENDS,
    FAILS,
    HOLDS,
    UNDECIDED,
    Claim,
    judged,
    means_by_method,
)
from mixmedoids.papers.evidence import Evidence
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.labels import METHOD_LABELS
from mixmedoids.study.reporting.results import Results
from mixmedoids.study.statistics.estimates import estimate

SKM_IS_FASTER = "SKM is faster than PAM for large n and k"
AS_FAST_AS_SFKM = "SKM's and SFKM's times do not differ at large k"
SPEED_CLAIMS = SKM_IS_FASTER, AS_FAST_AS_SFKM
SMALLEST, FEW_GROUPS, LARGEST = "n=200 k=3", "n=3000 k=3", "n=3000 k=10"  # settings of stated.yaml
SAME_TIME = 2  # a factor; the paper expects up to s = 20 where they do differ
R_TIMES = Path(__file__).with_name("r_times.toml")


def speed_claims(evidence: Evidence) -> Iterator[Claim]:
    if timing := evidence.whole("timing", "seconds", "pam", "skm"):
        yield _faster_than_pam(timing)
    if timing := evidence.whole("timing", "seconds", "sfkm", "skm"):
        yield _as_fast_as_sfkm(timing)


def across_implementations(ours: str, holds_in_r: bool | None) -> str:
    """The authors ran R. None stands for no measurement there."""
    if holds_in_r is None:
        return UNDECIDED if ours == FAILS else ours
    theirs = HOLDS if holds_in_r else FAILS
    return ours if ours in (theirs, UNDECIDED) else DEPENDS


def _ratio(timing: Results, rival: str, setting: str) -> list[float]:
    """Return SKM's time over the rival's, with its interval."""
    seconds = means_by_method(timing, "seconds").loc[setting]
    return np.exp(estimate(np.log(seconds["skm"] / seconds[rival]))[:3]).tolist()


def _faster_than_pam(timing: Results) -> Claim:
    at_smallest, at_few = (_ratio(timing, "pam", item)[0] for item in (SMALLEST, FEW_GROUPS))
    in_r = tomllib.loads(R_TIMES.read_text("utf-8"))
    remark = (
        f"The authors used R. Timed there, outside this run, the ratio was {in_r['least']} to "
        f"{in_r['most']}, and below 1 in {in_r['runs_below_1']} of {in_r['runs']} runs; at k = 3 "
        f"it was about {in_r['at_k3']}. That is the paper's pattern. In our benchmarks, our PAM "
        f"is over 100 times faster than R's. Our ratio is {at_few:.1f} "
        f"at {FEW_GROUPS}, where the paper finds PAM faster, and "
        f"{at_smallest:.1f} at {SMALLEST}, where it finds them similar."
    )
    measure = f"time of our SKM / our PAM at {LARGEST}"
    claim = judged(SKM_IS_FASTER, measure, _ratio(timing, "pam", LARGEST), -np.inf, 1, remark)
    return claim._replace(
        verdict=across_implementations(claim.verdict, 2 * in_r["runs_below_1"] > in_r["runs"]),
        criterion=f"{claim.criterion}, and most of R's runs too",
    )


def _as_fast_as_sfkm(timing: Results) -> Claim:
    claim = judged(
        AS_FAST_AS_SFKM,
        f"time of our SKM / our SFKM at {LARGEST}",
        _ratio(timing, "sfkm", LARGEST),
        1 / SAME_TIME,
        SAME_TIME,
        "We have no such times from R, and ours cannot refute a claim about the authors' code.",
    )
    return claim._replace(verdict=across_implementations(claim.verdict, None))


def timing_sheets(results: Results | None) -> Iterator[Sheet]:
    if results is not None:
        seconds: pd.Series = results.fits.groupby(["n", "k", "method"], sort=False)[
            "seconds"
        ].mean()
        table = (1000 * seconds).unstack(sort=False).rename(columns=METHOD_LABELS).reset_index()
        yield Sheet("budiaji_run_times", TIMING, "Mean milliseconds of one fit", table, OUR_TIMES)
