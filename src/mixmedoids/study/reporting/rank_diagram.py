"""The critical-difference diagram (Demšar 2006)."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mixmedoids.report.plots import COLOURS, GREY, Picture, panels, short
from mixmedoids.study.reporting.results import PIPELINES, Results
from mixmedoids.study.reporting.standings import Standings
from mixmedoids.study.statistics.ranks import RankTest

MOST_PIPELINES = 40
BAR_STEP = 0.4  # in rows of labels
OVERHANG = 0.04  # of the axis


def rank_pictures(results: Results, by_scope: list[Standings]) -> Iterator[Picture]:
    """Real data sets come first."""
    tested = sorted(
        (item for item in by_scope if item.rank_test), key=lambda item: item.scope.is_drawn
    )
    for index, standings in enumerate(tested):
        test, scope, stem = standings.rank_test, standings.scope, "critical_difference"
        assert test is not None
        if index:
            stem += "_simulated" if scope.is_drawn else f"_{index + 1}"
        note = (
            f"Mean ranks by {standings.score.label} over {test.blocks:,} data sets; 1 is best. A "
            "bar joins pipelines that Friedman's and Nemenyi's tests do not tell apart at 5%."
        )
        if len(standings.pipelines) > MOST_PIPELINES:
            note += f" The best {MOST_PIPELINES} are shown."
        yield Picture(
            results.experiment.file_name(stem),
            results.section(PIPELINES),
            f"Critical differences on {scope.words}",
            partial(_draw, [item.shown() for item in standings.pipelines], test),
            note,
        )


def _draw(names: list[str], test: RankTest) -> Figure:
    order = test.mean_ranks.argsort(kind="stable")[:MOST_PIPELINES]
    ranks = test.mean_ranks[order]
    last = len(names) if len(order) == len(names) else int(np.ceil(ranks[-1])) + 1
    groups = [(low, min(high, last)) for low, high in test.groups() if low <= ranks[-1]]
    half, top = -(-len(order) // 2), 1 + BAR_STEP * len(groups)
    longest = max(len(short(names[index])) for index in order)
    figure, (axis,) = panels(1, 0.9 + 0.22 * (top + half), max(8, 4 + longest / 6))
    overhang = OVERHANG * (last - 1)
    for place, (index, rank) in enumerate(zip(order, ranks, strict=True)):
        is_left = place < half
        edge = 1 - overhang if is_left else last + overhang
        row = top + (place if is_left else len(order) - 1 - place)
        axis.plot([rank, rank, edge], [0, row, row], color=GREY, linewidth=0.8, clip_on=False)
        text = (
            f"{short(names[index])}  {rank:.1f} "
            if is_left
            else f" {rank:.1f}  {short(names[index])}"
        )
        axis.text(edge, row, text, ha="right" if is_left else "left", va="center", size=9)
    for index, (low, high) in enumerate(groups, 1):
        height = [BAR_STEP * index] * 2
        axis.plot([low, high], height, color=COLOURS[0], linewidth=3, clip_on=False)
    axis.set(xlim=(1, last), ylim=(top + half - 0.5, 0), yticks=[])
    ticks = MaxNLocator(8, integer=True).tick_values(1, last)
    axis.set_xticks(sorted({1, *(int(tick) for tick in ticks if 1 < tick <= last)}))
    axis.xaxis.tick_top()
    axis.spines[["left", "bottom"]].set_visible(False)
    axis.spines["top"].set_visible(True)
    axis.set_title(f"mean rank (critical difference {test.critical_difference:.2f})")
    return figure
