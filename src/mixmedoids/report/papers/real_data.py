"""Both papers' results on the UCI data sets."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from mixmedoids.clustering.ties import tie_ranks
from mixmedoids.report.factors import Results
from mixmedoids.report.papers.definitions import dataset_profiles
from mixmedoids.report.papers.sections import BUDIAJI_REAL, COMPARATORS, KARIYAM_REAL
from mixmedoids.report.papers.verdicts import (
    BUDIAJI,
    CONSISTENT,
    DIFFERS,
    KARIYAM,
    METHOD_NAMES,
    NO_CAUSE,
    Verdict,
    decimals,
    judge,
    published,
)
from mixmedoids.report.sheets import Sheet

EXPERIMENTS = {BUDIAJI: "budiaji_real", KARIYAM: "kariyam_real"}
MEASURES = {"ari": "ARI", "accuracy": "accuracy", "purity": "purity", "f_measure": "F-measure"}


def _texts(fits: pd.DataFrame, measure: str, digits: int | None = None) -> list[str]:
    """Return each fit's score as the papers print it: accuracy in per cent."""
    factor, usual = (100, 1) if measure == "accuracy" else (1, 3)
    return [
        "fail" if outcome == "fail" else f"{factor * value:.{usual if digits is None else digits}f}"
        for outcome, value in zip(fits["outcome"], fits[measure], strict=True)
    ]


def _span(texts: list[str]) -> tuple[str, str]:
    numbers = sorted((text for text in texts if text != "fail"), key=float)
    return (numbers[0], numbers[-1]) if numbers else ("", "")


def _fits(results: Results | None, measure: str, data: str, method: str, gdf: str = "") -> Any:
    if results is None or measure not in results.outline["scores"]:
        return pd.DataFrame()
    fits = results.of_data([data])
    return fits[(fits["method"] == method) & ((fits["distance"] == gdf) | (gdf == ""))]


def real_verdicts(experiments: dict[str, Results]) -> pd.DataFrame:
    """Return the published rows that this run covers, with the fields of their verdicts."""
    rows = []
    for row in published("real_data").itertuples():
        results = experiments.get(EXPERIMENTS[row.paper])
        fits = _fits(results, row.measure, row.dataset, row.algorithm, row.gdf)
        if fits.empty:
            continue
        runs = _texts(
            fits, row.measure, None if row.published == "fail" else decimals(row.published)
        )
        verdict, notes = judge(row.published, runs), []
        if verdict == DIFFERS:
            notes.append(_cause(row, fits))
        if verdict in (CONSISTENT, DIFFERS) and len(runs) > 1:
            notes.append(_seed_note(row.published, runs, fits))
        item = " ".join(filter(None, (row.dataset, row.algorithm, row.gdf, row.measure)))
        found = Verdict(
            row.paper,
            row.table,
            item,
            row.published,
            runs[0],
            *_span(runs),
            verdict,
            " ".join(notes),
        )
        rows.append(row._asdict() | found._asdict())
    return pd.DataFrame(rows, columns=["dataset", "algorithm", "gdf", "measure", *Verdict._fields])


def _cause(row: Any, fits: pd.DataFrame) -> str:
    """A recorded cause counts only while we still get the accuracy that it explains."""
    causes = published("causes").set_index(["paper", "dataset", "algorithm", "gdf", "accuracy"])
    found = _texts(fits, "accuracy") if "accuracy" in fits else []
    keys = [(row.paper, row.dataset, row.algorithm, row.gdf, accuracy) for accuracy in found]
    return next((causes.at[key, "cause"] for key in keys if key in causes.index), NO_CAUSE)


def _at_least_total(runs: list[str], fits: pd.DataFrame) -> list[str]:
    best = tie_ranks(fits["total_distance"].fillna(np.inf).to_numpy()) == 0
    return [run for run, is_best in zip(runs, best, strict=True) if is_best]


def _seed_note(printed: str, runs: list[str], fits: pd.DataFrame) -> str:
    best = _at_least_total(runs, fits)
    return (
        f"{runs.count(printed)} of {len(runs)} seeds give {printed}; the {len(best)} that reach "
        f"the least total give {' or '.join(sorted(set(best)))}."
    )


def _quoted(paper: str, dataset: str, measure: str) -> str:
    rows = published("quoted").query(
        "paper == @paper and dataset == @dataset and measure == @measure"
    )
    return "; ".join(f"{row.quoted} {row.source}" for row in rows.itertuples())


