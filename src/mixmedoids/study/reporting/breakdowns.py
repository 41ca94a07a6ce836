"""Break the scores down by each factor, sweep and distance."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pandas as pd

from mixmedoids.study.experiments import Pipeline
from mixmedoids.study.parts import Level, Score
from mixmedoids.study.reporting.cells import FAILURES_COUNTED, FAILURES_LEFT_OUT
from mixmedoids.study.reporting.curves import Curves, Step
from mixmedoids.study.reporting.factors import Factor, factors_of, in_order
from mixmedoids.study.reporting.results import APART, FACTORS, UNIT, Results, rows_of

POOLED = " Means pool all settings and data sets, each with the same weight."


def curves_of(results: Results) -> Iterator[Curves]:
    has_several_distances = len(results.experiment.all_distances) > 1
    factors = factors_of(results.experiment.sources)
    if has_several_distances and results.scores_across(results.pipelines):
        yield from (_pipelines_by(results, factor) for factor in factors)
    yield from _sweeps(results)
    section = APART if has_several_distances else FACTORS
    yield from (_methods_by(results, factor, section) for factor in factors)
    yield from _methods_by_distance(results)


def _naming(results: Results, prefix: str, key: str, part: int, first: str) -> tuple[str, str]:
    """Return the file's name, and the end of its title."""
    stem, words = f"{prefix}_{key}", results.experiment.factor_label(key)
    if part:
        stem, words = f"{stem}_{part}", f"{words}, for {first}"
    return results.experiment.file_name(stem), words


def _factor_naming(results: Results, prefix: str, factor: Factor) -> tuple[str, str]:
    first = next(iter(factor.levels.values()))[0]
    return _naming(results, prefix, factor.key, factor.part, f"{first.label} and its like")


def _level_label(factor: Factor, level: Level) -> str:
    return factor.levels[level][0].label if factor.key == "data" else str(level)


def _note(results: Results, on_failures: str) -> str:
    return on_failures if results.has_gaps else ""


def _pipeline_step(
    results: Results,
    level: Level,
    label: str,
    scores: list[Score],
    data: list[str],
    columns: Sequence[str | None],
) -> Step:
    estimates = {
        score.name: results.estimates(
            rows_of(results.by_pipeline(score), data).reindex(columns=columns)
        )
        for score in scores
    }
    return Step(level, label, estimates, [0] * len(columns))


def _pipelines_by(results: Results, factor: Factor) -> Curves:
    present = {
        pipeline.name: pipeline
        for sources in factor.levels.values()
        for pipeline in results.experiment.pipelines_of(sources[0])
    }
    scores = results.scores_across(results.pipelines)
    steps = [
        _pipeline_step(
            results,
            level,
            _level_label(factor, level),
            scores,
            [s.name for s in sources],
            [*present],
        )
        for level, sources in factor.levels.items()
    ]
    name, words = _factor_naming(results, "pipelines_by", factor)
    series = {name: pipeline.shown() for name, pipeline in present.items()}
    section, note = results.section(FACTORS), _note(results, FAILURES_COUNTED)
    return Curves(
        name,
        section,
        f"Pipelines by {words}",
        factor.key,
        results.experiment.factor_label(factor.key),
        "pipeline",
        series,
        scores,
        steps,
        note,
    )


