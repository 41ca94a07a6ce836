"""The job that joins all batches into one long table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from mixmedoids.output import write_csv
from mixmedoids.study.reads import accept_rewritten, check_same_reads

NAMES = ("experiment", "data", "distance", "method", "outcome")
COUNTS = ("replication", "subset", "seed", "n", "k", "iterations")


def collect(batches: Sequence[str], outline: list[dict[str, Any]], folder: Path) -> None:
    """Rows follow the config's order, whatever the batches. Only Parquet gets the timings."""
    check_same_reads(batches)
    accept_rewritten(batches)
    scores = list(dict.fromkeys(score for item in outline for score in item["scores"]))
    types = dict.fromkeys(NAMES, pa.string()) | dict.fromkeys(COUNTS, pa.int64())
    types |= dict.fromkeys(["total_distance", "seconds", *scores], pa.float64())
    options = {
        "parse_options": csv.ParseOptions(newlines_in_values=True),
        "convert_options": csv.ConvertOptions(column_types=types),
    }
    tables = [csv.read_csv(batch, **options) for batch in batches]
    fits = pa.concat_tables(tables, promote_options="default").to_pandas()
    fits = pd.concat([_ordered(fits[fits["experiment"] == item["name"]], item) for item in outline])
    fits = fits[[*fits.columns.drop(scores), *scores]].astype({"iterations": "Int64"})
    write_csv(fits.drop(columns="seconds"), folder / "fits.csv")
    fits.to_parquet(folder / "fits.parquet", index=False)


def _ordered(fits: pd.DataFrame, experiment: dict[str, Any]) -> pd.DataFrame:
    orders = {
        "data": [data["name"] for data in experiment["data"]],
        "distance": experiment["distances"],
        "method": experiment["methods"],
    }

    def position(cells: pd.Series) -> Any:
        return pd.Index(orders[cells.name]).get_indexer(cells) if cells.name in orders else cells

    return fits.sort_values(["data", "replication", "subset", "distance", "method"], key=position)
