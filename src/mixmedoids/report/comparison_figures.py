"""The figures that any study gets: one for each varied factor."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from mixmedoids.report.factors import Factor, Results
from mixmedoids.report.plots import Picture, legend, look, panels, short
from mixmedoids.study.grid import factor_text

MOST_LEVELS = 40


def comparison_pictures(results: Results) -> Iterator[Picture]:
    for factor in results.factors:
        note = "Means with 95% t intervals, set a little apart so that none is hidden."
        if not factor.is_quantity and len(factor.levels) > MOST_LEVELS:
            note += f" The first {MOST_LEVELS} are shown; the table has all."
            factor = factor._replace(levels=dict(list(factor.levels.items())[:MOST_LEVELS]))
        name, title = results.file_name(factor.stem), factor.title
        yield Picture(name, results.section, title, partial(_draw, results, factor), note)


def _draw(results: Results, factor: Factor) -> Figure:
    methods, scores = results.outline["methods"], results.outline["scores"][:3]
    levels = list(factor.levels)
    height = 3.4 if factor.is_quantity else 1.4 + len(levels) * (0.15 + 0.08 * len(methods))
    figure, axes = panels(len(scores), height + 0.04 * len(methods), sharey=not factor.is_quantity)
    for axis, score in zip(axes, scores, strict=True):
        found = np.array([list(results.by_method(fits, score)) for fits in factor.levels.values()])
        handles = []
        for index in range(len(methods)):
            means, reach = found[:, index, 0], found[:, index, 2] - found[:, index, 0]
            if factor.is_quantity:
                bars = axis.errorbar(levels, means, reach, **look(index))
                _shift(axis, bars, 3 * (index - (len(methods) - 1) / 2))
                handles.append(bars)
            else:
                places = np.arange(len(levels)) + 0.7 * ((index + 0.5) / len(methods) - 0.5)
                handles.append(axis.errorbar(means, places, xerr=reach, **look(index, line=False)))
        if factor.is_quantity:
            if min(levels) > 0 and max(levels) >= 10 * min(levels):
                axis.set_xscale("log")
            if len(levels) <= 8 or axis.get_xscale() == "log":
                ticks = levels[:: -(-len(levels) // 8)]
                axis.set_xticks(ticks, [factor_text(level) for level in ticks])
                axis.set_xticks([], minor=True)
            axis.set(xlabel=factor.words, ylabel=score)
            axis.grid(axis="y")
        else:
            axis.set_yticks(range(len(levels)), [short(level) for level in levels])
            axis.locator_params(axis="x", nbins=8 // len(scores) + 1)
            axis.set(xlabel=score, ylim=(len(levels) - 0.5, -0.5))
            axis.set_yticks(np.arange(len(levels)) + 0.5, minor=True)
            axis.tick_params(axis="y", which="minor", length=0)
            axis.grid(axis="y", which="minor")
            axes[0].set_ylabel(factor.key)
    legend(figure, handles, methods)
    return figure


def _shift(axis: Any, bars: Any, points: float) -> None:
    for artist in bars.get_children():
        artist.set_transform(offset_copy(axis.transData, axis.figure, x=points, units="points"))
