"""The papers' claims. Each is judged by where the 95% interval of one effect lies."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from mixmedoids.report.factors import UNIT, Results
from mixmedoids.report.statistics import estimate

RAND_MARGIN = 0.005  # half of the last digit that Budiaji and Leisch print
ARI_MARGIN = 0.05
LEAST_UNITS = 50


class Claim(NamedTuple):
    claim: str
    verdict: str
    effect: float
    low: float
    high: float
    measure: str
    criterion: str


def _judged(claim: str, measure: str, found: tuple[float, ...], least: float, most: float) -> Claim:
    """It holds if the interval lies between the bounds, and fails if it lies wholly outside."""
    effect, low, high = found[:3]
    verdict = "holds" if least < low and high < most else "undecided"
    verdict = "does not hold" if high < least or low > most else verdict
    bounds = [f"above {least:g}"] * (least > -np.inf) + [f"below {most:g}"] * (most < np.inf)
    return Claim(claim, verdict, effect, low, high, measure, f"interval {' and '.join(bounds)}")


def _means(results: Results | None, score: str, *methods: str) -> pd.DataFrame | None:
    """Return a row for each data set and a column for each method, if the run has them."""
    if results is None or score not in (*results.outline["scores"], "seconds"):
        return None
    means = results.fits.groupby([*UNIT, "method"])[score].mean().unstack("method")
    return means if set(methods) <= set(means) else None


def judge_claims(experiments: dict[str, Results], simulation_is_complete: bool) -> Iterator[Claim]:
    simulation = experiments["simulation"] if simulation_is_complete else None
    if (rand := _means(simulation, "rand", "pam", "sfkm", "skm")) is not None:
        rival = rand[["pam", "skm"]].mean().idxmin()
        measure = f"Rand, {rival.upper()} (the nearer rival) − SFKM, {len(rand)} data sets"
        yield _judged("SFKM is worst", measure, estimate(rand[rival] - rand["sfkm"]), 0, np.inf)
        found, measure = (
            estimate(rand["pam"] - rand["skm"]),
            f"Rand, PAM − SKM, {len(rand)} data sets",
        )
        yield _judged("SKM equals PAM", measure, found, -RAND_MARGIN, RAND_MARGIN)
    rand = _means(experiments.get("restarts"), "rand", "s=20", "s=100")
    if rand is not None and len(rand) >= LEAST_UNITS:
        measure = f"Rand, s = 100 − s = 20, {len(rand)} data sets"
        yield _judged(
            "s = 20 is enough",
            measure,
            estimate(rand["s=100"] - rand["s=20"]),
            -np.inf,
            RAND_MARGIN,
        )
    yield from _speed(experiments.get("timing"))
    yield from _whole_clusters(experiments)
    if (ari := _means(experiments.get("kariyam_real"), "ari", "varkm", "pam")) is not None:
        found = estimate((ari["varkm"] - ari["pam"]).groupby("data").mean())
        measure = f"ARI, Var-KM − PAM, {found.units} real data sets"
        if (rand := _means(simulation, "rand", "varkm", "pam")) is not None:
            gap = estimate(rand["varkm"] - rand["pam"])
            measure += f"; in our simulation, Rand {gap.mean:.3f} ± {gap.high - gap.mean:.3f}"
        yield _judged("Var-KM is comparable to the others", measure, found, -ARI_MARGIN, np.inf)


def _speed(timing: Results | None) -> Iterator[Claim]:
    if (
        timing is None
        or not timing.settings
        or (seconds := _means(timing, "seconds", "pam", "skm")) is None
    ):
        return
    name = max(
        timing.settings, key=lambda name: (timing.settings[name]["n"], timing.settings[name]["k"])
    )
    ratio = np.exp(estimate(np.log(seconds["skm"] / seconds["pam"]).loc[name])[:3])
    measure = f"time of our SKM / our PAM at {name}; R's may rank otherwise"
    yield _judged("SKM is faster than PAM for large n and k", measure, tuple(ratio), -np.inf, 1)


def _whole_clusters(experiments: dict[str, Results]) -> Iterator[Claim]:
    found = [item.fits for item in experiments.values() if "split" in item.outline["scores"]]
    if not found:
        return
    fits = pd.concat(found)
    broken = (fits["outcome"] != "ok") | (fits["split"] > 0)
    by_method = broken.groupby([fits[key] for key in ("method", "experiment", *UNIT)]).any()
    if "varkm" not in by_method:
        return
    bad, count = int(by_method["varkm"].sum()), len(by_method["varkm"])
    low = betaincinv(bad, count - bad + 1, 0.025) if bad else 0.0  # Clopper and Pearson's interval
    high = betaincinv(bad + 1, count - bad, 0.975) if bad < count else 1.0
    measure = f"share of {count} data sets with an empty cluster or split twins"
    if "sfkm" in by_method:
        measure += f"; for SFKM {by_method['sfkm'].mean():.2f}"
    claim = "Var-KM leaves no cluster empty, and identical objects together"
    yield Claim(
        claim,
        "does not hold" if bad else "holds",
        bad / count,
        low,
        high,
        measure,
        "no such data set",
    )
