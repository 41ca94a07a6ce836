"""The tables that compare methods, or distances, each averaged over the other."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from mixmedoids.report.sheets import Sheet
from mixmedoids.study.parts import Part, Score
from mixmedoids.study.reporting.breakdowns import method_step
from mixmedoids.study.reporting.cells import FAILURES_LEFT_OUT, best_of, estimate_text, note_on
from mixmedoids.study.reporting.pipeline_tables import PAIRS_NOTE, score_columns
from mixmedoids.study.reporting.results import APART, UNIT, Results, loss, rows_of
from mixmedoids.study.reporting.standings import MOST_PAIRED
from mixmedoids.study.statistics.estimates import holm


def part_sheets(results: Results) -> Iterator[Sheet]:
    experiment = results.experiment
    beside, crossed = _beside_each_distance(results), _with_distances(results)
    yield _methods(results, beside)
    if len(experiment.methods) > 1:
        yield _paired(results, beside, "method", experiment.methods, experiment.scores)
    scores = [score for score in experiment.scores if score.compares_distances]
    if results.distance_groups and scores:
        yield _paired(results, crossed, "distance", experiment.all_distances, scores)
        yield _distance_ranks(results, crossed, scores)


def _with_distances(results: Results) -> pd.DataFrame:
    methods = [method.name for method in results.experiment.methods if method.needs_distance]
    return results.fits[results.fits["method"].isin(methods)]


def _beside_each_distance(results: Results) -> pd.DataFrame:
    """A method that needs no distance meets the others under each of theirs."""
    crossed = _with_distances(results)
    if len(crossed) in (0, len(results.fits)):
        return results.fits
    alone = results.fits.drop(index=crossed.index, columns="distance")
    repeated = alone.merge(crossed[["data", "distance"]].drop_duplicates())
    return pd.concat([crossed, repeated], ignore_index=True)


def _wide(fits: pd.DataFrame, kind: str, values: pd.Series) -> pd.DataFrame:
    """Return a column for each method or distance, and a row for each matched set of fits."""
    keys = [*UNIT, "subset", "distance", "method"]
    return values.set_axis(pd.MultiIndex.from_frame(fits[keys])).unstack(kind)


def _ranks(
    fits: pd.DataFrame, kind: str, parts: Sequence[Part], scores: Sequence[Score]
) -> pd.DataFrame:
    ranks = {}
    for score in scores:
        losses = loss(fits[score.name], score).mask(fits["outcome"] == "fail", np.inf)
        means = _wide(fits, kind, losses).rank(axis=1).groupby(level="data").mean().mean()
        ranks[f"rank by {score.name}"] = means[[part.name for part in parts]].to_numpy()
    return pd.DataFrame(ranks)


def _rank_labels(scores: Sequence[Score]) -> list[str]:
    return [f"rank by {score.label}" for score in scores]


def _lowest(ranks: pd.DataFrame, row: int, column: int) -> list[tuple[int, int]]:
    """Return the cells of the best ranks, in a table that has them from this row and column."""
    is_best = (ranks.round(3) == ranks.round(3).min()) & (ranks.count() > 1)
    return [(row + int(i), column + int(j)) for i, j in np.argwhere(is_best.to_numpy())]


def _methods(results: Results, beside: pd.DataFrame) -> Sheet:
    methods, scores = results.experiment.methods, results.experiment.scores
    names = [method.name for method in methods]
    step = method_step(results, results.fits, names, scores)
    ranks = _ranks(beside, "method", methods, scores)
    counts = results.failed.groupby(results.fits["method"]).agg(["size", "sum"]).loc[names]
    shown, stored = [], []
    for index, method in enumerate(methods):
        estimates = [step.estimates[score.name][index] for score in scores]
        tail = [*ranks.iloc[index], *counts.iloc[index]]
        texts = [estimate_text(estimate, step.failed_shares[index]) for estimate in estimates]
        shown.append([method.shown(), *texts, *tail])
        stored.append([method.name, *(x for estimate in estimates for x in estimate[:3]), *tail])
    bold = _lowest(ranks, 0, 1 + len(scores))
    for column, score in enumerate(scores, 1):
        means = [estimate.mean for estimate in step.estimates[score.name]]
        bold += [(row, column) for row in best_of(means, score)]
    labels = [score.label for score in scores]
    note = note_on(estimate for column in step.estimates.values() for estimate in column)
    if results.failed.any():
        note += FAILURES_LEFT_OUT
    return Sheet(
        results.experiment.file_name("methods"),
        results.section(APART),
        "Mean scores and average ranks of the methods",
        pd.DataFrame(shown, columns=["method", *labels, *_rank_labels(scores), "fits", "failed"]),
        f"{note} Means pool all data and distances. Rank 1 is best; a failed fit is last.",
        numbers=pd.DataFrame(
            stored, columns=["method", *score_columns(scores), *ranks, "fits", "failed"]
        ),
        bold=bold,
    )


def _distance_ranks(results: Results, fits: pd.DataFrame, scores: Sequence[Score]) -> Sheet:
    shown: list[list[object]] = []
    stored, bold = [], []
    for sources in results.distance_groups:
        names, distances = (
            [source.name for source in sources],
            results.experiment.distances_of(sources[0]),
        )
        ranks = _ranks(fits[fits["data"].isin(names)], "distance", distances, scores)
        # Where all the data share the distances, they need not be named.
        among = [", ".join(names)] if len(sources) < len(results.experiment.sources) else []
        bold += _lowest(ranks, len(shown), len(among) + 1)
        for distance, row in zip(distances, ranks.to_numpy(), strict=True):
            shown.append([*among, distance.shown(), *row])
            stored.append([*among, distance.name, *row])
    keys = ["data", "distance"] if among else ["distance"]
    return Sheet(
        results.experiment.file_name("distance_ranks"),
        results.section(APART),
        "Average ranks of the distances",
        pd.DataFrame(shown, columns=[*keys, *_rank_labels(scores)]),
        "1 is best.",
        numbers=pd.DataFrame(stored, columns=[*keys, *ranks]),
        bold=bold,
        key_columns=len(keys),
    )


def _scopes(results: Results) -> Iterator[tuple[str, str, list[str]]]:
    """Yield a name, a label, and the data that they cover."""
    tables = [source for source in results.experiment.sources if source.name not in results.drawn]
    if results.drawn:
        yield "simulated", "simulated", list(results.drawn)
    if len(tables) > 1:
        yield "across data sets", "across data sets", [source.name for source in tables]
    yield from ((source.name, source.label, [source.name]) for source in tables)


def _paired(
    results: Results, fits: pd.DataFrame, kind: str, parts: Sequence[Part], scores: Sequence[Score]
) -> Sheet:
    wide = {score.name: _wide(fits, kind, fits[score.name]) for score in scores}
    shown, stored = [], []
    for name, label, data in _scopes(results):
        used = set(fits.loc[fits["data"].isin(data), kind])
        present = [part for part in parts if part.name in used]
        for score in scores:
            values = rows_of(wide[score.name], data)
            for index, first in enumerate(present[: -1 if len(parts) <= MOST_PAIRED else 1], 1):
                others = values[[second.name for second in present[index:]]]
                differences = others.rsub(values[first.name], axis=0).groupby(level=UNIT).mean()
                for second, estimate in zip(
                    present[index:], results.estimates(differences), strict=True
                ):
                    shown.append([label, score.label, first.shown(), second.shown(), *estimate[:5]])
                    stored.append([name, score.name, first.name, second.name, *estimate[:5]])
    columns = ["data", "score", "first", "second", "difference", "low", "high", "p", "pairs"]
    table, numbers = (
        pd.DataFrame(rows, columns=columns).astype({"p": float}) for rows in (shown, stored)
    )
    for frame in (table, numbers):
        frame.insert(8, "Holm p", holm(frame["p"].to_numpy()))
    note = f"{PAIRS_NOTE} Holm's p is corrected for all tests of this table."
    if len(parts) > MOST_PAIRED:
        note += f" Of more than {MOST_PAIRED} {kind}s, only the first is paired with each other."
    return Sheet(
        results.experiment.file_name(f"paired_{kind}s"),
        results.section(APART),
        f"Paired comparisons of the {kind}s",
        table,
        note,
        numbers=numbers,
        key_columns=4,
    )
