"""A last row of totals. It fits the pattern of the table, and so may be data after all."""

import re

import numpy as np
import pandas as pd

from mixmedoids.errors import InputError, quoted
from mixmedoids.table.pattern import number_of

_TOTAL = re.compile(r"(?i)\s*((grand |sub)?totals?|sum|summe|gesamt)\W*")
_MEAN = re.compile(r"(?i)\s*(average|mean)\W*")


def refuse_totals(frame: pd.DataFrame) -> None:
    last = frame.iloc[-1]
    if len(frame) < 3:
        return
    words = {
        name: cell for name, cell in last.items() if _TOTAL.fullmatch(cell) or _MEAN.fullmatch(cell)
    }
    lone = [cell for name, cell in words.items() if (frame[name] == cell).sum() == 1]
    is_total = any(map(_TOTAL.fullmatch, lone))
    if not is_total and 5 < len(frame) < 100_000:
        amounts = [name for name, cell in last.items() if number_of(cell.strip()) is not None]
        is_total = bool(amounts) and all(_sums_up(frame[name], bool(lone)) for name in amounts)
    if is_total:
        raise InputError(
            f"The last row, row {frame.index[-1]}, holds totals "
            f"({quoted(', '.join(last))}) and would form a cluster of its own. Delete it or, if "
            "it is data, move it up."
        )


def _sums_up(cells: pd.Series, as_mean: bool) -> bool:
    values = pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
    others, last = values.iloc[:-1], values.iloc[-1]
    if as_mean:
        return bool(others.nunique() > 5 and np.isclose(others.mean(), last, rtol=0.005))
    return bool(
        (others > 0).sum() > 4 and last > 2 * others.max() and np.isclose(others.sum(), last)
    )
