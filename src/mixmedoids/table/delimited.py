"""CSV and TSV files, with every cell as the text that was written."""

import csv
import io
import re
from itertools import islice

import chardet
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from mixmedoids.errors import InputError, quoted
from mixmedoids.table import layout

# In a table, a few names are all that a detector sees: offered more code pages, it guesses wrong.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOT_WESTERN = re.compile(r"[^\x00-\x7f€•–—…·]{4,}")


def read_delimited(data: bytes, encoding: str | None, header_row: int | None) -> pd.DataFrame:
    text, encoding = _decoded(data, encoding)
    if re.match(r'\s*(\[?\s*\{\s*"|<[?!]|<html|<table)', text):
        raise InputError("This is JSON, XML or HTML. Give a CSV, TSV, Excel or Parquet file.")
    lines = list(islice(io.StringIO(text[:2_000_000], newline=""), 5 * layout.HEAD_ROWS))
    separator = layout.find_separator(lines)
    header = layout.header_of(layout.head_rows(lines, separator), header_row)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    list(islice(reader, header.position + 1))
    body = text[sum(map(len, lines[: reader.line_num])) :]
    del data, text
    frame, below = layout.data_rows(_parse(body, separator, header.names, reader.line_num))
    shown = "tabs" if separator == "\t" else quoted(separator)
    source = f"{encoding} text, separated by {shown}{header.skipped}{below}"
    frame.attrs = {"source": source, "separator": separator}
    return frame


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
    uneven: tuple[int, list[str], bool] | None = None
    after_blank = False
    try:
        for row in reader:
            is_filled = bool("".join(row).strip())
            if "".join(row[len(names) :]).strip() or (is_filled and len(row) < len(names)):
                uneven = uneven or (line, row, after_blank and len(row) == 1)
            # Lone cells may be notes below the table; anything after them shows that they are not.
            if uneven and not (uneven[2] and not "".join(row[1:]).strip()):
                raise InputError(
                    f"Line {uneven[0]} has {len(uneven[1])} field(s), but the header has "
                    f"{len(names)}: {quoted(separator.join(uneven[1]))}. Delete the line, complete "
                    f"it, or put quotes around cells that hold {quoted(separator)}."
                )
            after_blank = not is_filled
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
