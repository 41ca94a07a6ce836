"""The table of effect sizes: how much of a score's variance each factor explains."""

from collections.abc import Iterator
from itertools import chain
from math import prod
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.report.sheets import Sheet
from mixmedoids.study.parts import Score, Source, telling_keys
from mixmedoids.study.reporting.results import FACTORS, Results, Scope, rows_of
from mixmedoids.study.reporting.standings import standings_of
from mixmedoids.study.statistics.effects import Effect, effect_sizes

NOTE = (
    "From an analysis of variance with repeated measures: each table is clustered by every "
    "pipeline. η² is a term's share of all the variance. Partial η² sets it against its own "
    "error alone, and needs several simulated tables for each setting. An interaction with the "
    "pipeline, distance or method means that the factor changes who leads, or by how much."
)


class Design(NamedTuple):
    """Sources in which each combination of the factors occurs once."""

    sources: list[Source]
    levels: dict[str, list[int]]  # by factor: each source's level, numbered from 0

    @property
    def shape(self) -> list[int]:
        return [max(levels) + 1 for levels in self.levels.values()]


def effects_sheet(results: Results) -> Sheet | None:
    shown, stored = [], []
    for standings in chain.from_iterable(standings_of(results)):
        scope, score = standings.scope, standings.score
        designs = list(_designs(results, scope))
        for design in designs:
            words, name = scope.words, scope.name
            if len(designs) > 1:
                first = design.sources[0]
                words, name = f"{first.label} and its like", f"{first.name} and its like"
            for effect in _effects(results, scope, design, score):
                term = " × ".join(map(results.experiment.factor_label, effect.term.split(" × ")))
                sizes = ["" if np.isnan(size) else f"{size:.3f}" for size in effect[2:]]
                shown.append([words, score.label, term, effect.freedom, *sizes])
                stored.append([name, score.name, *effect])
    if not shown:
        return None
    keys = ["data", "score", "term", "df"]
    return Sheet(
        results.experiment.file_name("effects"),
        results.section(FACTORS),
        "Effect sizes of the factors and their interactions",
        pd.DataFrame(shown, columns=[*keys, "η²", "partial η²"]),
        NOTE,
        numbers=pd.DataFrame(stored, columns=[*keys, "eta_squared", "partial_eta_squared"]),
        key_columns=3,
        is_main=True,
    )


def _designs(results: Results, scope: Scope) -> Iterator[Design]:
    """Settings are analysed together if they are fully crossed, and else grid by grid."""
    if scope.is_drawn and (design := _crossed(scope.sources)):
        yield design
        return
    others = {source.name: source for source in scope.sources}
    by_name = dict(others)
    for names in results.experiment.grids:
        is_grid = len(names) > 1 and all(name in by_name for name in names)
        if is_grid and (design := _crossed([by_name[name] for name in names])):
            yield design
            for name in names:
                others.pop(name, None)
    if others:
        yield Design(list(others.values()), {"data": list(range(len(others)))})


def _crossed(sources: list[Source]) -> Design | None:
    levels = {}
    for key in telling_keys(sources):
        cells = np.array([source.factors.get(key) for source in sources], object)
        levels[key] = pd.factorize(cells, use_na_sentinel=False)[0].tolist()
    design = Design(sources, levels)
    cells_in_use = set(zip(*levels.values(), strict=True)) if levels else {()}
    return design if prod(design.shape) == len(cells_in_use) == len(sources) else None


def _effects(results: Results, scope: Scope, design: Design, score: Score) -> list[Effect]:
    order = sorted(range(len(design.sources)), key=lambda i: [x[i] for x in design.levels.values()])
    names = [design.sources[index].name for index in order]
    values = rows_of(results.in_scope(scope, score), names).dropna(axis=1)
    if values.empty:
        return []
    pipelines = [item for item in scope.pipelines if item.name in values]
    within = {"pipeline": len(pipelines)}
    distances = len({item.distance.name for item in pipelines})
    methods = len({item.method.name for item in pipelines})
    if distances * methods == len(pipelines):
        within = {"distance": distances, "method": methods}
    cells = values.loc[names].to_numpy().reshape(*design.shape, -1, *within.values())
    effects = effect_sizes(cells, list(design.levels), list(within))
    if scope.is_drawn:
        return effects
    return [effect._replace(partial_eta_squared=np.nan) for effect in effects]  # seeds are no error
