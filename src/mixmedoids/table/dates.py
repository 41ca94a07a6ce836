"""Dates and clock times as people write them, read as seconds."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mixmedoids.errors import InputError, quoted
from mixmedoids.table.cells import Texts, matches, quantities

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_YEAR_FIRST = r"^\d{4}[-/.]\d\d?[-/.]\d\d?([ t]|$)|^\d{4}-(0[1-9]|1[0-2])$"
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})( .*|$)"
_SHORT_YEAR = rf"^(\d\d?/\d\d?/|\d\d[-.]\d\d[-.]|\d\d?[- ]{_MONTH}[- ])(\d\d)( .*|$)"
_NAMED = rf"^\d\d?[-. ]*{_MONTH}[-., ]*\d{{2,4}}|^{_MONTH}\.? (\d\d?,? )?\d{{4}}"
_CLOCK = r"^\d\d?:\d\d(:\d\d(\.\d+)?)? ?[ap]m$"
_DURATION = r"^(?P<hours>\d+):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?$"
_ANY = "|".join((_YEAR_FIRST, _YEAR_LAST, _SHORT_YEAR, _NAMED, _CLOCK, _DURATION))
_RESPELLINGS = (
    (r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ", ""),
    (r"(\d), (\d\d?:)", r"\1 \2"),
    (r"^(0[1-9]|1[0-2])/((?:19|20)\d\d)$", r"\2-\1"),
)


class Dates(NamedTuple):
    seconds: np.ndarray  # one for each distinct text; NaN where that is no date
    day_first: bool | None


def _respelled(texts: Texts) -> pa.Array:
    cells = texts.cleaned
    for pattern, replacement in _RESPELLINGS:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def looks_like_dates(texts: Texts) -> bool:
    return (
        texts.counts[matches(_respelled(texts), _ANY)].sum() * 2 > texts.counts[texts.filled].sum()
    )


def read_dates(texts: Texts, day_first: bool | None, likely: bool | None) -> Dates:
    """Read with the given order of day and month, or the one that fits, or else `likely`."""
    cells = _respelled(texts)
    is_duration = matches(cells, _DURATION)
    if 2 * is_duration.sum() > texts.filled.sum():
        parts = pc.extract_regex(cells, _DURATION).flatten()
        hours, minutes, seconds = (pd.to_numeric(part.to_pandas()).fillna(0) for part in parts)
        return Dates(
            np.where(is_duration, 3600 * hours + 60 * minutes + seconds, np.nan), day_first
        )
    cells = pc.if_else(matches(cells, _ANY) & ~is_duration, cells, None)
    if all(matches(cells, _short_years(years)).any() for years in ("3[5-9]", "4[0-4]")):
        raise InputError(
            f"Column {quoted(texts.series.name)} holds two-digit years just before and after 40, "
            f"such as {texts.first(matches(cells, _short_years('3[5-9]')))}, whose century is "
            "unclear. Write the years with four digits."
        )
    cells = _with_century(pc.replace_substring_regex(cells, f"({_CLOCK})", r"1970-01-01 \1"))
    if not matches(cells, _YEAR_LAST).any():
        return Dates(_seconds(cells), day_first)
    readings = {order: _seconds(_reordered(cells, order)) for order in (True, False)}
    if day_first is not None:
        return Dates(readings[day_first], day_first)
    by_day, by_month = (int((~np.isnan(readings[order])).sum()) for order in (True, False))
    if by_day != by_month:
        return Dates(readings[by_day > by_month], by_day > by_month)
    differ = ~np.isnan(readings[True]) & (readings[True] != readings[False])
    if likely is None and matches(cells, r"^\d+\.\d+\.")[differ].all():
        return Dates(readings[True], True if differ.any() else None)  # dots go with day first
    if likely is None:
        raise InputError(
            f"Column {quoted(texts.series.name)} holds the date {texts.first(differ)}, which may "
            "start with the day or the month. Pass --dates day-first or --dates month-first "
            "(dates= in read_table)."
        )
    return Dates(readings[likely], likely)


def year_first(texts: Texts, day_first: bool) -> tuple[pa.Array, np.ndarray]:
    """Return the dates with the year moved to the front, and which of them had it last."""
    cells = _with_century(_respelled(texts))
    return _reordered(cells, day_first), matches(cells, _YEAR_LAST)


def _short_years(years: str) -> str:
    return _SHORT_YEAR.replace(r"(\d\d)(", f"({years})(")


def _with_century(cells: pa.Array) -> pa.Array:
    for century, years in (("19", r"[4-9]\d"), ("20", r"[0-3]\d")):
        cells = pc.replace_substring_regex(cells, _short_years(years), rf"\1{century}\2\3")
    return cells


def _reordered(cells: pa.Array, day_first: bool) -> pa.Array:
    order = r"\3-\2-\1\4" if day_first else r"\3-\1-\2\4"
    return pc.replace_substring_regex(cells, _YEAR_LAST, order)


def _seconds(cells: pa.Array) -> np.ndarray:
    text = pc.utf8_upper(cells).to_pandas()
    moments = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    # The slow, lenient parser would swap day and month in "2024-31-01" to make it fit.
    lenient = moments.isna() & text.notna() & ~matches(cells, r"^\d{4}-(1[3-9]|[2-9]\d)")
    seconds = quantities(moments)
    assert seconds is not None
    if lenient.any():
        seconds[lenient] = quantities(
            pd.to_datetime(text[lenient], format="mixed", utc=True, errors="coerce")
        )
    return seconds
