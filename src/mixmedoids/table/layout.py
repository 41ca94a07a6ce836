"""Where the table is in a sheet: its separator, its header, and what is no data."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.errors import InputError, quoted
from mixmedoids.table.cells import MISSING_WORDS

SEPARATORS = ("\t", ";", "|", ",")
HEAD_ROWS = 200
_NUMBER = re.compile(r"\s*[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?\s*")
_VALUE = re.compile(r"\s*[-+$€£(]*\d[\d\W]*")  # also dates, percentages and money
_TOTAL = re.compile(r"(?i)\s*((grand |sub)?totals?|sum|summe|gesamt)\W*")
_MEAN = re.compile(r"(?i)\s*(average|mean)\W*")


class Header(NamedTuple):
    position: int
    names: list[str]
    skipped: str  # a remark on the rows above it


def head_rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    return list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), HEAD_ROWS))


def find_separator(lines: Sequence[str]) -> str:
    """Return the separator that splits the most lines into the same number of fields."""
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?\s*', lines[0])):
        return stated[1]
    below = [line for line in lines[1:] if line.strip()]
    if below and not set(SEPARATORS) & set(lines[0]) and all(map(_NUMBER.fullmatch, below)):
        return "\t"  # a single column, whose commas are decimal marks

    def evenness(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in head_rows(lines, separator) if "".join(row).strip())
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        return (count, separator != ",") if width > 1 else (0, separator == ",")

    return max(SEPARATORS, key=evenness)


def header_of(rows: Sequence[Sequence[str]], given: int | None) -> Header:
    """`given` counts from 1; that row is taken as it is."""
    if given is not None and not 0 < given <= len(rows):
        raise InputError("There is no such row among the first ones. Correct --header.")
    position = _find_header(rows) if given is None else given - 1
    names = [name.strip() or f"Unnamed: {index}" for index, name in enumerate(rows[position])]
    if given is None and _holds_values(names):
        raise InputError(
            f"The first row ({quoted(', '.join(names))}) holds values, not column names. Add a "
            f"header row, or pass --header with its number if these are the names."
        )
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Two columns are named {quoted(repeated[0])}. Rename one.")
    above = " ".join(cell for row in rows[:position] for cell in row if cell.strip())
    return Header(position, names, f"; skipped above the header: {quoted(above)}" * bool(above))


def _find_header(rows: Sequence[Sequence[str]]) -> int:
    """Return the index of the row of column names, below any title and export details."""
    filled = [{i for i, cell in enumerate(row) if cell.strip()} for row in rows]
    content = [index for index, cells in enumerate(filled) if cells]
    if not content:
        raise InputError("The file is empty. Export the table again.")
    used = set().union(*(filled[index] for index in content[len(content) // 2 :]))
    wide = [index for index in content if len(filled[index]) * 2 > len(used)] or content
    if len(used) == 2 and filled[content[0]] == {max(used)}:
        return content[0]
    # Export details stand at the left; a header, even with gaps, reaches the last column.
    for index in wide[:12] if max(used) not in filled[wide[0]] else ():
        cells = [rows[index][i] for i in filled[index]]
        is_data = any(
            _VALUE.fullmatch(cell) or cell.strip().lower() in MISSING_WORDS for cell in cells
        )
        if filled[index] >= used - {0} and not is_data:
            below_blank = index > 0 and not filled[index - 1]
            if below_blank or any(
                _NUMBER.fullmatch(cell) for row in rows[index + 1 :] for cell in row
            ):
                return index
    return wide[0]


def _holds_values(names: list[str]) -> bool:
    """Numbers are names only if they are years, count from 0 or 1, or step evenly."""
    texts = [name.replace(",", ".") for name in names if _NUMBER.fullmatch(name)]
    numbers = np.asarray(pd.to_numeric(texts, errors="coerce"), float)
    steps = np.diff(numbers)
    years = ((numbers >= 1900) & (numbers <= 2100) & (numbers % 1 == 0)).all()
    counting = len(numbers) > 1 and numbers[0] in (0, 1) and (steps == 1).all()
    even = len(numbers) > 2 and steps[0] > 0 and np.allclose(steps, steps[0])
    return not (years or counting or even)


def data_rows(frame: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Drop empty rows, nameless empty columns and notes below the table, and say if there were
    such notes. Rows keep their numbers, from 1."""
    frame.index = pd.RangeIndex(1, len(frame) + 1, name="row")
    filled = pd.DataFrame({name: cells.str.strip() != "" for name, cells in frame.items()})
    names = [name for name in frame if not name.startswith("Unnamed: ") or filled[name].any()]
    has_data = filled.any(axis=1)
    if len(frame) and {cell.strip() for cell in frame.iloc[0]} == {"", "-"}:
        has_data.iloc[0] = False  # a row of units, with none to give
    notes = frame.iloc[:, 0][_notes(filled[names], has_data)]
    has_data[notes.index] = False
    frame = frame[names] if has_data.all() else frame.loc[has_data, names]
    if frame.empty:
        raise InputError("The file has a header but no rows. Export the table again.")
    _refuse_repeated_header(frame)
    _refuse_totals(frame)
    return frame, f"; skipped below the table: {quoted(' '.join(notes))}" * bool(len(notes))


def _notes(filled: pd.DataFrame, has_data: pd.Series) -> np.ndarray:
    """Mark lone first cells that an empty row parts from the end of an unbroken table."""
    wide, present = np.flatnonzero(filled.iloc[:, 1:].any(axis=1)), has_data.to_numpy()
    end = wide[-1] + 1 if len(wide) > 1 else len(present)
    is_parted = end < len(present) and not present[end] and present[wide[0] : end].all()
    return present & (np.arange(len(present)) > end) & is_parted


def _refuse_repeated_header(frame: pd.DataFrame) -> None:
    suspects = frame[frame.iloc[:, -1] == frame.columns[-1]]
    repeats = suspects.index[(suspects == frame.columns.tolist()).all(axis=1)]
    if len(repeats) and frame.shape[1] > 1:
        raise InputError(f"Row {repeats[0]} repeats the column names. Delete it.")


def _refuse_totals(frame: pd.DataFrame) -> None:
    last = frame.iloc[-1]
    if len(frame) < 3:
        return
    words = {
        name: cell for name, cell in last.items() if _TOTAL.fullmatch(cell) or _MEAN.fullmatch(cell)
    }
    lone = [cell for name, cell in words.items() if (frame[name] == cell).sum() == 1]
    is_total = any(map(_TOTAL.fullmatch, lone))
    if not is_total and 5 < len(frame) < 100_000:
        amounts = [name for name, cell in last.items() if _NUMBER.fullmatch(cell)]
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
