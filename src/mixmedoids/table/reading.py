"""Read CSV, TSV, Excel and Parquet files. Text cells stay as they were written."""

import csv
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from mixmedoids.errors import InputError, check_choice, check_count, printable
from mixmedoids.table.columns import DATE_ORDERS, DECIMAL_MARKS
from mixmedoids.table.delimited import read_delimited
from mixmedoids.table.workbook import read_workbook

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
OPTIONS = ("sheet", "encoding", "header", "decimal", "dates", "empty")


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    empty: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Return the file's table. `frame.attrs["source"]` says how it was read.

    `header` is the row of the column names, from 1. `decimal` ("point" or "comma"), `dates`
    ("day-first" or "month-first") and `empty` (texts that mark an empty cell) change no cell; they
    are kept in `frame.attrs` for whatever types the columns.
    """
    check_choice("decimal", decimal or "point", DECIMAL_MARKS)
    check_choice("dates", dates or "day-first", DATE_ORDERS)
    check_count("header", 1 if header is None else header)
    path = Path(path).expanduser()
    try:
        if path.suffix.lower() in WORKBOOKS:
            frame = read_workbook(path, sheet, header)
        elif path.suffix.lower() in (".parquet", ".pq"):
            frame = _read_parquet(path)
        else:
            frame = read_delimited(path.read_bytes(), encoding, header)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Check the path.") from None
    except (InputError, csv.Error, pa.ArrowException) as error:
        raise InputError(f"{path}: {printable(str(error))}") from None
    if decimal or dates or empty:
        marks = [empty] if isinstance(empty, str) else list(map(str, empty or ()))
        frame.attrs["spelling"] = {"decimal": decimal, "dates": dates, "empty": marks}
    return frame


def _read_parquet(path: Path) -> pd.DataFrame:
    with path.open("rb") as file:
        frame = pd.read_parquet(file, dtype_backend="numpy_nullable")
    only_counts = frame.index.names == [None] and frame.index.dtype.kind in "iu"
    is_copy = all(name in frame.columns for name in frame.index.names)
    frame = frame.reset_index(drop=only_counts or is_copy, allow_duplicates=True).rename(
        columns=str
    )
    for index, (_, cells) in enumerate(frame.items()):
        if cells.dtype == object and infer_dtype(cells) == "bytes":
            frame.isetitem(index, cells.map(bytes.hex, na_action="ignore"))
    frame.attrs = {"source": "Parquet"}
    return frame