def _sweeps(results: Results) -> Iterator[Curves]:
    """A pipeline without the swept parameter stands beside the others as a flat line."""
    keys = dict.fromkeys(key for pipeline in results.pipelines for key in pipeline.factors)
    for key in keys:
        scopes = [s for s in results.scopes if any(key in item.factors for item in s.pipelines)]
        for part, scope in enumerate(scopes, 1):
            if not (scores := results.scores_across(scope.pipelines)):
                continue
            series: dict[str, str] = {}
            members: dict[str, dict[Level | None, str]] = defaultdict(dict)
            swept = {_name_without(item, key) for item in scope.pipelines if key in item.factors}
            for pipeline in scope.pipelines:
                is_namesake = key not in pipeline.factors and pipeline.name in swept
                suffix = ", unswept" if is_namesake else ""
                family = _name_without(pipeline, key) + suffix
                series[family] = pipeline.shown(without=key) + suffix
                members[family][pipeline.factors.get(key)] = pipeline.name
            levels = dict.fromkeys(p.factors[key] for p in scope.pipelines if key in p.factors)
            steps = []
            for level in in_order(list(levels)):
                columns = [names.get(level, names.get(None)) for names in members.values()]
                steps.append(
                    _pipeline_step(results, level, str(level), scores, scope.names, columns)
                )
            name, words = _naming(results, "by", key, 0, "")
            if part > 1:
                name += (
                    "_real"
                    if part == 2 and scopes[0].is_drawn and not scope.is_drawn
                    else f"_{part}"
                )
            title, section = f"The sweep over {words}, on {scope.words}", results.section(FACTORS)
            note = _note(results, FAILURES_COUNTED)
            flat = [family for family, names in members.items() if None in names]
            yield Curves(
                name, section, title, key, words, "pipeline", series, scores, steps, note, flat
            )


def _name_without(pipeline: Pipeline, key: str) -> str:
    parts = pipeline if pipeline.method.needs_distance else [pipeline.method]
    names = []
    for part in parts:
        levels = [f"{other}={level}" for other, level in part.factors.items() if other != key]
        names.append(" ".join([part.family, *levels]) if key in part.factors else part.name)
    return " + ".join(names)


def method_step(
    results: Results, fits: pd.DataFrame, methods: Sequence[str], scores: Sequence[Score]
) -> Step:
    """Each method's mean over these fits, and so over their distances."""
    means = fits.groupby([*UNIT, "method"], sort=False)[[score.name for score in scores]].mean()
    estimates = {
        score.name: results.estimates(means[score.name].unstack("method").reindex(columns=methods))
        for score in scores
    }
    failed = (fits["outcome"] == "fail").groupby(fits["method"]).mean()
    return Step("", "", estimates, failed.reindex(methods, fill_value=0).tolist())


def _methods_by(results: Results, factor: Factor, section: str) -> Curves:
    methods = {method.name: method.shown() for method in results.experiment.methods}
    scores, steps = results.experiment.scores, []
    for level, sources in factor.levels.items():
        fits = results.of_data(source.name for source in sources)
        step = method_step(results, fits, list(methods), scores)
        steps.append(step._replace(level=level, label=_level_label(factor, level)))
    name, words = _factor_naming(results, "by", factor)
    title = f"Methods by {words}" + (", averaged over the distances" if section == APART else "")
    note = _note(results, FAILURES_LEFT_OUT)
    return Curves(
        name,
        results.section(section),
        title,
        factor.key,
        results.experiment.factor_label(factor.key),
        "method",
        methods,
        scores,
        steps,
        note,
    )


def _methods_by_distance(results: Results) -> Iterator[Curves]:
    experiment, groups = results.experiment, results.distance_groups
    methods = {item.name: item.shown() for item in experiment.methods if item.needs_distance}
    scores = [score for score in experiment.scores if score.compares_distances]
    for part, sources in enumerate(groups if scores else [], 1):
        fits, steps = results.of_data(source.name for source in sources), []
        for distance in experiment.distances_of(sources[0]):
            step = method_step(
                results, fits[fits["distance"] == distance.name], list(methods), scores
            )
            steps.append(step._replace(level=distance.name, label=distance.shown()))
        first = f"{sources[0].label} and its like"
        name, words = _naming(results, "by", "distance", part if len(groups) > 1 else 0, first)
        section, note = results.section(APART), POOLED + _note(results, FAILURES_LEFT_OUT)
        yield Curves(
            name,
            section,
            f"Methods by {words}",
            "distance",
            results.experiment.factor_label("distance"),
            "method",
            methods,
            scores,
            steps,
            note,
        )
