"""Cells to numbers and codes, once a column's kind is known."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mixmedoids.errors import InputError, quoted, suggestion
from mixmedoids.table.cells import (
    MISSING_WORDS,
    TRUTH,
    Texts,
    check_finite,
    plain,
    quantities,
    tidy,
)
from mixmedoids.table.columns import MISSING, UNSEEN, Column, Spelling, Table
from mixmedoids.table.dates import read_dates
from mixmedoids.table.numbers import read_numbers


def as_frame(data: Any) -> pd.DataFrame:
    """Return a DataFrame, an array or a list of rows as a DataFrame with distinct names."""
    if hasattr(data, "toarray"):
        raise InputError("Sparse input is not supported. Pass X.toarray().")
    if not isinstance(data, pd.DataFrame) and hasattr(data, "to_pandas"):
        data = data.to_pandas()
    if not isinstance(data, pd.DataFrame):
        array = np.asarray(data, dtype=object if isinstance(data, list | tuple) else None)
        if array.ndim != 2:
            raise InputError(
                f"Expected a table of rows and columns, but got {array.ndim} dimension(s). Reshape "
                "your data: X.reshape(-1, 1) for one column, X.reshape(1, -1) for one row."
            )
        data = pd.DataFrame(array, copy=False)
    for size, what in zip(data.shape, ("sample(s)", "feature(s)"), strict=True):
        if size == 0:
            raise InputError(
                f"The table has 0 {what} (shape={data.shape}) while a minimum of 1 is required."
            )
    if not data.columns.is_unique:
        name = data.columns[data.columns.duplicated()][0]
        raise InputError(f"Two columns are named {quoted(name)}. Rename one.")
    return data


def find_column(name: Any, names: Sequence[Any], asked_by: str) -> Any:
    """Return the table's own spelling of a column name."""
    if name in names:
        return name
    similar = [other for other in names if tidy(str(other)) == tidy(str(name))]
    if len(similar) != 1:
        raise InputError(
            f"{asked_by} column {quoted(name)}, which the table lacks. {suggestion(name, names)}"
        )
    return similar[0]


def encode(frame: pd.DataFrame, columns: Sequence[Column], spelling: Spelling) -> Table:
    """Read new rows with the columns of an earlier table."""
    names, cells = list(frame.columns), []
    for column in columns:
        series = plain(frame[find_column(column.name, names, "The model needs")])
        if column.kind in ("numeric", "datetime"):
            values = quantity_cells(series, column, spelling)[1]
        elif column.kind == "ordinal":
            values = ordinal_cells(Texts.of(series), column, refuse_unseen=False)
        else:
            values = label_codes(Texts.of(series), column)
        cells.append((column, values))
    return Table.of(cells, len(frame))


def quantity_cells(
    series: pd.Series, column: Column, spelling: Spelling, fitted: bool = True
) -> tuple[Column, np.ndarray]:
    """Read a column that must hold numbers or dates."""
    values = (
        series.to_numpy(float, na_value=np.nan) if series.dtype.kind == "b" else quantities(series)
    )
    if values is not None:
        is_date = series.dtype.kind == "M"
        if fitted and is_date != (column.kind == "datetime") and not np.isnan(values).all():
            raise InputError(
                f"Column {quoted(series.name)} was {column.kind} in the fit, but now has the type "
                f"{series.dtype}. Convert it."
            )
        check_finite(series, values)
        return column, values
    texts = Texts.of(series)
    if column.kind == "datetime":
        parsed, day_first = read_dates(texts, spelling.day_first, column.day_first)
        column = replace(column, day_first=day_first)
    else:
        parsed, decimal, unit = read_numbers(texts, spelling.decimal, column.decimal)
        if fitted and unit and column.unit and unit != column.unit:
            raise InputError(
                f"Column {quoted(series.name)} is in {quoted(unit)}, but was in "
                f"{quoted(column.unit)} in the fit. Convert it."
            )
        column = replace(column, decimal=decimal or ".", unit=unit)
    return column, parsed_cells(texts, parsed, column.kind, fitted)


def parsed_cells(texts: Texts, parsed: np.ndarray, kind: str, fitted: bool = False) -> np.ndarray:
    """Return each row's value, and refuse a filled cell that has none."""
    if (stray := texts.filled & np.isnan(parsed)).any():
        name = texts.series.name
        argument = name if str(name).isidentifier() else quoted(name)
        other = f"declare the column categorical (--categorical {argument}, or column_types)"
        raise InputError(
            f"Column {quoted(name)} is {kind} except for {texts.first(stray)}. "
            f"Correct the cell, or {'empty it' if fitted else other}."
        )
    values = texts.by_row(parsed, np.nan)
    check_finite(texts.series, values)
    return values


def label_keys(texts: Texts, verbatim: bool, yes_no: bool | None = None) -> list[str]:
    """Return the level of each distinct text; "" for an empty cell."""
    labels = texts.distinct.to_pylist()
    if verbatim:
        return labels
    keys = [tidy(label) for label in labels]
    if yes_no is None:
        answers = {TRUTH.get(key) for key in keys if key not in MISSING_WORDS}
        yes_no = answers == {"true", "false"}
    return [TRUTH.get(key, "" if key in MISSING_WORDS else key) for key in keys] if yes_no else keys


def label_codes(texts: Texts, column: Column, keys: list[str] | None = None) -> np.ndarray:
    if keys is None:
        keys = label_keys(texts, column.verbatim, column.levels == ("false", "true"))
    codes = {"": MISSING} | {level: code for code, level in enumerate(column.levels)}
    if column.verbatim:  # new rows may come from a file, where stray spaces and case creep in
        tidied = {tidy(level): code for level, code in codes.items()}
        found = [codes[key] if key in codes else tidied.get(tidy(key), UNSEEN) for key in keys]
    else:
        found = [codes.get(key, UNSEEN) for key in keys]
    return texts.by_row(np.array(found, np.int32), MISSING)


def ordinal_cells(texts: Texts, column: Column, refuse_unseen: bool) -> np.ndarray:
    """Return each cell's position among the ordered levels."""
    codes = label_codes(texts, column)
    if refuse_unseen and (codes == UNSEEN).any():
        unlisted = np.isin(np.arange(len(texts.distinct)), texts.rows[codes == UNSEEN])
        raise InputError(
            f"Column {quoted(column.name)} holds {texts.first(unlisted)}, which is not among its "
            f"ordered levels {quoted(', '.join(column.levels))}. Add it, or correct the cell."
        )
    return np.where(codes < 0, np.nan, codes)
