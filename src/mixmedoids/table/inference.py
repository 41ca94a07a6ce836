"""Which columns are what, and which are left out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from mixmedoids.errors import InputError, check_choice, quoted
from mixmedoids.table.cells import TRUTH, Texts, as_text, matches, plain, tidy
from mixmedoids.table.columns import DECIMAL_MARKS, LABELS, Column, Reading, Table
from mixmedoids.table.dates import looks_like_dates, read_dates
from mixmedoids.table.encoding import find_column, parsed_cells, typed_quantities
from mixmedoids.table.identifiers import IDENTIFIER, mostly_distinct, role_of_numbers
from mixmedoids.table.labels import (
    TICKS,
    UNKNOWN,
    are_answers,
    label_codes,
    label_keys,
    ordinal_cells,
    tidy_labels,
)
from mixmedoids.table.numbers import AmbiguousDecimalError, read_numbers
from mixmedoids.table.spelling import columns_with_marks

COLUMN_TYPES = ("numeric", "datetime", "binary", "categorical", "verbatim", "ignore")
FEW_NUMBERS = 10  # up to this many distinct numbers beside words can be levels
DASHES = ("-", "--", "–", "—")
LEAST_CODES = 3
TIME_KINDS = ("m", "M")  # of a dtype: durations, moments
_CODE = r"^[A-Z0-9./ _-]*(\d[./ _-]*[A-Z]|[A-Z][./ _-]*\d)[A-Z0-9./ _-]*$|^[A-Za-z]{1,4}[_-]?\d\w*$"
_AMOUNT = r"^[\d.,]+ ?(k|m|b|bn|kg|g|km|cm|mm|l|ml|gb|mb|usd|eur|gbp)$|^(ca|usd|eur|gbp|chf)\.? ?\d"
CLOCK_SECONDS = 3600 * 1000  # less than this is a time of day or a duration


class _Typed(NamedTuple):
    column: Column
    cells: np.ndarray
    remark: str = ""
    identifier: bool = False
    shown_decimal: str | None = None
    empty_words: frozenset[str] = frozenset()  # those among its numbers or dates


def infer_table(
    frame: pd.DataFrame,
    column_types: Mapping[Any, Any] | None = None,
) -> Table:
    """Type each column, as declared or else from its dtype and cells."""
    declared = _declared_types(column_types, frame)
    typed: dict[Any, _Typed | None] = {}
    left_out: dict[Any, str] = {}
    for name, series in frame.items():
        if declared.get(name) == "ignore":
            left_out[name] = "as asked"
            continue
        try:
            typed[name] = _type_column(series, declared.get(name), None)
        except AmbiguousDecimalError:
            typed[name] = None
    marks = {item.shown_decimal for item in typed.values() if item} - {None}
    likely = marks.pop() if len(marks) == 1 else DECIMAL_MARKS.get(frame.attrs.get("decimal"))
    for name, item in typed.items():
        undecided = (
            item and likely == "," and item.column.kind == "numeric" and not item.shown_decimal
        )
        if item is None or undecided:
            typed[name] = _type_column(frame[name], declared.get(name), likely)
    columns = {name: item for name, item in typed.items() if item}
    if words := frozenset().union(*(item.empty_words for item in columns.values())):
        for name, item in columns.items():
            if item.column.kind in LABELS and not (item.column.verbatim or item.column.yes_no):
                columns[name] = _with_empty_words(frame[name], item, declared.get(name), words)
    reading = Reading.of(frame)
    for name in columns_with_marks(frame, reading) & columns.keys():
        columns[name] = columns[name]._replace(
            column=replace(columns[name].column, holds_marks=True)
        )
    return replace(_select(columns, left_out, len(frame)), reading=reading)


def _with_empty_words(
    series: pd.Series, typed: _Typed, kind: str | None, words: frozenset[str]
) -> _Typed:
    """What marks an empty cell among a table's numbers does so among its labels too."""
    if "+" in typed.column.levels:
        words = words.difference(DASHES)
    present = []
    if not set(map(tidy, words)).isdisjoint(typed.column.levels):
        texts = Texts.of(plain(series))
        present = sorted(words & texts.empty_words())
    if not present:  # new rows may hold them
        return typed._replace(column=replace(typed.column, empty=tuple(sorted(words))))
    again = _labels(texts, kind, words)
    remark = f"{quoted(present[0])} is an empty cell, as among the numbers"
    return again._replace(remark=", ".join(filter(None, [again.remark, remark])))


