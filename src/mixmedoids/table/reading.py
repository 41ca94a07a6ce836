"""Read CSV, TSV, Excel and Parquet files."""

import csv
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype, is_list_like

from mixmedoids.errors import InputError, Notice, check_choice, check_count, printable, quoted
from mixmedoids.table.cells import as_text
from mixmedoids.table.columns import DATE_ORDERS, DECIMAL_MARKS, Reading
from mixmedoids.table.delimited import decoded, is_unicode, read_delimited
from mixmedoids.table.layout import Hints
from mixmedoids.table.spelling import settled
from mixmedoids.table.totals import refuse_totals
from mixmedoids.table.workbook import read_workbook

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
OPTIONS = ("sheet", "encoding", "header", "decimal", "dates", "empty", "keep_rows")


class TableFile(NamedTuple):
    """The rows of both frames are numbered as in the file, from 1."""

    written: pd.DataFrame
    cells: pd.DataFrame  # with the options applied
    encoding: str  # for output that holds the file's text
    skipped: list[str]


class _RawTable(NamedTuple):
    frame: pd.DataFrame
    attrs: dict[str, Any]
    skipped: list[str]
    sheet: str | None = None
    encoding: str | None = None


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    empty: Sequence[str] | None = None,
    keep_rows: bool = False,
) -> pd.DataFrame:
    """Return the file's table, as text. `frame.attrs["source"]` says how it was read.

    `header` is the row of the column names, from 1. Cells that `empty` names become missing.
    `decimal` ("point" or "comma") and `dates` ("day-first" or "month-first") respell the cells
    that could be read in two ways. With `keep_rows`, all rows under the header are data.
    """
    given = (sheet, encoding, header, decimal, dates, empty, keep_rows)
    file = open_table(path, dict(zip(OPTIONS, given, strict=True)))
    if file.skipped:
        warnings.warn(f"{path}: skipped {'; '.join(file.skipped)}.", Notice, stacklevel=2)
    return file.cells.reset_index(drop=True)


def open_table(
    path: str | PathLike[str],
    options: Mapping[str, Any],
    of_the_fit: Reading | None = None,
    names: Sequence[str] = (),
) -> TableFile:
    """`options` may hold those of `read_table`, beside other keys.

    For new rows, `of_the_fit` and the model's column `names` settle what is left open.
    """
    path, fit = Path(path).expanduser(), of_the_fit or Reading()
    asked, header = _checked(options), options.get("header")
    hints = Hints(header, names, asked.empty + fit.empty, asked.keep_rows or fit.keep_rows)
    try:
        if path.suffix.lower() in (".parquet", ".pq"):
            raw = _RawTable(_read_parquet(path), {"source": "Parquet"}, [])
        else:
            read = _from_workbook if path.suffix.lower() in WORKBOOKS else _from_text
            raw = read(path, asked, fit, hints)
            if not hints.keep_rows:
                refuse_totals(raw.frame)
        reading = replace(asked, sheet=raw.sheet, encoding=raw.encoding, keep_rows=hints.keep_rows)
        raw.frame.attrs = raw.attrs | {"reading": asdict(reading)}
        raw.frame.attrs["source"] += "".join(f"; skipped {rows}" for rows in raw.skipped)
        cells = settled(raw.frame, reading)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Check the path.") from None
    except (InputError, csv.Error, pa.ArrowException) as error:
        raise InputError(f"{path}: {printable(str(error))}") from None
    encoding = raw.encoding if raw.encoding and raw.encoding != "ascii" else "utf-8"
    return TableFile(raw.frame, cells, encoding, raw.skipped)


def _checked(options: Mapping[str, Any]) -> Reading:
    sheet, encoding, header, decimal, dates, empty, keep_rows = map(options.get, OPTIONS)
    check_choice("decimal", decimal or "point", DECIMAL_MARKS)
    check_choice("dates", dates or "day-first", DATE_ORDERS)
    check_count("header", 1 if header is None else header)
    marks = () if empty is None else tuple(map(as_text, empty if is_list_like(empty) else [empty]))
    return Reading(sheet, encoding, decimal, dates, marks, bool(keep_rows))


def _from_workbook(path: Path, asked: Reading, fit: Reading, hints: Hints) -> _RawTable:
    decimal = asked.decimal or fit.decimal or "point"
    sheet = read_workbook(path, asked.sheet, fit.sheet, hints, DECIMAL_MARKS[decimal])
    source = f"sheet {quoted(sheet.name)}"
    if sheet.errors:
        source += f"; {sheet.errors:,} error cell(s) count as empty"
    return _RawTable(sheet.frame, {"source": source, "decimal": decimal}, sheet.skipped, sheet.name)


def _from_text(path: Path, asked: Reading, fit: Reading, hints: Hints) -> _RawTable:
    text, encoding = decoded(_content(path), asked.encoding, fit.encoding)
    frame, separator, skipped = read_delimited(text, hints)
    shown = "tabs" if separator == "\t" else quoted(separator)
    guess = "" if asked.encoding or is_unicode(encoding) else " (a guess; see --encoding)"
    source = f"{encoding} text{guess}, separated by {shown}"
    return _RawTable(frame, {"source": source, "separator": separator}, skipped, encoding=encoding)


def _content(path: Path) -> bytes:
    data = path.read_bytes()
    if not (compression := COMPRESSIONS.get(path.suffix.lower())):
        return data
    try:
        return pa.input_stream(pa.py_buffer(data), compression).read()
    except OSError:
        raise InputError(
            f"This is no {compression} file, or it is cut short. Copy it again, or rename it."
        ) from None


def _read_parquet(path: Path) -> pd.DataFrame:
    with path.open("rb") as file:
        frame = pd.read_parquet(file, dtype_backend="numpy_nullable")
    only_counts = frame.index.names == [None] and frame.index.dtype.kind in ("i", "u")
    is_copy = all(name in frame.columns for name in frame.index.names)
    frame = frame.reset_index(drop=only_counts or is_copy, allow_duplicates=True).rename(
        columns=str
    )
    for index, (_, cells) in enumerate(frame.items()):
        if cells.dtype == object and infer_dtype(cells) == "bytes":
            frame.isetitem(index, cells.map(bytes.hex, na_action="ignore"))
    return frame
