"""Tables 4 to 6: Var-KM and SFKM on the UCI data sets."""

from collections.abc import Iterator

import pandas as pd

from mixmedoids.papers.kariyam2022 import PAPER, REAL_DATA
from mixmedoids.papers.real_data import MEASURES, dataset_profiles, quoted_figures
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.labels import METHOD_LABELS
from mixmedoids.study.reporting.results import Results


def real_data_sheets(results: Results, verdicts: pd.DataFrame) -> Iterator[Sheet]:
    titles = {"5": "ARI and accuracy (%) of Var-KM and SFKM", "6": "Purity and F-measure of Var-KM"}
    for number, title in titles.items():
        rows = verdicts[verdicts["table"] == number]
        table = pd.DataFrame(
            {
                "data set": rows["dataset"],
                "measure": rows["measure"].map(MEASURES),
                "algorithm": rows["algorithm"].map(METHOD_LABELS),
            }
        ).join(rows[["published", "ours", "verdict"]])
        note = ""
        if number == "5":
            table["others, as quoted"] = [
                quoted_figures(PAPER, row.dataset, row.measure) if row.algorithm == "varkm" else ""
                for row in rows.itertuples()
            ]
            note = "SFKM, the paper's Fast-KM, fails when its start holds identical objects."
        yield Sheet(
            f"kariyam_table{number}",
            REAL_DATA,
            f"Table {number}. {title}",
            table,
            note,
            key_columns=3,
        )
    yield Sheet("kariyam_table4", REAL_DATA, "Table 4. The data sets", dataset_profiles(results))
