"""The plots of one table's clustering."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mixmedoids.analysis.choice import Candidate
from mixmedoids.analysis.views import DRAWN_ROWS, classical_scaling, consensus
from mixmedoids.report.plots import GREY, Picture, legend, look, panels, ring

MOST_NAMED = 20  # clusters with a tick or a number of their own
BARS = 600


def exploration_pictures(found: Candidate, comparison: pd.DataFrame) -> list[Picture]:
    drawn = f" {DRAWN_ROWS} random rows are drawn." * (len(found.clustering.labels) > DRAWN_ROWS)
    notes = {
        "comparison": "The ring marks the choice: each distance's k is the one with the highest "
        "silhouette, and of these the most stable wins. Silhouettes do not compare across "
        "distances.",
        "silhouettes": "Near 1, a row is much closer to its own cluster than to the next; below "
        "0, it is closer to the next. The dashed line is the mean.",
        "map": "Classical scaling of the distances; numbers mark the medoids. Clusters that "
        "overlap here may lie apart in further dimensions." + drawn,
        "consensus": "How often two rows fall into one cluster when subsamples are clustered. "
        "Clean dark squares mean stable clusters." + drawn,
    }
    plots = (
        ("comparison", "Choosing k and the distance", partial(_comparison, comparison)),
        ("silhouettes", "Silhouettes", partial(_silhouettes, found)),
        ("map", "Map", partial(_map, found)),
        ("consensus", "Consensus", partial(_consensus, found)),
    )
    return [Picture(name, "", title, draw, notes[name]) for name, title, draw in plots]


def _comparison(comparison: pd.DataFrame) -> Figure:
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


def _ticks(labels: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Return the middle and the name of each cluster that has room; labels ascend."""
    names, first, sizes = np.unique(labels, return_index=True, return_counts=True)
    middles, kept = first + sizes / 2, [0]
    for index in range(1, len(names)):
        kept += [index] * bool(middles[index] - middles[kept[-1]] >= len(labels) / MOST_NAMED)
    return middles[kept], [str(name) for name in names[kept]]


def _silhouettes(found: Candidate) -> Figure:
    labels = found.clustering.labels[found.silhouette_rows]
    order = np.lexsort((-found.silhouettes, labels))
    order = order[np.linspace(0, len(order) - 1, min(BARS, len(order))).round().astype(int)]
    labels, widths = labels[order], found.silhouettes[order]
    figure, (axis,) = panels(1, 4.2, 5)
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        edges, colour = np.append(rows, rows[-1] + 1), look(label)["color"]
        axis.fill_betweenx(
            edges, np.append(widths[rows], 0), step="post", color=colour, linewidth=0
        )
        axis.axhline(rows[0], color="white", linewidth=1)
    axis.axvline(found.silhouette, color=GREY, linestyle="--")
    axis.set_yticks(*_ticks(labels))
    axis.set(xlabel="silhouette", ylabel="rows, by cluster", ylim=(len(labels), 0))
    axis.set_xlim(min(0, 1.1 * widths.min()), 1)
    return figure


def _map(found: Candidate) -> Figure:
    places, labels, medoids, share = classical_scaling(found)
    figure, (axis,) = panels(1, 4.2, 5)
    for label in np.unique(labels):
        axis.plot(
            *places[labels == label].T, markersize=4, alpha=0.6, mew=0, **look(label, line=False)
        )
    for label, place in enumerate(medoids[:MOST_NAMED]):
        box = {"boxstyle": "circle,pad=0.2", "fc": "white", "ec": look(label)["color"], "lw": 2}
        axis.text(*place, str(label), ha="center", va="center", bbox=box)
    axis.update_datalim(medoids)
    axis.autoscale_view()
    axis.set(
        xlabel="dimension 1", ylabel="dimension 2", title=f"{share:.0%} of the spread is shown"
    )
    axis.set_aspect("equal", "datalim")
    return figure


def _consensus(found: Candidate) -> Figure:
    shares, labels = consensus(found)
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
