"""The paper's claims."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from mixmedoids.papers.claims import LEAST_UNITS, Claim, judged, means_by_method
from mixmedoids.papers.findings import Experiments
from mixmedoids.study.reporting.results import UNIT
from mixmedoids.study.statistics.estimates import estimate, pooled_estimate

ARI_MARGIN = 0.05


def claims(experiments: Experiments) -> Iterator[Claim]:
    yield from _whole_clusters(experiments)
    yield from _comparable(experiments)


def _comparable(experiments: Experiments) -> Iterator[Claim]:
    if (ari := means_by_method(experiments.get("kariyam_real"), "ari", "varkm", "pam")) is None:
        return
    gap = estimate((ari["varkm"] - ari["pam"]).groupby("data").mean())
    measure = f"ARI, Var-KM − PAM, {gap.units} real data sets"
    rand = means_by_method(experiments.get("simulation"), "rand", "varkm", "pam")
    if rand is not None and len(rand) >= LEAST_UNITS:
        drawn = pooled_estimate(rand["varkm"] - rand["pam"], experiments["simulation"].drawn)
        measure += f"; in our simulation, Rand {drawn.mean:.3f} ± {drawn.high - drawn.mean:.3f}"
    yield judged("Var-KM is comparable to the others", measure, gap[:3], -ARI_MARGIN, np.inf)


def _whole_clusters(experiments: Experiments) -> Iterator[Claim]:
    # A real set is one data set, however often it is clustered.
    scored = [
        item.fits.assign(
            replication=item.fits["replication"].where(item.fits["data"].isin(item.drawn), 0)
        )
        for item in experiments.values()
        if item.has_score("split")
    ]
    if not scored:
        return
    fits = pd.concat(scored)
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
