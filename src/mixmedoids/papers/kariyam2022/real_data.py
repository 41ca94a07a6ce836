"""Tables 4 to 6: Var-KM and SFKM on the UCI data sets."""

from collections.abc import Iterator, Sequence

import pandas as pd

from mixmedoids.papers.comparators import quoted_figures
from mixmedoids.papers.kariyam2022 import PAPER, REAL_DATA
from mixmedoids.papers.printed import MEASURES
from mixmedoids.papers.real_data import Judged, dataset_profiles
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.labels import METHOD_LABELS
from mixmedoids.study.reporting.results import Results

TITLES = {"5": "ARI and accuracy (%) of Var-KM and SFKM", "6": "Purity and F-measure of Var-KM"}


def real_data_sheets(as_run: Results | None, judged: Sequence[Judged]) -> Iterator[Sheet]:
    for table in TITLES:
        if rows := [item for item in judged if item.number.table == table]:
            yield _scores(table, rows)
    if as_run is not None:
        yield Sheet("kariyam_table4", REAL_DATA, "Table 4. The data sets", dataset_profiles(as_run))


def _scores(table: str, judged: Sequence[Judged]) -> Sheet:
    rows = [
        {
            "data set": number.dataset,
            "measure": MEASURES[number.measure],
            "algorithm": METHOD_LABELS[number.algorithm],
            "published": verdict.published,
            "ours": verdict.ours,
            "verdict": verdict.verdict,
        }
        for number, verdict, _ in judged
    ]
    frame, note = pd.DataFrame(rows), ""
    if table == "5":
        frame["others, as quoted"] = [
            quoted_figures(PAPER, number.dataset, number.measure)
            if number.algorithm == "varkm"
            else ""
            for number, _, _ in judged
        ]
        note = "SFKM, the paper's Fast-KM, fails when its start holds identical objects."
    title = f"Table {table}. {TITLES[table]}"
    return Sheet(f"kariyam_table{table}", REAL_DATA, title, frame, note, key_columns=3)
