"""Settle what a file leaves open in the cells themselves, so that no later step can forget it."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mixmedoids.errors import InputError, quoted
from mixmedoids.table.cells import NUMBER_KINDS, Texts, matches, plain, tidy
from mixmedoids.table.columns import DATE_ORDERS, DECIMAL_MARKS, Reading
from mixmedoids.table.dates import looks_like_dates, read_dates, year_first
from mixmedoids.table.labels import TICKS
from mixmedoids.table.numbers import AmbiguousDecimalError, parse_numbers, read_numbers

# One mark before three digits: thousands, or decimals.
_TWO_READINGS = r"^(\D*[1-9]\d{0,2})%s(\d{3})(\D*|\D+[23])$"


def settled(frame: pd.DataFrame, reading: Reading, unmarked: Collection[Any] = ()) -> pd.DataFrame:
    """Respell the cells that have two readings, and empty the marked ones outside `unmarked`."""
    if not (reading.decimal or reading.dates or reading.empty):
        return frame
    columns = {}
    for name, cells in frame.items():
        if reading.empty and name not in unmarked:
            cells = _without_texts(cells, reading.empty)
        if isinstance(plain(cells).dtype, pd.StringDtype):
            if reading.decimal:
                cells = _with_one_value(Texts.of(plain(cells)), reading.decimal)
            if reading.dates:
                cells = _with_year_first(Texts.of(plain(cells)), reading.dates)
        columns[name] = cells
    if len(values := _values_of(reading)):
        emptied = _without_values(columns, values)
        columns |= {name: cells for name, cells in emptied.items() if name not in unmarked}
    result = pd.concat(columns.values(), axis=1).set_axis(frame.columns, axis=1)
    result.attrs = frame.attrs
    return result


def columns_with_marks(frame: pd.DataFrame, reading: Reading) -> set[Any]:
    """Return the columns that hold an empty mark all the same, having been made after reading."""
    if not reading.empty:
        return set()
    emptied = settled(frame, Reading(decimal=reading.decimal, empty=reading.empty))
    return {name for name in frame if emptied[name].count() < frame[name].count()}


def _without_texts(cells: pd.Series, marks: tuple[str, ...]) -> pd.Series:
    if cells.dtype.kind in NUMBER_KINDS:
        return cells
    wanted = [mark.strip().lower() for mark in marks]
    return _emptied(cells, cells.astype(str).str.strip().str.lower().isin(wanted).to_numpy())


def _values_of(reading: Reading) -> np.ndarray:
    """A mark with leading zeros is a code, and matches as text alone."""
    marks = [mark.strip().replace("−", "-") for mark in reading.empty]
    texts = pa.array([mark for mark in marks if not re.match(r"0\d", mark)], pa.string())
    decimal, other = (",", ".") if reading.decimal == "comma" else (".", ",")
    first, second = parse_numbers(texts, decimal), parse_numbers(texts, other)
    values = np.where(np.isnan(first), second, first)
    return values[~np.isnan(values)]


def _without_values(columns: dict[Any, pd.Series], values: np.ndarray) -> dict[Any, pd.Series]:
    """Match numbers by value, each column read as it will be when it is typed."""
    numbers, shown, open_texts = {}, set(), {}
    for name, cells in columns.items():
        typed = plain(cells)
        if typed.dtype.kind in NUMBER_KINDS:
            is_single = typed.dtype.kind == "f" and typed.dtype.itemsize == 4
            numbers[name] = typed.to_numpy(np.float32 if is_single else float, na_value=np.nan)
            continue
        with suppress(InputError):  # typing will say what is wrong, if the column is used
            texts, mark = Texts.of(typed), None
            with suppress(AmbiguousDecimalError):
                parsed, mark, _ = read_numbers(texts, None)
                numbers[name] = texts.by_row(parsed, np.nan)
            if mark is None:
                open_texts[name] = texts
            else:
                shown.add(mark)
    if len(shown) == 1:
        (likely,) = shown
        for name, texts in open_texts.items():
            with suppress(InputError):
                numbers[name] = texts.by_row(read_numbers(texts, likely).values, np.nan)
    return {
        name: _emptied(columns[name], np.isin(parsed, values.astype(parsed.dtype)))
        for name, parsed in numbers.items()
    }


def _emptied(cells: pd.Series, marked: np.ndarray) -> pd.Series:
    if not marked.any():
        return cells
    if (
        isinstance(cells.dtype, pd.StringDtype)
        and len(others := cells[~marked].dropna().unique()) < 10
    ):
        words = set(map(tidy, others)) - {""}
        if words <= {*TICKS, "yes", "y", tidy(str(cells.name))}:  # where a blank means no
            return cells.mask(marked, "#N/A")
    return cells.mask(marked)


def _with_one_value(texts: Texts, decimal: str) -> pd.Series:
    """Drop a separator of thousands, and give three decimals a fourth."""
    mark = DECIMAL_MARKS[decimal]
    other = "." if mark == "," else ","
    is_open = matches(texts.distinct, _TWO_READINGS % "[.,]")
    if not is_open.any():
        return texts.series
    try:
        fits, fits_other = (
            ~np.isnan(read_numbers(texts, None, decimal=item).values) for item in (mark, other)
        )
    except InputError:  # typing will say what is wrong, if the column is used
        return texts.series
    if not (is_open := is_open & fits).any():
        return texts.series
    _refuse_other_spelling(texts, fits_other & ~fits, f"with a decimal {decimal}", "--decimal")
    cells = pc.replace_substring_regex(texts.distinct, _TWO_READINGS % f"[{other}]", r"\1\2\3")
    cells = pc.replace_substring_regex(cells, _TWO_READINGS % f"[{mark}]", rf"\1{mark}\20\3")
    return _respelled(texts, cells, is_open)


def _with_year_first(texts: Texts, dates: str) -> pd.Series:
    if not looks_like_dates(texts):
        return texts.series
    day_first = DATE_ORDERS[dates]
    seconds, other = (
        read_dates(texts, order, None).seconds for order in (day_first, not day_first)
    )
    fits, fits_other = ~np.isnan(seconds), ~np.isnan(other)
    if (fits & fits_other & (seconds != other)).any():
        _refuse_other_spelling(texts, fits_other & ~fits, dates, "--dates")
    cells, is_changed = year_first(texts, day_first)
    return _respelled(texts, cells, is_changed & fits)


def _refuse_other_spelling(texts: Texts, wrong: np.ndarray, how: str, option: str) -> None:
    if wrong.any():
        raise InputError(
            f"Column {quoted(texts.series.name)} is read {how}, but holds {texts.first(wrong)}. "
            f"Correct the cell, or pass another {option} (also an option of read_table)."
        )


def _respelled(texts: Texts, cells: pa.Array, wanted: np.ndarray) -> pd.Series:
    distinct = pc.if_else(wanted, cells, texts.distinct)
    rows = distinct.take(pa.array(texts.rows, mask=texts.rows < 0))
    return pd.Series(rows.to_pandas().array, texts.series.index, name=texts.series.name)
