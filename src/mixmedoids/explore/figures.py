"""The plots of one table's clustering."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mixmedoids.explore.candidates import Candidate
from mixmedoids.explore.choice import Choice
from mixmedoids.explore.views import DRAWN_ROWS, classical_scaling, consensus, paired_maps
from mixmedoids.report.plots import GREY, Picture, legend, look, panels, ring
from mixmedoids.table.columns import Table

MOST_NAMED = 20  # clusters with a tick or a number of their own
BARS = 600


def exploration_pictures(table: Table, choice: Choice) -> dict[str, Picture]:
    chosen, drawn = choice.chosen, ""
    if len(table) > DRAWN_ROWS:
        drawn = f" {DRAWN_ROWS} random rows are drawn."
    if chosen.is_learned:
        draw_map = partial(_paired_maps, choice)
        map_note = (
            "The two directions along which the columns agree most; the clusters only colour the "
            "rows. The look-alike has the same columns and correlations but no groups. Gaps "
            "that only this table has are a sign of groups; tidy colours are not."
        )
    else:
        draw_map = partial(_map, table, chosen)
        map_note = (
            "Classical scaling of the distances; numbers mark the medoids. Clusters that overlap "
            "here may lie apart in further dimensions, and a label column makes clumps by itself."
        )
    evidence_note = (
        "How much better k groups explain the rows than one group does: the gain in log "
        "likelihood for each row, less a charge for the parameters. The crosses are look-alike "
        "tables without groups. A further group must add 2.5% of the whole to count."
    )
    comparison_note = (
        "The ring marks the choice. Each distance gets a k, and of these the most stable wins, "
        "unless it misses the table's groups or only restates a column or two. Silhouettes do not "
        "compare across distances."
    )
    silhouette_note = (
        "Near 1, a row is much closer to its own cluster than to the next; below 0, it is closer "
        "to the next. The dashed line is the mean. A table without groups can score high too."
    )
    consensus_note = (
        "How often two rows fall into one cluster when subsamples are clustered. Clean dark "
        "squares mean stable clusters, which need not be real groups."
    )
    plots = (
        ("evidence", "The evidence for groups", partial(_evidence, choice), evidence_note),
        ("comparison", "Choosing k and the distance", partial(_measures, choice), comparison_note),
        ("silhouettes", "Silhouettes", partial(_silhouettes, chosen), silhouette_note),
        ("map", "Map", draw_map, map_note + drawn),
        ("consensus", "Consensus", partial(_consensus, chosen), consensus_note + drawn),
    )
    return {name: Picture(name, "", title, draw, note) for name, title, draw, note in plots}


def _evidence(choice: Choice) -> Figure:
    survey, structure = choice.survey, choice.structure
    ks = sorted({1, *survey.usual_range, *(choice.ks if choice.by_evidence else [])})
    figure, (axis,) = panels(1, 3)
    handles = axis.plot(ks, [survey.evidence(k) for k in ks], **look(0))
    others = structure.lookalike_evidence
    handles += axis.plot(np.full(len(others), structure.k), others, "x", color=GREY)
    if choice.chosen.k in ks:
        ring(axis, np.array([[choice.chosen.k, survey.evidence(choice.chosen.k)]]))
    axis.set(xlabel="groups (k); the ring marks the clusters shown", ylabel="evidence")
    axis.set_ylim(top=max(axis.get_ylim()[1], 0.25))  # so that a trifle looks like one
    axis.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axis.grid(axis="y")
    legend(figure, handles, ["this table", "look-alikes without groups"])
    return figure


def _measures(choice: Choice) -> Figure:
    comparison = choice.comparison.dropna(subset="stability")
    figure, axes = panels(2, 3.2)
    groups = comparison.groupby("metric", sort=False)
    for axis, column in zip(axes, ("silhouette", "stability"), strict=True):
        handles = [
            axis.plot(rows["k"], rows[column], **look(i))[0] for i, (_, rows) in enumerate(groups)
        ]
        ring(axis, comparison.loc[comparison["chosen"], ["k", column]].to_numpy())
        axis.set(xlabel="clusters (k)", ylabel=column)
        axis.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axis.margins(0.08)
        axis.grid(axis="y")
    legend(figure, handles, [name for name, _ in groups])
    return figure


def _paired_maps(choice: Choice) -> Figure:
    figure, axes = panels(2, 3.9, sharex=True, sharey=True)
    titles = ("This table", "A look-alike without groups")
    for axis, title, (places, labels) in zip(axes, titles, paired_maps(choice), strict=True):
        _scatter(axis, places, labels)
        axis.set(title=title, xlabel="direction 1")
        if axis is axes[0]:
            axis.set_ylabel("direction 2")
            for label in np.unique(labels)[:MOST_NAMED]:
                _number(axis, np.median(places[labels == label], axis=0), label)
    return figure


def _scatter(axis: Axes, places: np.ndarray, labels: np.ndarray) -> None:
    for label in np.unique(labels):
        style = look(label, line=False)
        axis.plot(*places[labels == label].T, markersize=4, alpha=0.6, mew=0, **style)


def _number(axis: Axes, place: np.ndarray, label: int) -> None:
    box = {"boxstyle": "circle,pad=0.2", "fc": "white", "ec": look(label)["color"], "lw": 2}
    axis.text(place[0], place[1], str(label), ha="center", va="center", bbox=box)


def _ticks(labels: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Return the middle and the name of each cluster that has room; labels ascend."""
    names, first, sizes = np.unique(labels, return_index=True, return_counts=True)
    middles, kept = first + sizes / 2, [0]
    for index in range(1, len(names)):
        if middles[index] - middles[kept[-1]] >= len(labels) / MOST_NAMED:
            kept.append(index)
    return middles[kept], [str(name) for name in names[kept]]