def _declared_types(column_types: Mapping[Any, Any] | None, frame: pd.DataFrame) -> dict[Any, Any]:
    if column_types is None:
        return {}
    if not isinstance(column_types, Mapping):
        raise InputError("column_types must be a dict, such as {'zip': 'categorical'}.")
    declared, names = {}, list(frame.columns)
    for name, kind in column_types.items():
        if is_list_like(kind):
            kind = [level for level in kind if not pd.isna(level)]
        elif kind == "ordinal":
            raise InputError(
                f"Column {quoted(name)} is declared ordinal without an order. Give the list of "
                "its levels as its type, such as ['low', 'high']."
            )
        else:
            check_choice(f"The type of column {quoted(name)}", kind, COLUMN_TYPES)
        declared[find_column(name, names, "A type is given for")] = kind
    return declared


def _select(typed: dict[Any, _Typed], left_out: dict[Any, str], rows: int) -> Table:
    for name, item in typed.items():
        if np.isnan(item.cells).all() if item.cells.dtype.kind == "f" else item.cells.max() < 0:
            left_out[name] = "empty in every row"
    usable = {name: item for name, item in typed.items() if name not in left_out}
    if not usable:
        raise InputError("No column is left to compare rows by: all are empty or ignored.")
    if not all(item.identifier for item in usable.values()):
        left_out |= {name: IDENTIFIER for name, item in usable.items() if item.identifier}
    kept = [item for name, item in usable.items() if name not in left_out]
    remarks = {item.column.name: item.remark for item in kept if item.remark}
    cells = [(item.column, item.cells) for item in kept]
    return Table.of(cells, rows, left_out=left_out, remarks=remarks)


def _type_column(series: pd.Series, kind: Any, likely: str | None) -> _Typed:
    series = plain(series)
    name, dtype = series.name, series.dtype
    if kind is None and isinstance(dtype, pd.CategoricalDtype):
        kind = list(dtype.categories) if dtype.ordered else "verbatim"
    if isinstance(kind, list):
        column = Column(name, "ordinal", tuple(map(as_text, kind)), verbatim=True)
        return _Typed(column, ordinal_cells(Texts.of(series), column))
    if kind in ("binary", "categorical", "verbatim") or (kind is None and dtype.kind == "b"):
        return _labels(Texts.of(series), kind)
    if (values := typed_quantities(series)) is not None:
        typed = _Typed(Column(name, "datetime" if dtype.kind == "M" else "numeric"), values)
        return typed if kind or dtype.kind in TIME_KINDS else _unless_code(series, typed)
    if kind == "datetime":
        return _dates(Texts.of(series))
    return _type_texts(Texts.of(series), kind, likely)


def _type_texts(texts: Texts, kind: str | None, likely: str | None) -> _Typed:
    if not kind and len(texts.distinct) <= 50:
        letters = "".join(keys := tidy_labels(texts))
        spelled = not set(keys).isdisjoint(set(TRUTH) - {"0", "1"})
        if not any(map(str.isdigit, letters)) or (spelled and are_answers(keys)):
            return _labels(texts, None)
    values, decimal, unit = read_numbers(texts, likely)
    is_number = ~np.isnan(values)
    if not kind:
        words, few = texts.filled & ~is_number, is_number.sum() <= FEW_NUMBERS
        if texts.counts[is_number].sum() <= texts.counts[words].sum():
            if looks_like_dates(texts):
                return _dates(texts)
            if few or words.sum() > 3:
                return _labels(texts, None)
        # A few numbers and a recurring word, as in 2, 3, 4, "5more", are levels.
        if words.any() and few and texts.counts[words].min() >= 3:
            return _labels(texts, None)
        are_integers = (values[is_number] == np.floor(values[is_number])).all()
        if are_integers and matches(texts.cleaned, r"^0\d+$").any():
            return _labels(texts, None)._replace(remark="codes with leading zeros")
        if are_integers and words.any() and _are_codes(texts, words):
            return _labels(texts, None)._replace(remark="codes, some of them numbers")
    column = Column(texts.series.name, "numeric", decimal=decimal or ".", unit=unit)
    remarks = []
    if decimal == ",":
        remarks.append("decimal comma")
    if unit:
        remarks.append(f"in {unit}")
    cells, empty = parsed_cells(texts, values, "numeric"), texts.empty_words()
    typed = _Typed(column, cells, ", ".join(remarks), shown_decimal=decimal, empty_words=empty)
    return typed if kind or unit else _unless_code(texts.series, typed)


