"""A paper's numbers on real data sets, beside ours."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.clustering.ties import tie_ranks
from mixmedoids.papers.verdicts import (
    CONSISTENT,
    DIFFERS,
    NO_CAUSE,
    Paper,
    Verdict,
    decimals,
    judge,
)
from mixmedoids.study.labels import METHOD_LABELS
from mixmedoids.study.reporting.results import Results

MEASURES = {"ari": "ARI", "accuracy": "accuracy", "purity": "purity", "f_measure": "F-measure"}


class Comparator(NamedTuple):
    """A figure that a paper quotes from other work, beside ours."""

    algorithm: str
    dataset: str
    measure: str
    quoted: str
    ours: str
    low: str
    high: str
    seeds: int


def printed_runs(fits: pd.DataFrame, measure: str, digits: int | None = None) -> list[str]:
    """Return each fit's score as the papers print it: accuracy in per cent."""
    factor, usual = (100, 1) if measure == "accuracy" else (1, 3)
    return [
        "fail" if outcome == "fail" else f"{factor * value:.{usual if digits is None else digits}f}"
        for outcome, value in zip(fits["outcome"], fits[measure], strict=True)
    ]


def span(texts: list[str]) -> tuple[str, str]:
    numbers = sorted((text for text in texts if text != "fail"), key=float)
    return (numbers[0], numbers[-1]) if numbers else ("", "")


def _fits(results: Results | None, measure: str, data: str, method: str, gdf: str = "") -> Any:
    if results is None or not results.has_score(measure):
        return pd.DataFrame()
    fits = results.of_data([data])
    return fits[(fits["method"] == method) & ((fits["distance"] == gdf) | (gdf == ""))]


def judged_rows(paper: Paper, results: Results | None) -> pd.DataFrame:
    """Return the published rows that this run covers, with the fields of their verdicts."""
    rows = []
    for row in paper.published("real_data").itertuples():
        fits = _fits(results, row.measure, row.dataset, row.algorithm, row.gdf)
        if fits.empty:
            continue
        runs = printed_runs(
            fits, row.measure, None if row.published == "fail" else decimals(row.published)
        )
        verdict, notes = judge(row.published, runs), []
        if verdict == DIFFERS:
            notes.append(_cause(paper, row, fits))
        if verdict in (CONSISTENT, DIFFERS) and len(runs) > 1:
            notes.append(_seed_note(row.published, runs, fits))
        item = " ".join(filter(None, (row.dataset, row.algorithm, row.gdf, row.measure)))
        judged = Verdict(
            paper.key,
            row.table,
            item,
            row.published,
            runs[0],
            *span(runs),
            verdict,
            " ".join(notes),
        )
        rows.append(row._asdict() | judged._asdict())
    return pd.DataFrame(rows, columns=["dataset", "algorithm", "gdf", "measure", *Verdict._fields])


def verdicts_in(rows: pd.DataFrame) -> list[Verdict]:
    return [Verdict(*row) for row in rows[list(Verdict._fields)].itertuples(index=False)]


def _cause(paper: Paper, row: Any, fits: pd.DataFrame) -> str:
    """A recorded cause counts only while we still get the accuracy that it explains."""
    causes = paper.published("causes").set_index(["dataset", "algorithm", "gdf", "accuracy"])
    runs = printed_runs(fits, "accuracy") if "accuracy" in fits else []
    keys = [(row.dataset, row.algorithm, row.gdf, accuracy) for accuracy in runs]
    return next((causes.at[key, "cause"] for key in keys if key in causes.index), NO_CAUSE)


def at_least_total(runs: list[str], fits: pd.DataFrame) -> list[str]:
    best = tie_ranks(fits["total_distance"].fillna(np.inf).to_numpy()) == 0
    return [run for run, is_best in zip(runs, best, strict=True) if is_best]


def _seed_note(printed: str, runs: list[str], fits: pd.DataFrame) -> str:
    best = at_least_total(runs, fits)
    return (
        f"{runs.count(printed)} of {len(runs)} seeds give {printed}; the {len(best)} that reach "
        f"the least total give {' or '.join(sorted(set(best)))}."
    )


def quoted_figures(paper: Paper, dataset: str, measure: str) -> str:
    rows = paper.published("quoted").query("dataset == @dataset and measure == @measure")
    return "; ".join(f"{row.quoted} {row.source}" for row in rows.itertuples())


def comparators(paper: Paper, results: Results | None) -> list[Comparator]:
    rows = []
    for row in paper.published("quoted").query("method != ''").itertuples():
        fits = _fits(results, row.measure, row.dataset, row.method)
        if not fits.empty:
            runs = printed_runs(fits, row.measure)
            names = METHOD_LABELS.get(row.method, row.method), row.dataset, MEASURES[row.measure]
            rows.append(Comparator(*names, row.quoted, runs[0], *span(runs), len(runs)))
    return rows


def dataset_profiles(results: Results) -> pd.DataFrame:
    rows = []
    for source in results.experiment.sources:
        if not source.is_random:
            table, _, k = source.draw(np.random.default_rng(0), results.downloads)
            numeric = len(table.numeric_columns)
            binary = sum(column.kind == "binary" for column in table.columns)
            kind = "mixed" if numeric else "categorical"
            kind = kind if table.discrete_columns else "numeric"
            counts = [numeric, binary, len(table.discrete_columns) - binary]
            rows.append([source.name, kind, len(table), *counts, k])
    return pd.DataFrame(
        rows, columns=["data set", "type", "n", "numeric", "binary", "categorical", "k"]
    )
