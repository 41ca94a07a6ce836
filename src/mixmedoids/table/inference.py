"""Which columns are what, and which are left out."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.errors import InputError, check_choice, quoted
from mixmedoids.table.cells import Texts, as_text, matches, plain, quantities
from mixmedoids.table.columns import Column, Spelling, Table
from mixmedoids.table.dates import looks_like_dates
from mixmedoids.table.encoding import (
    find_column,
    label_codes,
    label_keys,
    ordinal_cells,
    parsed_cells,
    quantity_cells,
)
from mixmedoids.table.numbers import AmbiguousDecimalError, read_numbers

COLUMN_TYPES = ("numeric", "datetime", "binary", "categorical", "verbatim", "ignore")
IDENTIFIER_ROWS = 12  # in fewer rows, values can all differ by chance
IDENTIFIER_SHARE = 0.9
IDENTIFIER = "an identifier: nearly every row has its own value"
_CODE_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|code|zip|zipcode|postcode)$|^id[\W_])|[a-z](Id|ID)$"
)
_COUNTER_NAME = re.compile(r"(?i)(^|[\W_])(no|nr|num|number|ref)\.?$|^(index|row|#|unnamed: 0|)$")


class _Typed(NamedTuple):
    column: Column
    cells: np.ndarray
    remark: str = ""
    identifier: bool = False
    shown_decimal: str | None = None


def infer_table(
    frame: pd.DataFrame,
    column_types: Mapping[Any, Any] | None = None,
    spelling: Spelling | None = None,
) -> Table:
    """Type each column, as declared or else from its dtype and cells."""
    spelling = spelling or Spelling()
    declared = _declared_types(column_types, frame)
    typed: dict[Any, _Typed | None] = {}
    left_out: dict[Any, str] = {}
    for name, series in frame.items():
        if declared.get(name) == "ignore":
            left_out[name] = "as asked"
            continue
        try:
            typed[name] = _type_column(plain(series), declared.get(name), spelling, None)
        except AmbiguousDecimalError:
            typed[name] = None
    marks = {item.shown_decimal for item in typed.values() if item} - {None}
    likely = marks.pop() if len(marks) == 1 else frame.attrs.get("decimal")
    for name, item in typed.items():
        undecided = (
            item and likely == "," and item.column.kind == "numeric" and not item.shown_decimal
        )
        if item is None or undecided:
            typed[name] = _type_column(plain(frame[name]), declared.get(name), spelling, likely)
    return _select({name: item for name, item in typed.items() if item}, left_out, len(frame))


def _declared_types(column_types: Mapping[Any, Any] | None, frame: pd.DataFrame) -> dict[Any, Any]:
    if column_types is None:
        return {}
    if not isinstance(column_types, Mapping):
        raise InputError("column_types must be a dict, such as {'zip': 'categorical'}.")
    declared, names = {}, list(frame.columns)
    for name, kind in column_types.items():
        if not isinstance(kind, list | tuple):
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


def _type_column(series: pd.Series, kind: Any, spelling: Spelling, likely: str | None) -> _Typed:
    name, dtype = series.name, series.dtype
    if kind is None and isinstance(dtype, pd.CategoricalDtype):
        kind = list(dtype.categories) if dtype.ordered else "verbatim"
    if isinstance(kind, list | tuple):
        column = Column(name, "ordinal", tuple(map(as_text, kind)), verbatim=True)
        return _Typed(column, ordinal_cells(Texts.of(series), column, refuse_unseen=True))
    if kind in ("binary", "categorical", "verbatim"):
        return _labels(Texts.of(series), kind)
    if kind == "datetime" or dtype.kind == "M":
        column = Column(name, "datetime")
        return _Typed(*quantity_cells(series, column, spelling, fitted=False))
    if quantities(series) is not None or (kind and dtype.kind == "b"):
        typed = _Typed(*quantity_cells(series, Column(name, "numeric"), spelling, fitted=False))
        return typed if kind else _unless_code(series, typed)
    return _type_texts(Texts.of(series), kind, spelling, likely)


def _type_texts(texts: Texts, kind: str | None, spelling: Spelling, likely: str | None) -> _Typed:
    series = texts.series
    if not kind:
        few = texts.distinct.to_pylist() if len(texts.distinct) <= 50 else None
        if few is not None and not any(letter.isdigit() for letter in "".join(few)):
            return _labels(texts, None)
        if few and set(label_keys(texts, False)) - {""} == {"true", "false"}:
            spelled = any(
                letter.isalpha() for letter in "".join(texts.cleaned.drop_null().to_pylist())
            )
            if spelled:
                return _labels(texts, None)
    numbers = read_numbers(texts, spelling.decimal, likely)
    is_number = ~np.isnan(numbers.values)
    if not kind:
        number_rows, words = texts.counts[is_number].sum(), texts.filled & ~is_number
        if number_rows <= texts.counts[words].sum():
            if not looks_like_dates(texts):
                return _labels(texts, None)
            return _type_column(series, "datetime", spelling, None)
        # A few numbers and a recurring word, as in 2, 3, 4, "5more", are levels.
        if words.any() and is_number.sum() <= 10 and texts.counts[words].min() >= 3:
            return _labels(texts, None)
        whole = (
            (numbers.values[is_number] % 1 == 0).all()
            if np.isfinite(numbers.values[is_number]).all()
            else False
        )
        if whole and matches(texts.cleaned, r"^0\d+$").any():
            return _labels(texts, None)._replace(remark="codes with leading zeros")
    column = Column(series.name, "numeric", decimal=numbers.decimal or ".", unit=numbers.unit)
    remarks = ["decimal comma"] * (numbers.decimal == ",") + [f"in {numbers.unit}"] * bool(
        numbers.unit
    )
    cells = parsed_cells(texts, numbers.values, "numeric")
    typed = _Typed(column, cells, ", ".join(remarks), shown_decimal=numbers.decimal)
    return typed if kind else _unless_code(series, typed)


def _unless_code(series: pd.Series, typed: _Typed) -> _Typed:
    """Tell whole numbers that count the rows, or that name things, from amounts."""
    name, values = series.name, typed.cells
    if not isinstance(name, str) or values[0] % 1 > 0:
        return typed
    filled = values[~np.isnan(values)]
    if len(filled) < 3:
        return typed
    is_code, is_counter = _CODE_NAME.search(name.strip()), _COUNTER_NAME.search(name.strip())
    many = len(filled) >= IDENTIFIER_ROWS
    consecutive = many and filled.max() - filled.min() == len(filled) - 1
    if not (is_code or is_counter or consecutive) or (filled % 1 != 0).any():
        return typed
    distinct = len(pd.unique(filled))
    if distinct == len(filled) and (is_code or many):
        return typed._replace(identifier=True)
    if is_code:
        return _labels(Texts.of(series), None)._replace(remark="its name marks it as a code")
    return typed


def _labels(texts: Texts, kind: str | None) -> _Typed:
    name, verbatim = texts.series.name, kind == "verbatim"
    keys = label_keys(texts, verbatim)
    used = [key for key, count in zip(keys, texts.counts.tolist(), strict=True) if count and key]
    levels = tuple(sorted(set(used)))
    if kind == "binary" and len(levels) > 2:
        raise InputError(
            f"Column {quoted(name)} is declared binary, but has {len(levels)} levels. "
            "Declare it categorical."
        )
    by_levels = "binary" if len(levels) == 2 else "categorical"
    column = Column(name, by_levels if kind in (None, "verbatim") else str(kind), levels, verbatim)
    codes = label_codes(texts, column, keys)
    merged = (
        f"{len(used)} spellings read as {len(levels)} levels" if len(used) > len(levels) else ""
    )
    identifier = (
        kind is None
        and len(levels) >= IDENTIFIER_ROWS
        and len(levels) >= IDENTIFIER_SHARE * int((codes >= 0).sum())
    )
    return _Typed(column, codes, merged, identifier)
