"""A row of totals at either end. It fits the pattern of the table, and so may be data after all."""

import re

import numpy as np
import pandas as pd

from mixmedoids.errors import InputError, quoted
from mixmedoids.table.pattern import number_of

MOST_ROWS = 100_000  # that are added up
_TOTAL = re.compile(r"(?i)\s*((grand |sub)?totals?|sum|summe|gesamt)\W*")
_MEAN = re.compile(r"(?i)\s*(average|mean)\W*")


def refuse_totals(frame: pd.DataFrame) -> None:
    for end, rows in (("last", frame), ("first", frame.iloc[:MOST_ROWS][::-1])):
        if len(frame) > 2 and _ends_in_totals(rows, by_word_alone=end == "last"):
            raise InputError(
                f"The {end} row, row {rows.index[-1]}, holds totals "
                f"({quoted(', '.join(rows.iloc[-1]))}) and would form a cluster of its own. Delete "
                "it or, if it is data, pass --keep-rows."
            )


def _ends_in_totals(frame: pd.DataFrame, by_word_alone: bool) -> bool:
    last = frame.iloc[-1]
    words = {
        name: cell for name, cell in last.items() if _TOTAL.fullmatch(cell) or _MEAN.fullmatch(cell)
    }
    lone = [cell for name, cell in words.items() if (frame[name] == cell).sum() == 1]
    is_named_total = any(map(_TOTAL.fullmatch, lone))
    if is_named_total and by_word_alone:
        return True
    amounts = [name for name, cell in last.items() if number_of(cell.strip()) is not None]
    if not (amounts and 5 < len(frame) < MOST_ROWS):
        return False
    return all(_sums_up(frame[name], bool(lone) and not is_named_total) for name in amounts)


def _sums_up(cells: pd.Series, as_mean: bool) -> bool:
    values = pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
    others, last = values.iloc[:-1], values.iloc[-1]
    if as_mean:
        return bool(others.nunique() > 5 and np.isclose(others.mean(), last, rtol=0.005))
    return bool(
        (others > 0).sum() > 4 and last > 2 * others.max() and np.isclose(others.sum(), last)
    )
