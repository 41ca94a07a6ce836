"""Tables 3 and 8: SKM on the UCI data sets."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from mixmedoids.papers.budiaji2019 import PAPER, REAL_DATA
from mixmedoids.papers.comparators import quoted_figures
from mixmedoids.papers.printed import printed_runs, span
from mixmedoids.papers.real_data import Judged, at_least_total, dataset_profiles
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.reporting.results import Results


def real_data_sheets(as_run: Results | None, judged: Sequence[Judged]) -> Iterator[Sheet]:
    if as_run is None:
        return
    note = f"Ours is the default seed's; low and high span {as_run.experiment.replications} seeds."
    if judged:
        yield _table8(judged, note)
    if as_run.has_score("accuracy"):
        yield from _behind_table8(as_run, note)
    yield Sheet("budiaji_table3", REAL_DATA, "Table 3. The data sets", dataset_profiles(as_run))


def _table8(judged: Sequence[Judged], note: str) -> Sheet:
    rows = [
        {
            "data set": number.dataset,
            "GDF": number.gdf,
            "published": verdict.published,
            "ours": verdict.ours,
            "low": verdict.low,
            "high": verdict.high,
            "verdict": verdict.verdict,
            "others, as quoted": quoted_figures(PAPER, number.dataset, number.measure),
        }
        for number, verdict, _ in judged
    ]
    title = "Table 8. Accuracy of SKM (%)"
    return Sheet("budiaji_table8", REAL_DATA, title, pd.DataFrame(rows), note, key_columns=2)


def _behind_table8(results: Results, note: str) -> Iterator[Sheet]:
    skm = results.fits[results.fits["method"] == "skm"]
    if skm.empty:
        return
    grid: dict[str, dict[str, str]] = {}
    spread = []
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