def _silhouettes(candidate: Candidate) -> Figure:
    labels = candidate.clustering.labels[candidate.silhouette_rows]
    order = np.lexsort((-candidate.silhouettes, labels))
    order = order[np.linspace(0, len(order) - 1, min(BARS, len(order))).round().astype(int)]
    labels, widths = labels[order], candidate.silhouettes[order]
    figure, (axis,) = panels(1, 4.2, 5)
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        edges, colour = np.append(rows, rows[-1] + 1), look(label)["color"]
        axis.fill_betweenx(
            edges, np.append(widths[rows], 0), step="post", color=colour, linewidth=0
        )
        axis.axhline(rows[0], color="white", linewidth=1)
    axis.axvline(candidate.silhouette, color=GREY, linestyle="--")
    axis.set_yticks(*_ticks(labels))
    axis.set(xlabel="silhouette", ylabel="rows, by cluster", ylim=(len(labels), 0))
    axis.set_xlim(min(0, 1.1 * widths.min()), 1)
    return figure


def _map(table: Table, candidate: Candidate) -> Figure:
    places, labels, medoids, share = classical_scaling(table, candidate)
    figure, (axis,) = panels(1, 4.2, 5)
    _scatter(axis, places, labels)
    for label, place in enumerate(medoids[:MOST_NAMED]):
        _number(axis, place, label)
    axis.update_datalim(medoids)
    axis.autoscale_view()
    axis.set(
        xlabel="dimension 1", ylabel="dimension 2", title=f"{share:.0%} of the spread is shown"
    )
    axis.set_aspect("equal", "datalim")
    return figure


def _consensus(candidate: Candidate) -> Figure:
    shares, labels = consensus(candidate)
    figure, (axis,) = panels(1, 4.2, 5)
    extent = (0, len(labels), len(labels), 0)
    image = axis.imshow(
        shares, cmap="Blues", vmin=0, vmax=1, extent=extent, interpolation="nearest"
    )
    axis.set_xticks(*_ticks(labels))
    axis.set_yticks(*_ticks(labels))
    axis.set(xlabel="rows, by cluster", ylabel="rows, by cluster")
    figure.colorbar(image, label="share of subsamples together", shrink=0.8)
    return figure
