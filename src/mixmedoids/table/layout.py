"""Where the table is in a sheet: its separator, its header, and what is no data."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd

from mixmedoids.errors import InputError, quoted

SEPARATORS = ("\t", ";", "|", ",")
HEAD_ROWS = 200
_NUMBER = re.compile(r"\s*[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?\s*")
_TOTAL = re.compile(r"(?i)\s*((grand |sub)?totals?|sum|summe|gesamt|average|mean)\W*")


def head_rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    return list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), HEAD_ROWS))


def find_separator(lines: Sequence[str]) -> str:
    """Return the separator that splits the most lines into the same number of fields."""
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?\s*', lines[0])):
        return stated[1]

    def evenness(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in head_rows(lines, separator) if "".join(row).strip())
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        return (count, separator != ",") if width > 1 else (0, separator == ",")

    return max(SEPARATORS, key=evenness)


def find_header(rows: Sequence[Sequence[str]]) -> int:
    """Return the index of the row of column names, below any title and export details."""
    filled = [{i for i, cell in enumerate(row) if cell.strip()} for row in rows]
    content = [index for index, cells in enumerate(filled) if cells]
    if not content:
        raise InputError("The file is empty. Export the table again.")
    used = set().union(*(filled[index] for index in content[len(content) // 2 :]))
    wide = [index for index in content if len(filled[index]) * 2 > len(used)] or content
    for index in wide[:12]:
        if filled[index] >= used - {0} and (index == wide[0] or not _numbers(rows[index])):
            below_blank = index > 0 and not filled[index - 1]
            if index == wide[0] or below_blank or any(map(_numbers, rows[index + 1 :])):
                return index
    first = content[0]
    unnamed_first = len(used) == 2 and filled[first] == {1}
    return first if unnamed_first else wide[0]


def _numbers(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if _NUMBER.fullmatch(cell)]


def column_names(header: Sequence[str]) -> list[str]:
    names = [name.strip() or f"Unnamed: {index}" for index, name in enumerate(header)]
    numbers = _numbers(names)
    counting = all(number.isdecimal() for number in numbers) and len(set(numbers)) == len(numbers)
    steps = set(np.diff([int(number) for number in numbers])) if counting else set()
    if len(numbers) * 2 >= len(names) and not (counting and len(steps) == 1 and len(numbers) > 1):
        raise InputError(
            f"The first row ({quoted(', '.join(names))}) holds values, not column names. "
            "Add a header row."
        )
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise InputError(f"Two columns are named {quoted(repeated[0])}. Rename one.")
    return names


def data_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """Drop empty rows and nameless empty columns. Rows keep their numbers, from 1."""
    frame.index = pd.RangeIndex(1, len(frame) + 1, name="row")
    filled = pd.DataFrame({name: cells.str.strip() != "" for name, cells in frame.items()})
    names = [name for name in frame if not name.startswith("Unnamed: ") or filled[name].any()]
    has_data = filled.any(axis=1)
    frame = frame[names] if has_data.all() else frame.loc[has_data, names]
    if frame.empty:
        raise InputError("The file has a header but no rows. Export the table again.")
    _refuse_repeated_header(frame)
    _refuse_totals(frame)
    return frame


def _refuse_repeated_header(frame: pd.DataFrame) -> None:
    suspects = frame[frame.iloc[:, -1] == frame.columns[-1]]
    repeats = suspects.index[(suspects == frame.columns.tolist()).all(axis=1)]
    if len(repeats) and frame.shape[1] > 1:
        raise InputError(f"Row {repeats[0]} repeats the column names. Delete it.")


def _refuse_totals(frame: pd.DataFrame) -> None:
    last, is_total = frame.iloc[-1], False
    for name, cell in last.items():
        is_total |= bool(_TOTAL.fullmatch(cell)) and (frame[name] == cell).sum() == 1
    if not is_total and 5 < len(frame) < 100_000:
        amounts = [name for name, cell in last.items() if _NUMBER.fullmatch(cell)]
        is_total = bool(amounts) and all(_ends_in_sum(frame[name]) for name in amounts)
    if is_total:
        raise InputError(
            f"The last row, row {frame.index[-1]}, holds totals "
            f"({quoted(', '.join(last))}) and would form a cluster of its own. Delete it."
        )


def _ends_in_sum(cells: pd.Series) -> bool:
    values = pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
    others = values.iloc[:-1]
    return bool((others.abs() > 0).sum() > 4 and np.isclose(others.sum(), values.iloc[-1]))
