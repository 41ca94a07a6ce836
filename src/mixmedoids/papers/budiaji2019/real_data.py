"""Tables 3 and 8: SKM on the UCI data sets."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from mixmedoids.papers.budiaji2019 import PAPER, REAL_DATA
from mixmedoids.papers.real_data import (
    at_least_total,
    dataset_profiles,
    printed_runs,
    quoted_figures,
    span,
)
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.reporting.results import Results


def real_data_sheets(results: Results, rows: pd.DataFrame) -> Iterator[Sheet]:
    table = rows[["dataset", "gdf", "published", "ours", "low", "high", "verdict"]]
    table = table.set_axis(["data set", "GDF", *table.columns[2:]], axis=1)
    table["others, as quoted"] = [
        quoted_figures(PAPER, name, "accuracy") for name in rows["dataset"]
    ]
    seeds = results.fits["replication"].nunique()
    note = f"Ours is the default seed's; low and high span {seeds} seeds."
    yield Sheet(
        "budiaji_table8", REAL_DATA, "Table 8. Accuracy of SKM (%)", table, note, key_columns=2
    )
    if results.has_score("accuracy"):
        yield from _behind_table8(results, note)
    yield Sheet("budiaji_table3", REAL_DATA, "Table 3. The data sets", dataset_profiles(results))


def _behind_table8(results: Results, note: str) -> Iterator[Sheet]:
    grid: dict[str, dict[str, str]] = {}
    spread = []
    skm = results.fits[results.fits["method"] == "skm"]
    for (data, gdf), fits in skm.groupby(["data", "distance"], sort=False):
        runs = printed_runs(fits, "accuracy")
        low, high = span(runs)
        cell = runs[0] if low == high else f"{runs[0]} ({low}–{high})"
        grid.setdefault(data, {"data set": data})[gdf] = cell
        best = Counter(at_least_total(runs, fits))
        spread += [[data, gdf, run, count, best[run]] for run, count in Counter(runs).most_common()]
    title = "Behind Table 8: every data set and GDF"
    yield Sheet("budiaji_table8_grid", REAL_DATA, title, pd.DataFrame(grid.values()), note)
    columns = ["data set", "GDF", "accuracy", "seeds", "of these, at the least total"]
    title = "Behind Table 8: the spread over seeds"
    yield Sheet("budiaji_table8_seeds", REAL_DATA, title, pd.DataFrame(spread, columns=columns))
