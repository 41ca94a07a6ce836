"""The tables that compare whole pipelines: a distance with a method."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from mixmedoids.report.sheets import Sheet
from mixmedoids.study.parts import Score
from mixmedoids.study.reporting.cells import FAILURES_COUNTED, best_of, estimate_text, note_on
from mixmedoids.study.reporting.results import DETAILS, PIPELINES, Results
from mixmedoids.study.reporting.standings import MOST_PAIRED, Standings
from mixmedoids.study.reporting.winners import k_statement

PAIRS_NOTE = (
    "First minus second, on the same tables and subsets, with a 95% t interval. A single real set "
    "has no p, since more seeds are no more evidence; its low and high span the central 95% of its "
    "replications."
)
FRIEDMAN_NOTE = (
    "A small p says that the pipelines do not all rank alike. Two differ at the 5% level if their "
    "mean ranks lie further apart than the critical difference (Nemenyi). Each simulated table is "
    "a data set; a real one counts once. For two pipelines, p is that of the sign test."
)


def pipeline_sheets(results: Results, by_scope: list[list[Standings]]) -> Iterator[Sheet]:
    if by_scope:
        yield _pipelines(results, by_scope)
    every = [standings for by_score in by_scope for standings in by_score]
    if tested := [standings for standings in every if standings.rank_test]:
        yield _friedman(results, tested)
    if paired := [standings for standings in every if standings.pairs]:
        yield _pairs(results, paired)


def _pipelines(results: Results, by_scope: list[list[Standings]]) -> Sheet:
    used = [standings.score for by_score in by_scope for standings in by_score]
    scores = [score for score in results.experiment.scores if score in used]
    shown: list[list[object]] = []
    stored, bold = [], []
    for by_score in by_scope:
        first, scope = by_score[0], by_score[0].scope
        in_scope = results.fits["data"].isin(scope.names)
        failed = results.failed[in_scope].groupby(results.pipeline_names).mean()
        order = [
            *first.pipelines,
            *(item for item in scope.pipelines if item not in first.pipelines),
        ]
        ranks = dict(zip(first.values, first.mean_ranks, strict=True))
        means = {
            item.score.name: dict(zip(item.values, item.means, strict=True)) for item in by_score
        }
        for column, score in enumerate(scores, 2):
            estimates = [means.get(score.name, {}).get(item.name) for item in order]
            best = best_of([item.mean if item else np.nan for item in estimates], score)
            bold += [(len(shown) + row, column) for row in best]
        for item in order:
            estimates = [means.get(score.name, {}).get(item.name) for score in scores]
            tail = [ranks.get(item.name, np.nan), failed[item.name]]
            texts = [estimate_text(estimate) if estimate else "" for estimate in estimates]
            shown.append([scope.words, item.shown(), *texts, *tail])
            numbers = [x for estimate in estimates for x in (estimate or [np.nan] * 3)[:3]]
            names = [scope.name, item.name, item.distance.name, item.method.name]
            stored.append([*names, *numbers, *tail])
    labels = [score.label for score in scores]
    note = note_on(mean for by_score in by_scope for item in by_score for mean in item.means)
    table = pd.DataFrame(shown, columns=["data", "pipeline", *labels, "mean rank", "share failed"])
    if results.has_gaps:
        note += FAILURES_COUNTED
    if not results.failed.any():
        table = table.iloc[:, :-1]
    columns = ["data", "pipeline", "distance", "method", *score_columns(scores), "rank", "failed"]
    return Sheet(
        results.experiment.file_name("pipelines"),
        results.section(PIPELINES),
        "Mean scores of the pipelines",
        table,
        f"{note} Order and rank follow the first score; 1 is best. {k_statement(results)}".strip(),
        numbers=pd.DataFrame(stored, columns=columns),
        bold=bold,
        is_main=True,
        key_columns=2,
    )


def score_columns(scores: Sequence[Score]) -> list[str]:
    return [f"{score.name}{end}" for score in scores for end in ("", " low", " high")]


def chosen_k_sheet(results: Results) -> Sheet | None:
    if all(method.k_rule.largest_k is None for method in results.experiment.methods):
        return None
    fits = results.fits[["clusters", "k"]].astype(float)
    excess = fits["clusters"] - fits["k"]
    signs = {"too few": excess < 0, "right": excess == 0, "too many": excess > 0}
    columns = {"mean k": fits["clusters"]} | {
        name: is_so.astype(float).where(excess.notna()) for name, is_so in signs.items()
    }
    means = pd.DataFrame(columns).groupby(results.pipeline_names).mean()
    means = means.loc[[pipeline.name for pipeline in results.pipelines]].reset_index()
    return Sheet(
        results.experiment.file_name("chosen_k"),
        results.section(PIPELINES),
        "The number of clusters found, against the true one",
        means.assign(pipeline=[pipeline.shown() for pipeline in results.pipelines]),
        f"Shares of the fits on all data. {k_statement(results)}",
        numbers=means,
    )


def _friedman(results: Results, tested: list[Standings]) -> Sheet:
    shown, stored = [], []
    for standings in tested:
        test, scope, score = standings.rank_test, standings.scope, standings.score
        assert test is not None
        numbers = [test.blocks, len(test.mean_ranks), test.statistic, test.p]
        shown.append([scope.words, score.label, *numbers, test.critical_difference])
        stored.append([scope.name, score.name, *numbers, test.critical_difference])
    columns = ["data", "score", "data sets", "pipelines", "chi-squared", "p", "critical difference"]
    return Sheet(
        results.experiment.file_name("friedman"),
        results.section(PIPELINES),
        "Friedman's test of the pipelines' ranks",
        pd.DataFrame(shown, columns=columns),
        FRIEDMAN_NOTE,
        numbers=pd.DataFrame(stored, columns=columns),
        key_columns=2,
    )


def _pairs(results: Results, paired: list[Standings]) -> Sheet:
    shown, stored = [], []
    for standings in paired:
        scope, score = standings.scope, standings.score
        for first, second, difference, holm_p in standings.pairs:
            numbers = [*difference[:4], holm_p, difference.units]
            shown.append([scope.words, score.label, first.shown(), second.shown(), *numbers])
            stored.append([scope.name, score.name, first.name, second.name, *numbers])
    columns = [
        "data",
        "score",
        "first",
        "second",
        "difference",
        "low",
        "high",
        "p",
        "Holm p",
        "pairs",
    ]
    note = f"{PAIRS_NOTE} Holm's p is corrected for all pairs on the same data and score."
    if any(len(standings.pipelines) > MOST_PAIRED for standings in paired):
        note += f" Of more than {MOST_PAIRED} pipelines, only the pairs of the best are shown."
    return Sheet(
        results.experiment.file_name("paired_pipelines"),
        results.section(DETAILS),
        "Paired comparisons of the pipelines",
        pd.DataFrame(shown, columns=columns),
        note,
        numbers=pd.DataFrame(stored, columns=columns),
        key_columns=4,
    )
