"""Cells to numbers and codes, once a column's kind is known."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mixmedoids.errors import InputError, quoted, suggestion, to_paste
from mixmedoids.table.cells import TRUTH, Texts, check_finite, plain, quantities, tidy
from mixmedoids.table.columns import DECIMAL_MARKS, UNSEEN, Column, Reading, Table
from mixmedoids.table.dates import read_dates
from mixmedoids.table.labels import as_answers, label_codes, ordinal_codes, tidy_labels
from mixmedoids.table.numbers import MULTIPLIERS, read_numbers
from mixmedoids.table.spelling import settled

CURRENCY_SIGNS = ("$", "€", "£", "¥")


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


def encode(frame: pd.DataFrame, fitted: Table) -> Table:
    """Read new rows as those of an earlier table were."""
    names = list(frame.columns)
    needed = [find_column(column.name, names, "The model needs") for column in fitted.columns]
    unmarked = [name for item, name in zip(fitted.columns, needed, strict=True) if item.holds_marks]
    frame = settled(
        frame[list(dict.fromkeys(needed))], _reading_for(frame, fitted.reading), unmarked
    )
    cells, unseen = [], {}
    for column, name in zip(fitted.columns, needed, strict=True):
        series = plain(frame[name])
        if column.kind in ("numeric", "datetime"):
            cells.append((column, _as_fitted(series, column)))
            continue
        is_ordinal = column.kind == "ordinal"
        codes = (ordinal_codes if is_ordinal else label_codes)(Texts.of(series), column)
        cells.append((column, np.where(codes < 0, np.nan, codes) if is_ordinal else codes))
        unseen[column.name] = int((codes == UNSEEN).sum())
    return Table.of(cells, len(frame), unseen=unseen)


def _reading_for(frame: pd.DataFrame, of_the_fit: Reading) -> Reading:
    """What is known of the new rows' own spelling comes first."""
    own = Reading.of(frame)
    decimal = own.decimal or (of_the_fit.decimal and frame.attrs.get("decimal", of_the_fit.decimal))
    return replace(of_the_fit, decimal=decimal, dates=own.dates or of_the_fit.dates)


def typed_quantities(series: pd.Series) -> np.ndarray | None:
    is_bool = series.dtype.kind == "b"
    values = series.to_numpy(float, na_value=np.nan) if is_bool else quantities(series)
    if values is not None:
        check_finite(series, values)
    return values


def _as_fitted(series: pd.Series, column: Column) -> np.ndarray:
    """Read numbers or dates on the scale of the fit."""
    name, unit = quoted(series.name), ""
    if (values := typed_quantities(series)) is not None:
        if (series.dtype.kind == "M") != (column.kind == "datetime") and not np.isnan(values).all():
            raise InputError(
                f"Column {name} was {column.kind} in the fit, but now has the type "
                f"{series.dtype}. Convert it."
            )
    else:
        texts = Texts.of(series)
        if column.kind == "datetime":
            parsed = _dates_as_fitted(texts, column)
        else:
            parsed, unit = _numbers_as_fitted(texts, column)
        values = parsed_cells(texts, parsed, column.kind, fitted=True)
    may_be_dropped = not unit and column.unit not in MULTIPLIERS
    may_be_added = not column.unit and unit in CURRENCY_SIGNS
    if unit != column.unit and not (
        may_be_dropped or may_be_added or not np.nan_to_num(values).any()
    ):
        now, then = (quoted(item) if item else "plain numbers" for item in (unit, column.unit))
        raise InputError(f"Column {name} is in {now}, but was in {then} in the fit. Convert it.")
    return values


def _dates_as_fitted(texts: Texts, column: Column) -> np.ndarray:
    parsed, day_first = read_dates(texts, None, column.day_first)
    if column.day_first not in (None, day_first):
        _refuse_two_readings(texts, parsed, read_dates(texts, column.day_first, None)[0], "--dates")
    return parsed


def _numbers_as_fitted(texts: Texts, column: Column) -> tuple[np.ndarray, str]:
    words = texts.cleaned.drop_null().to_pylist() if len(texts.distinct) <= 20 else []
    if set(words) <= set(TRUTH) and set(words) - {"0", "1"}:  # 0 and 1, now spelled out
        amounts = {"true": 1.0, "false": 0.0}
        return np.array([amounts.get(key, np.nan) for key in as_answers(tidy_labels(texts))]), ""
    likely = DECIMAL_MARKS.get(texts.series.attrs.get("decimal"), column.decimal)
    in_doubt = likely == "." and texts.series.attrs.get("separator") == ";"
    parsed, decimal, unit = read_numbers(texts, None if in_doubt else likely, column.unit)
    if decimal not in (None, likely) and not in_doubt:
        _refuse_two_readings(
            texts, parsed, read_numbers(texts, None, decimal=likely)[0], "--decimal"
        )
    return parsed, unit


def _refuse_two_readings(texts: Texts, now: np.ndarray, as_in_fit: np.ndarray, option: str) -> None:
    """A row's label must not depend on the rows beside it."""
    if (differ := ~np.isnan(now) & ~np.isnan(as_in_fit) & (now != as_in_fit)).any():
        raise InputError(
            f"Column {quoted(texts.series.name)} is written otherwise than in the fit, so "
            f"{texts.first(differ)} can be read in two ways. Pass {option}, also an option of "
            "read_table."
        )


def parsed_cells(texts: Texts, parsed: np.ndarray, kind: str, fitted: bool = False) -> np.ndarray:
    """Return each row's value, and refuse a filled cell that has none."""
    if (stray := texts.filled & np.isnan(parsed)).any():
        name = texts.series.name
        option = to_paste("--categorical", name)
        other = f", or declare the column categorical ({option}, or column_types)"
        is_first = texts.rows[0] >= 0 and stray[texts.rows[0]] and texts.series.index.name == "row"
        header = " If that row is a second header, name it with --header." if is_first else ""
        raise InputError(
            f"Column {quoted(name)} is {kind} except for {texts.first(stray)}. Correct the cell, "
            f"or name its text with --empty if it means no value{'' if fitted else other}.{header}"
        )
    values = texts.by_row(parsed, np.nan)
    check_finite(texts.series, values)
    return values
