"""The paper's claims."""

from collections.abc import Iterator

import numpy as np

from mixmedoids.papers.claims import LEAST_UNITS, Claim, judged, means_by_method
from mixmedoids.papers.findings import Experiments
from mixmedoids.study.reporting.results import Results
from mixmedoids.study.statistics.estimates import estimate, pooled_estimate

RAND_MARGIN = 0.005  # half of the last digit that the paper prints


def claims(experiments: Experiments, simulation_is_complete: bool) -> Iterator[Claim]:
    if simulation_is_complete:
        yield from _order_of_methods(experiments["simulation"])
    if restarts := experiments.get("restarts"):
        yield from _enough_starts(restarts)
    if timing := experiments.get("timing"):
        yield from _speed(timing)


def _order_of_methods(simulation: Results) -> Iterator[Claim]:
    if (rand := means_by_method(simulation, "rand", "pam", "sfkm", "skm")) is None:
        return
    rival = rand[["pam", "skm"]].mean().idxmin()
    measure = f"Rand, {rival.upper()} (the nearer rival) − SFKM, {len(rand)} data sets"
    gap = pooled_estimate(rand[rival] - rand["sfkm"], simulation.drawn)
    yield judged("SFKM is worst", measure, gap[:3], 0, np.inf)
    measure = f"Rand, PAM − SKM, {len(rand)} data sets"
    gap = pooled_estimate(rand["pam"] - rand["skm"], simulation.drawn)
    yield judged("SKM equals PAM", measure, gap[:3], -RAND_MARGIN, RAND_MARGIN)


def _enough_starts(restarts: Results) -> Iterator[Claim]:
    rand = means_by_method(restarts, "rand", "s=20", "s=100")
    if rand is not None and len(rand) >= LEAST_UNITS:
        measure = f"Rand, s = 100 − s = 20, {len(rand)} data sets"
        gain = pooled_estimate(rand["s=100"] - rand["s=20"], restarts.drawn)
        yield judged("s = 20 is enough", measure, gain[:3], -np.inf, RAND_MARGIN)


def _speed(timing: Results) -> Iterator[Claim]:
    settings = [item for item in timing.experiment.sources if {"n", "k"} <= item.factors.keys()]
    if not settings or (seconds := means_by_method(timing, "seconds", "pam", "skm")) is None:
        return
    name = max(settings, key=lambda item: (item.factors["n"], item.factors["k"])).name
    ratio = np.exp(estimate(np.log(seconds["skm"] / seconds["pam"]).loc[name])[:3])
    measure = f"time of our SKM / our PAM at {name}; R's may rank otherwise"
    yield judged("SKM is faster than PAM for large n and k", measure, ratio.tolist(), -np.inf, 1)
