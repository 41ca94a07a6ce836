"""CSV and TSV files, with every cell as the text that was written."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import chardet
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from mixmedoids.errors import InputError, quoted
from mixmedoids.table import layout
from mixmedoids.table.pattern import NUMBER, shape_of

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# One page for each script that the detector tells from the others. It cannot tell Latin pages
# apart; ISO 8859-1 takes the five bytes that Windows-1252 lacks.
CODE_PAGES = (
    "cp1252", "iso8859-1", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030",
)  # fmt: skip
SEPARATORS = ("\t", ";", "|", ",")
HEAD_LETTERS, LEAST_HEAD_LINES = 2_000_000, 30
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decoded(data: bytes, given: str | None, of_the_fit: str | None) -> tuple[str, str]:
    """Return the text and its encoding. New rows in a code page are in that of their model."""
    encoding = given or _likeliest_encoding(data)
    if encoding is None:
        raise InputError("This is no text file. Give a CSV, TSV, Excel or Parquet file.")
    try:
        if not given and of_the_fit and not is_unicode(encoding) and not is_unicode(of_the_fit):
            encoding = of_the_fit
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (UnicodeError, LookupError):
        raise InputError(
            f"The text is not in the encoding {quoted(encoding)}. Name the right one with "
            "--encoding (such as cp1251), or save the file as UTF-8."
        ) from None


def _likeliest_encoding(data: bytes) -> str | None:
    """The Western page wins a tie."""
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) or 1,
        include_encodings=UNICODE + CODE_PAGES,
    )
    best = max(
        guesses, key=lambda guess: (guess["confidence"], guess["encoding"] == "Windows-1252")
    )
    return best["encoding"]


def is_unicode(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith(("utf", "ascii"))


def read_delimited(text: str, hints: layout.Hints) -> tuple[pd.DataFrame, str, list[str]]:
    """Return the table, its separator and what was skipped."""
    if re.match(r'\s*(\[?\s*\{\s*"|<[?!]|<html|<table)', text):
        raise InputError("This is JSON, XML or HTML. Give a CSV, TSV, Excel or Parquet file.")
    with _cells_of_any_length():
        lines = _head_lines(text)
        separator = _find_separator(lines)
        header = layout.header_of(_head_rows(lines, separator), hints)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        list(islice(reader, header.end))
        body = text[sum(map(len, lines[: reader.line_num])) :]
        frame = _parse_quickly(body, separator, header.names, max(map(len, lines)))
        uneven: dict[int, str] = {}
        if frame is None:
            frame, uneven = _parse(body, separator, header.names, reader.line_num)
    frame, below = layout.data_rows(frame, hints)
    for row, message in uneven.items():
        if row in frame.index:
            raise InputError(message)
    return frame, separator, header.skipped + below


@contextmanager
def _cells_of_any_length() -> Iterator[None]:
    before = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _head_lines(text: str) -> list[str]:
    lines: list[str] = []
    for line in islice(_LINE.finditer(text), 5 * layout.HEAD_ROWS):
        if line.start() > HEAD_LETTERS and len(lines) >= LEAST_HEAD_LINES:
            break
        lines.append(line[0])
    return lines


def _head_rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return list(islice(rows, layout.HEAD_ROWS))


def _find_separator(lines: Sequence[str]) -> str:
    """Return the separator that splits the most lines into the same number of fields."""
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?\s*', lines[0])):
        return stated[1]
    below = [line.strip() for line in lines[1:] if line.strip()]
    is_one_name = bool(below) and set(SEPARATORS).isdisjoint(lines[0])
    if is_one_name and all(shape_of(line) == NUMBER and line.count(",") < 2 for line in below):
        return "\t"  # a single column, whose commas are decimal marks

    def evenness(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in _head_rows(lines, separator) if "".join(row).strip())
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        return (count, separator != ",") if width > 1 else (0, separator == ",")

    return max(SEPARATORS, key=evenness)


def _parse_quickly(
    body: str, separator: str, names: list[str], line_length: int
) -> pd.DataFrame | None:
    """Arrow is fast, but knows neither uneven rows nor a space before a quote."""
    if f'{separator} "' in body or body.count('"') % 2:
        return None
    block_size = min(2**30, max(2**20, 64 * line_length))
    try:
        return arrow_csv.read_csv(
            pa.BufferReader(body.encode()),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=block_size),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        ).to_pandas()
    except pa.ArrowInvalid:
        return None


def _parse(
    body: str, separator: str, names: list[str], lines_above: int
) -> tuple[pd.DataFrame, dict[int, str]]:
    """Also return the error for each row of another length, in case it proves to be no note."""
    reader = csv.reader(
        io.StringIO(body, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    blocks, rows, line = [], [], lines_above + 1
    uneven: dict[int, str] = {}
    width, rows_since = len(names), 0
    try:
        for number, row in enumerate(reader, 1):
            is_filled = bool("".join(row).strip())
            if "".join(row[width:]).strip() or (is_filled and len(row) < width):
                uneven[number] = (
                    f"Line {line} has {len(row)} field(s), but the header has {width}: "
                    f"{quoted(separator.join(row))}. Delete the line, complete it, or put quotes "
                    f"around cells that hold {quoted(separator)}."
                )
                row = [*row[: width - 1], separator.join(row[width - 1 :])]
            if uneven and (rows_since := rows_since + is_filled) > layout.HEAD_ROWS:
                raise InputError(next(iter(uneven.values())))
            rows.append((row + [""] * width)[:width])
            line = lines_above + reader.line_num + 1
            if len(rows) == 50_000:
                blocks.append(pd.DataFrame(rows, columns=names, dtype=str))
                rows = []
    except csv.Error:
        raise InputError(
            f"Line {line} opens a quote that is not closed properly. Close it."
        ) from None
    return pd.concat([*blocks, pd.DataFrame(rows, columns=names, dtype=str)]), uneven
