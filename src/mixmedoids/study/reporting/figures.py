"""The figures of one experiment."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from mixmedoids.report.plots import COLOURS, Picture, legend, look, panels, short
from mixmedoids.study.experiments import Pipeline
from mixmedoids.study.jobs.fitting import has_users_code
from mixmedoids.study.reporting.breakdowns import curves_of
from mixmedoids.study.reporting.curves import Curves
from mixmedoids.study.reporting.factors import are_numbers
from mixmedoids.study.reporting.rank_diagram import MOST_PIPELINES, rank_pictures
from mixmedoids.study.reporting.results import WINNERS, Results, loss
from mixmedoids.study.reporting.standings import Standings, standings_of

MOST_LEVELS = 40
MOST_SCORES = 3
LEAST_FLAT = 2  # unswept pipelines that a sweep shows, however many curves it has
BARS = "The bars are the 95% intervals of the table."


def comparison_pictures(results: Results) -> list[Picture]:
    titled = results.experiment.titled
    return [replace(picture, title=titled(picture.title)) for picture in _pictures(results)]


def _pictures(results: Results) -> Iterator[Picture]:
    firsts = [by_score[0] for by_score in standings_of(results)]
    if contested := [standings for standings in firsts if len(standings.pipelines) > 1][:2]:
        note = (
            "Means with 95% intervals; for a single real set, the central 95% of its replications."
        )
        if len(contested[0].pipelines) > MOST_PIPELINES:
            note += f" The best {MOST_PIPELINES} are shown."
        name, draw = results.experiment.file_name("pipelines"), partial(_standings, contested)
        yield Picture(name, results.section(WINNERS), "The pipelines, best first", draw, note)
    yield from rank_pictures(results, firsts)
    featured = _featured(results)
    yield from (_picture(curves, featured) for curves in curves_of(results))


def _standings(by_scope: list[Standings]) -> Figure:
    rows = min(MOST_PIPELINES, max(len(standings.pipelines) for standings in by_scope))
    longest = max(len(short(item.shown())) for scope in by_scope for item in scope.pipelines)
    figure, axes = panels(
        len(by_scope), 1.1 + 0.21 * rows, max(8, len(by_scope) * (2 + longest / 13))
    )
    for axis, standings in zip(axes, by_scope, strict=True):
        means, lows, highs = np.array([item[:3] for item in standings.means[:rows]]).T
        places = np.arange(len(means))
        axis.hlines(places, lows, highs, COLOURS[0])
        axis.plot(means, places, **look(0, line=False))
        axis.set_yticks(places, [short(item.shown()) for item in standings.pipelines[:rows]])
        axis.set(xlabel=short(standings.score.label), ylim=(rows - 0.5, -0.5))
        axis.set_title(short(f"On {standings.scope.words}", 34))
        axis.locator_params(axis="x", nbins=5)
        axis.grid(axis="y")
    return figure


def _picture(curves: Curves, featured: list[str]) -> Picture:
    note = f"{BARS} Series are set a little apart, so that none is hidden."
    if not are_numbers([step.level for step in curves.steps]) and len(curves.steps) > MOST_LEVELS:
        note += f" The first {MOST_LEVELS} levels are shown."
        curves = replace(curves, steps=curves.steps[:MOST_LEVELS])
    if curves.flat_series:
        note += " The flat lines are pipelines without this parameter, and have no bars."
    shown = _shown_series(curves, featured)
    if len(shown) < len(curves.series):
        note += (
            f" It shows {len(shown)} of the {len(curves.series)} {curves.kind}s; the table has all."
        )
    return Picture(curves.name, curves.section, curves.title, partial(_draw, curves, shown), note)


def _featured(results: Results) -> list[str]:
    """Return as many pipelines as there are colours, the same for all figures.

    The very best are often variants of one, so the best of each method and distance go first.
    """
    if not (scores := results.scores_across(results.pipelines)):
        return []
    losses = loss(results.by_pipeline(scores[0]).mean(), scores[0]).fillna(np.inf)
    ranked = sorted(results.pipelines, key=lambda item: losses[item.name])
    of_methods = {item.method.family: item.name for item in reversed(ranked)}.values()
    of_distances = {item.distance.family: item.name for item in reversed(ranked)}.values()

    def precedence(item: Pipeline) -> tuple[bool, ...]:
        leads_a_distance, is_own = item.name in of_distances, has_users_code(item)
        return item.name in of_methods, leads_a_distance and is_own, leads_a_distance, is_own

    ranked.sort(key=precedence, reverse=True)
    chosen = {item.name for item in ranked[: len(COLOURS)]}
    return [item.name for item in results.pipelines if item.name in chosen]


def _shown_series(curves: Curves, featured: list[str]) -> dict[int, int]:
    """Return the look of each series to draw, by its position. A featured one keeps its look."""
    names, score = list(curves.series), curves.scores[0]
    looks = {name: index for index, name in enumerate(featured) if curves.kind == "pipeline"}
    means = pd.DataFrame(
        [[item.mean for item in step.estimates[score.name]] for step in curves.steps]
    )
    ranked = list(loss(means.mean(), score).sort_values(kind="stable").index)
    ranked.sort(key=lambda index: (names[index] in curves.flat_series, names[index] not in looks))
    flat = [index for index in ranked if names[index] in curves.flat_series]
    ranked = list(dict.fromkeys([*flat[:LEAST_FLAT], *ranked]))
    shown = sorted(ranked[: len(COLOURS)])
    taken = {looks.get(names[index]) for index in shown}
    spare = (index for index in range(len(COLOURS)) if index not in taken)
    return {index: looks[names[index]] if names[index] in looks else next(spare) for index in shown}


def _draw(curves: Curves, shown: dict[int, int]) -> Figure:
    scores, levels = curves.scores[:MOST_SCORES], [step.level for step in curves.steps]
    is_quantity, looks = are_numbers(levels), list(shown.values())
    is_flat = [list(curves.series)[index] in curves.flat_series for index in shown]
    height = 3.4 if is_quantity else 1.4 + len(levels) * (0.15 + 0.08 * len(shown))
    figure, axes = panels(len(scores), height + 0.08 * len(shown), sharey=not is_quantity)
    for axis, score in zip(axes, scores, strict=True):
        cells = np.array([step.estimates[score.name] for step in curves.steps], float)
        means, lows, highs = cells[:, list(shown), :3].T
        reaches = np.stack([means - lows, highs - means], axis=1).clip(min=0)
        reaches[is_flat] = 0  # their bars would hide the curves
        if is_quantity:
            handles = _lines(axis, levels, means, reaches, looks)
            axis.set(xlabel=short(curves.words), ylabel=short(score.label))
        else:
            handles = _dots(axis, [step.label for step in curves.steps], means, reaches, looks)
            axis.locator_params(axis="x", nbins=8 // len(scores) + 1)
            axis.set_xlabel(short(score.label))
            axes[0].set_ylabel(short(curves.words))
    labels = list(curves.series.values())
    legend(figure, handles, [labels[index] for index in shown])
    return figure


def _lines(
    axis: Any, levels: list[Any], means: np.ndarray, reaches: np.ndarray, looks: list[int]
) -> list[Any]:
    handles = []
    for index, (mean, reach) in enumerate(zip(means, reaches, strict=True)):
        known = ~np.isnan(mean)  # a series that lacks a level is still one line
        bars = axis.errorbar(
            np.array(levels)[known], mean[known], reach[:, known], **look(looks[index])
        )
        points = min(3, 12 / len(means)) * (index - (len(means) - 1) / 2)
        for artist in bars.get_children():
            artist.set_transform(offset_copy(axis.transData, axis.figure, x=points, units="points"))
        handles.append(bars)
    if min(levels) > 0 and max(levels) >= 10 * min(levels):
        axis.set_xscale("log")
    if len(levels) <= 8 or axis.get_xscale() == "log":
        ticks = levels[:: -(-len(levels) // 8)]
        axis.set_xticks(ticks, map(str, ticks))
        axis.set_xticks([], minor=True)
    axis.margins(x=0.08)
    axis.grid(axis="y")
    return handles


def _dots(
    axis: Any, labels: list[str], means: np.ndarray, reaches: np.ndarray, looks: list[int]
) -> list[Any]:
    rows, handles = np.arange(len(labels)), []
    for index, (mean, reach) in enumerate(zip(means, reaches, strict=True)):
        places = rows + 0.7 * ((index + 0.5) / len(means) - 0.5)
        handles.append(axis.errorbar(mean, places, xerr=reach, **look(looks[index], line=False)))
    axis.set_yticks(rows, map(short, labels))
    axis.set_ylim(len(labels) - 0.5, -0.5)
    axis.set_yticks(rows + 0.5, minor=True)
    axis.tick_params(axis="y", which="minor", length=0)
    axis.grid(axis="y", which="minor")
    return handles