def budiaji_sheets(results: Results, verdicts: pd.DataFrame) -> Iterator[Sheet]:
    rows = verdicts[verdicts["paper"] == BUDIAJI]
    table = rows[["dataset", "gdf", "published", "ours", "low", "high", "verdict"]]
    table = table.set_axis(["data set", "GDF", *table.columns[2:]], axis=1)
    table["others, as quoted"] = [_quoted(BUDIAJI, name, "accuracy") for name in rows["dataset"]]
    seeds = results.fits["replication"].nunique()
    note = f"Ours is the default seed's; low and high span {seeds} seeds."
    yield Sheet("budiaji_table8", BUDIAJI_REAL, "Table 8. Accuracy of SKM (%)", table, note)
    if "accuracy" in results.outline["scores"]:
        yield from _behind_table8(results, note)
    yield Sheet("budiaji_table3", BUDIAJI_REAL, "Table 3. The data sets", dataset_profiles(results))


def _behind_table8(results: Results, note: str) -> Iterator[Sheet]:
    grid: dict[str, dict[str, str]] = {}
    spread = []
    skm = results.fits[results.fits["method"] == "skm"]
    for (data, gdf), fits in skm.groupby(["data", "distance"], sort=False):
        runs = _texts(fits, "accuracy")
        low, high = _span(runs)
        cell = runs[0] if low == high else f"{runs[0]} ({low}–{high})"
        grid.setdefault(data, {"data set": data})[gdf] = cell
        best = Counter(_at_least_total(runs, fits))
        spread += [[data, gdf, run, count, best[run]] for run, count in Counter(runs).most_common()]
    title = "Behind Table 8: every data set and GDF"
    yield Sheet("budiaji_table8_grid", BUDIAJI_REAL, title, pd.DataFrame(grid.values()), note)
    columns = ["data set", "GDF", "accuracy", "seeds", "of these, at the least total"]
    title = "Behind Table 8: the spread over seeds"
    yield Sheet("budiaji_table8_seeds", BUDIAJI_REAL, title, pd.DataFrame(spread, columns=columns))


def kariyam_sheets(results: Results, verdicts: pd.DataFrame) -> Iterator[Sheet]:
    titles = {"5": "ARI and accuracy (%) of Var-KM and SFKM", "6": "Purity and F-measure of Var-KM"}
    for number, title in titles.items():
        rows = verdicts[(verdicts["paper"] == KARIYAM) & (verdicts["table"] == number)]
        table = pd.DataFrame(
            {
                "data set": rows["dataset"],
                "measure": rows["measure"].map(MEASURES),
                "algorithm": rows["algorithm"].map(METHOD_NAMES),
            }
        ).join(rows[["published", "ours", "verdict"]])
        note = ""
        if number == "5":
            table["others, as quoted"] = [
                _quoted(KARIYAM, row.dataset, row.measure) if row.algorithm == "varkm" else ""
                for row in rows.itertuples()
            ]
            note = "SFKM, the paper's Fast-KM, fails when its start holds identical objects."
        yield Sheet(f"kariyam_table{number}", KARIYAM_REAL, f"Table {number}. {title}", table, note)
    yield Sheet("kariyam_table4", KARIYAM_REAL, "Table 4. The data sets", dataset_profiles(results))


def comparator_sheets(experiments: dict[str, Results]) -> Iterator[Sheet]:
    rows = []
    for row in published("quoted").query("method != ''").itertuples():
        name = "comparators" if row.paper == BUDIAJI else EXPERIMENTS[KARIYAM]
        fits = _fits(experiments.get(name), row.measure, row.dataset, row.method)
        if not fits.empty:
            runs = _texts(fits, row.measure)
            found = [row.quoted, runs[0], *_span(runs), len(runs)]
            rows.append([METHOD_NAMES[row.method], row.dataset, MEASURES[row.measure], *found])
    if rows:
        columns = ["algorithm", "data set", "measure", "quoted", "ours", "low", "high", "seeds"]
        title = "INCKM and ranked k-medoids, beside the figures that the papers quote"
        note = "The papers give no settings for these, so they get no verdict."
        yield Sheet("comparators", COMPARATORS, title, pd.DataFrame(rows, columns=columns), note)
