"""The paper's figures, and ours on how its simulation replicates."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from mixmedoids.papers.budiaji2019 import DEFINITIONS, OUR_TIMES, SIMULATION, TIMING
from mixmedoids.papers.budiaji2019.five_clusters import FiveClusters
from mixmedoids.papers.budiaji2019.simulation import Simulation, simulation_of
from mixmedoids.papers.evidence import Evidence
from mixmedoids.report.plots import GREY, Picture, legend, look, panels, ring
from mixmedoids.study.labels import METHOD_LABELS
from mixmedoids.study.statistics.estimates import estimate

METHODS = ("pam", "sfkm", "skm", "varkm")  # each keeps its look in every figure


def pictures(evidence: Evidence) -> Iterator[Picture]:
    if (simulation := simulation_of(evidence)) and len(simulation.cells):
        title = "Published against replicated, cell by cell"
        note = "One point for each cell of Tables 4 to 7. On the line, the two are equal."
        yield Picture(
            "published_against_ours", SIMULATION, title, partial(_against, simulation), note
        )
        title = "Each setting's spread, by algorithm"
        note = (
            "The mean and central 95% of our data sets, each averaged over the GDFs. Var-KM is our "
            "extension, outside the verdicts."
        )
        yield Picture("simulation_spread", SIMULATION, title, partial(_spread, simulation), note)
    if timing := evidence.as_run.get("timing"):
        yield from _timing_pictures(timing.fits)
    note = "Rings mark the medoids. Only the start that R's kmed uses gives the paper's failure."
    title = "Figure 1. Five clusters of unbalanced orientation"
    yield Picture(
        "budiaji_figure1", DEFINITIONS, title, partial(_five_clusters, evidence.seed), note
    )


def _against(simulation: Simulation) -> Figure:
    groups = simulation.cells.groupby("method", sort=False)
    figure, axes = panels(len(groups), 3.1, sharex=True, sharey=True)
    values = simulation.cells[["published", "ours"]].to_numpy()
    limits = values.min() - 0.02, min(1, values.max() + 0.02)
    for axis, (method, cells) in zip(axes, groups, strict=True):
        axis.plot(limits, limits, color=GREY, linewidth=0.8)
        style = look(METHODS.index(method), line=False)
        axis.plot(cells["published"], cells["ours"], markersize=4, alpha=0.6, **style)
        error = (cells["ours"] - cells["published"]).abs().mean()
        axis.set_title(f"{METHOD_LABELS[method]}: mean |error| {error:.3f}")
        axis.set(xlabel="published Rand index", xlim=limits, ylim=limits, aspect="equal")
    axes[0].set_ylabel("our Rand index")
    return figure


def _spread(simulation: Simulation) -> Figure:
    rand = simulation.by_dataset.groupby(["data", "method", "replication"], sort=False).mean()
    printed = simulation.cells.groupby(["data", "method"], sort=False)["published"].mean()
    settings = list(simulation.cells["data"].unique())
    figure, (axis,) = panels(1, 4.2)
    handles = {}
    for (data, method), values in rand.groupby(["data", "method"], sort=False):
        if data in settings and method in METHODS:
            index, name = METHODS.index(method), METHOD_LABELS[method]
            place, style = settings.index(data) + 0.19 * (index - 1.5), look(index, line=False)
            axis.vlines(place, *values.quantile([0.025, 0.975]), style["color"], linewidth=1)
            (handles[name],) = axis.plot(place, values.mean(), markersize=4, **style)
            if (data, method) in printed:
                (mark,) = axis.plot(place, printed[data, method], "k_", markersize=7)
    axis.set_xticks(range(len(settings)), settings, rotation=40, ha="right")
    axis.set(xlabel="setting", ylabel="Rand index")
    axis.grid(axis="y")
    legend(figure, [*handles.values(), mark], [*handles, "published"])
    return figure


def _timing_pictures(fits: pd.DataFrame) -> Iterator[Picture]:
    first = fits["replication"] <= fits["replication"].max() // 2
    for number, rival, chosen, which in (
        (2, "sfkm", fits, ""),
        (3, "pam", fits[first], ", first half of the replications"),
        (4, "pam", fits[~first], ", second half of the replications"),
    ):
        if {rival, "skm"} <= set(chosen["method"]):
            title = f"Figure {number}. Run times of {METHOD_LABELS[rival]} and SKM{which}"
            note = f"Means with 95% intervals. {OUR_TIMES}"
            yield Picture(
                f"budiaji_figure{number}", TIMING, title, partial(_times, chosen, rival), note
            )


def _times(fits: pd.DataFrame, rival: str) -> Figure:
    figure, axes = panels(fits["k"].nunique(), 3, sharey=True)
    for axis, (k, at_k) in zip(axes, fits.groupby("k"), strict=True):
        handles = []
        for method in (rival, "skm"):
            groups = at_k[at_k["method"] == method].groupby("n")["seconds"]
            times = 1000 * np.array([estimate(seconds)[:2] for _, seconds in groups])
            reach, style = times[:, 0] - times[:, 1], look(METHODS.index(method))
            handles.append(
                axis.errorbar(list(groups.groups), times[:, 0], reach, capsize=2, **style)
            )
        axis.set(title=f"k = {k}", xlabel="objects (n)", xticks=at_k["n"].unique())
        axis.grid(axis="y")
    axes[0].set(ylabel="milliseconds per fit", ylim=(0, None))
    legend(figure, handles, [METHOD_LABELS[rival], "SKM"])
    return figure


def _five_clusters(seed: int) -> Figure:
    points, fits = FiveClusters.fitted(seed)
    figure, axes = panels(len(fits), 3.1, sharex=True, sharey=True)
    for axis, letter, (name, (clustering, share)) in zip(axes, "abc", fits.items(), strict=True):
        for index, label in enumerate(points[clustering.medoids, 0].argsort()):
            axis.plot(
                *points[clustering.labels == label].T, markersize=2.2, **look(index, line=False)
            )
        ring(axis, points[clustering.medoids])
        title = f"({letter}) {name}\ntotal {clustering.total:.1f}, accuracy {share:.1f}%"
        axis.set(title=title, xlabel="x1")
    axes[0].set_ylabel("x2")
    return figure