def _are_codes(texts: Texts, words: np.ndarray) -> bool:
    """Are the cells that are no numbers mostly codes such as "BX 707", and no remarks?"""
    codes = words & matches(texts.distinct, _CODE) & ~matches(texts.cleaned, _AMOUNT)
    return bool(codes.sum() >= LEAST_CODES and 2 * codes.sum() > words.sum())


def _dates(texts: Texts) -> _Typed:
    seconds, day_first = read_dates(texts, None, None)
    cells, remark = parsed_cells(texts, seconds, "datetime"), ""
    if (seconds >= CLOCK_SECONDS).any() or (seconds < 0).any():
        first, last = (
            np.datetime64(int(end(cells)), "s").astype("M8[D]") for end in (np.nanmin, np.nanmax)
        )
        remark = f"{first} to {last}"
    column = Column(texts.series.name, "datetime", day_first=day_first)
    return _Typed(column, cells, remark, empty_words=texts.empty_words())


def _unless_code(series: pd.Series, typed: _Typed) -> _Typed:
    role = role_of_numbers(series.name, typed.cells)
    if role == "code":
        return _labels(Texts.of(series), None)._replace(remark="its name marks it as a code")
    return typed._replace(identifier=role == "identifier")


def _labels(texts: Texts, kind: str | None, empty: frozenset[str] = frozenset()) -> _Typed:
    name, verbatim = texts.series.name, kind == "verbatim"
    column = Column(name, "categorical", verbatim=verbatim, empty=tuple(sorted(empty)))
    keys = label_keys(texts, column)
    if not verbatim and are_answers([key for key in keys if key != UNKNOWN]):
        # Beside blanks, which may mean no, "n/a" must not pass for one.
        words = texts.empty_words() if _has_blank(texts, keys) else frozenset()
        column = replace(column, yes_no=True, empty=tuple(sorted(words)))
        keys = label_keys(texts, column)
    counted = zip(keys, texts.counts.tolist(), strict=True)
    used = [key for key, count in counted if count and key not in ("", UNKNOWN)]
    levels = tuple(sorted(set(used)))
    remark = f"{len(used)} spellings of {len(levels)} levels" if len(used) > len(levels) else ""
    is_tick = len(levels) == 1 and levels[0] in (*TICKS, tidy(str(name)))
    if is_tick and texts.series.dtype.kind != "b":
        if empty and not _has_blank(texts, keys):  # R writes a blank as NA
            column = replace(column, empty=(), yes_no=True)
            keys = label_keys(texts, column)
        if _has_blank(texts, keys):
            levels, remark = ("", *levels), "a blank counts as no"
    if kind == "binary" and len(levels) > 2:
        raise InputError(
            f"Column {quoted(name)} is declared binary, but has {len(levels)} levels. "
            "Declare it categorical."
        )
    by_levels = "binary" if len(levels) == 2 else "categorical"
    column = replace(
        column, kind=by_levels if kind in (None, "verbatim") else str(kind), levels=levels
    )
    codes = label_codes(texts, column, keys)
    return _Typed(
        column,
        codes,
        remark,
        kind is None and mostly_distinct(len(levels), int((codes >= 0).sum())),
    )


def _has_blank(texts: Texts, keys: list[str]) -> bool:
    return "" in keys or bool((texts.rows < 0).any())
