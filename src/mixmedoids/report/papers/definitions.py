"""The papers' tables of distances and data sets, drawn from the settings and data that we run."""

from collections.abc import Iterator

import pandas as pd

from mixmedoids.datasets.catalogue import snapshot
from mixmedoids.datasets.preparation import prepare
from mixmedoids.distances.gdf import METRICS
from mixmedoids.report.factors import Results
from mixmedoids.report.papers.sections import DEFINITIONS
from mixmedoids.report.sheets import Sheet

_GDF_TABLES = {
    1: ("Mixed distances as GDFs", ("gower", "wishart", "podani", "huang", "harikumar")),
    2: ("Two further GDFs", ("esimma", "marweco")),
}
_WORDS = {
    "manhattan": "Manhattan", "squared": "squared Euclidean", "euclidean": "Euclidean",
    "canberra": "Canberra", "hamming": "Hamming", "matching": "simple matching",
    "cooccurrence": "co-occurrence",
}  # fmt: skip


def gdf_sheets() -> Iterator[Sheet]:
    note = "p counts all columns; pb the binary and pc the categorical ones."
    for number, (title, names) in _GDF_TABLES.items():
        table = pd.DataFrame([_gdf_row(name) for name in names])
        yield Sheet(f"budiaji_table{number}", DEFINITIONS, f"Table {number}. {title}", table, note)


def _gdf_row(name: str) -> dict[str, str]:
    gdf, row = METRICS[name], {"GDF": name, "ω": f"{METRICS[name].omega:g}"}
    for letter, weight, size in (
        ("α", gdf.alpha, "pn"),
        ("β", gdf.beta, "pb"),
        ("γ", gdf.gamma, "pc"),
    ):
        row[letter] = str(weight).replace("block", size).replace("_", " ")
    squared = gdf.numeric == "squared"
    scale = {
        "sd": "variance" if squared else "sd",
        "range": "squared range" if squared else "range",
    }
    row["numeric"] = _WORDS[gdf.numeric] + (f" / {scale[gdf.scale]}" if gdf.scale in scale else "")
    return row | {"binary": _WORDS[gdf.binary], "categorical": _WORDS[gdf.categorical]}


def dataset_profiles(results: Results) -> pd.DataFrame:
    rows = []
    for entry in results.outline["data"]:
        if "base" in entry:
            table, _, k = prepare(snapshot(entry["base"]), entry)
            numeric = len(table.numeric_columns)
            binary = sum(column.kind == "binary" for column in table.columns)
            kind = "mixed" if numeric else "categorical"
            kind = kind if table.discrete_columns else "numeric"
            counts = [numeric, binary, len(table.discrete_columns) - binary]
            rows.append([entry["name"], kind, len(table), *counts, k])
    return pd.DataFrame(
        rows, columns=["data set", "type", "n", "numeric", "binary", "categorical", "k"]
    )
