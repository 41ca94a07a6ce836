"""Tables 1 and 2, drawn from the distances that we run."""

from collections.abc import Iterator

import pandas as pd

from mixmedoids.distances.gdf import METRICS
from mixmedoids.papers.budiaji2019 import DEFINITIONS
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
