"""Read CSV, TSV, Excel and Parquet files. Text cells stay as they were written."""

import csv
import io
import re
from datetime import datetime, time
from itertools import islice
from os import PathLike
from pathlib import Path

import chardet
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from mixmedoids.errors import InputError, check_choice, printable, quoted
from mixmedoids.table import layout
from mixmedoids.table.cells import as_text

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# In a table, a few names are all that a detector sees: offered more code pages, it guesses wrong.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOT_WESTERN = re.compile(r"[^\x00-\x7f€•–—…·]{4,}")


def read_table(
    path: str | PathLike[str], *, sheet: str | None = None, encoding: str | None = None
) -> pd.DataFrame:
    """Return the file's table. `frame.attrs["source"]` says how it was read."""
    path = Path(path)
    try:
        if path.suffix.lower() in WORKBOOKS:
            return _read_workbook(path, sheet)
        if path.suffix.lower() in (".parquet", ".pq"):
            return _read_parquet(path)
        return _read_text(path.read_bytes(), encoding)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Check the path.") from None
    except (InputError, csv.Error, pa.ArrowException) as error:
        raise InputError(f"{path}: {printable(str(error))}") from None


def _read_parquet(path: Path) -> pd.DataFrame:
    with path.open("rb") as file:
        frame = pd.read_parquet(file, dtype_backend="numpy_nullable")
    frame = frame.reset_index(drop=frame.index.names == [None])
    frame.attrs = {"source": "Parquet"}
    return frame.rename(columns=str)


def _read_workbook(path: Path, sheet: str | None) -> pd.DataFrame:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        if sheet is not None:
            check_choice("The sheet", sheet, book.sheet_names)
        shown = [
            item.name for item in book.sheets_metadata if item.visible == SheetVisibleEnum.Visible
        ]
        merges = path.suffix.lower() in (".xlsx", ".xlsm", ".xls")
        names = [sheet] if sheet else shown
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in names]
    except CalamineError as error:
        raise InputError(
            f"This is no readable workbook ({error}). Save it again as .xlsx."
        ) from None
    tables = [item for item in sheets if item.height > 1] or sheets[:1]
    if len(tables) > 1:
        listed = ", ".join(quoted(item.name) for item in tables)
        raise InputError(f"Several sheets hold data: {listed}. Choose one with --sheet.")
    rows = [[_cell_text(cell) for cell in row] for row in tables[0].to_python()]
    header = layout.find_header(rows[: layout.HEAD_ROWS])
    top, left = tables[0].start or (0, 0)
    for (first, column), (last, _) in (merges and tables[0].merged_cell_ranges) or ():
        # A cell that is merged down a column stands for each of its rows.
        if header < first - top and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    frame = pd.DataFrame(rows[header + 1 :], columns=layout.column_names(rows[header]), dtype=str)
    frame = layout.data_rows(frame)
    frame.attrs = {"source": f"sheet {quoted(tables[0].name)}", "decimal": "."}
    return frame


def _cell_text(cell: object) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return as_text(cell)


def _decoded(data: bytes, given: str | None) -> tuple[str, str]:
    encoding = (
        given
        or chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS)["encoding"]
    )
    remedy = "Name the right one with --encoding (such as cp1251), or save the file as UTF-8."
    if encoding is None:
        raise InputError("This is no text file. Give a CSV, TSV, Excel or Parquet file.")
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise InputError(f"The text is not in the encoding {quoted(encoding)}. {remedy}") from None
    if not given and encoding == "Windows-1252" and (garbled := _NOT_WESTERN.search(text)):
        raise InputError(
            f"In the encoding {encoding}, the text reads {quoted(garbled[0])}. {remedy}"
        )
    return text, encoding


def _read_text(data: bytes, encoding: str | None) -> pd.DataFrame:
    text, encoding = _decoded(data, encoding)
    lines = list(islice(io.StringIO(text[:2_000_000], newline=""), 5 * layout.HEAD_ROWS))
    separator = layout.find_separator(lines)
    rows = layout.head_rows(lines, separator)
    header = layout.find_header(rows)
    names = layout.column_names(rows[header])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    list(islice(reader, header + 1))
    body = text[sum(map(len, lines[: reader.line_num])) :]
    del data, text
    frame = layout.data_rows(_parse(body, separator, names, reader.line_num))
    source = f"{encoding} text, separated by {'tabs' if separator == chr(9) else quoted(separator)}"
    above = f", column names in line {reader.line_num}" if header else ""
    frame.attrs = {"source": source + above, "separator": separator}
    return frame


def _parse(body: str, separator: str, names: list[str], lines_above: int) -> pd.DataFrame:
    """Arrow is fast, but knows neither uneven rows nor a space before a quote."""
    if f'{separator} "' not in body and body.count('"') % 2 == 0:
        try:
            return arrow_csv.read_csv(
                pa.BufferReader(body.encode()),
                arrow_csv.ReadOptions(column_names=names, use_threads=False),
                arrow_csv.ParseOptions(
                    delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
            ).to_pandas()
        except pa.ArrowInvalid:
            pass
    reader = csv.reader(
        io.StringIO(body, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    blocks, rows, line = [], [], lines_above + 1
    try:
        for row in reader:
            if "".join(row[len(names) :]).strip() or (
                len(row) < len(names) and "".join(row).strip()
            ):
                raise InputError(
                    f"Line {line} has {len(row)} field(s), but the header has {len(names)}: "
                    f"{quoted(separator.join(row))}. Delete the line, complete it, or put "
                    f"quotes around cells that hold {quoted(separator)}."
                )
            rows.append((row + [""] * len(names))[: len(names)])
            line = lines_above + reader.line_num + 1
            if len(rows) == 50_000:
                blocks.append(pd.DataFrame(rows, columns=names, dtype=str))
                rows = []
    except csv.Error:
        raise InputError(
            f"Line {line} opens a quote that is not closed properly. Close it."
        ) from None
    return pd.concat([*blocks, pd.DataFrame(rows, columns=names, dtype=str)])
