"""Where the table is in a sheet. Rows at its ends that are foreign to its pattern are no data."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.errors import InputError, quoted
from mixmedoids.table.body import MOST_COLUMNS, Body, Row, text_of
from mixmedoids.table.header import find_header, names_of

HEAD_ROWS = 200


class Hints(NamedTuple):
    header: int | None  # the row that the user named, from 1
    names: Sequence[str]  # the columns that a model expects
    empty: Sequence[str]  # further marks of an empty cell
    keep_rows: bool  # all rows under the header are data


class Header(NamedTuple):
    names: list[str]
    end: int  # the number of rows before the data
    skipped: list[str]


def header_of(rows: Sequence[Row], hints: Hints, first_number: int = 1) -> Header:
    """`first_number` is the number of rows[0] in the sheet."""
    filled = [{index for index, cell in enumerate(row) if cell.strip()} for row in rows]
    if not (content := [cells for cells in filled if cells]):
        raise InputError("The file is empty. Export the table again.")
    width = len(set().union(*content[len(content) // 2 :]))
    first = next((i for i, cells in enumerate(filled) if 2 * len(cells) > width), 0)
    # A header that is repeated now and then must not vouch for itself.
    others = [row for row in rows[first:] if row != rows[first]]
    is_rare = len(rows) - first - len(others) <= max(2, len(rows) // 5)
    body = Body([rows[first], *others] if is_rare else rows[first:], hints.empty)
    expected = set(hints.names)
    known = [len(expected.intersection(map(str.strip, row))) for row in rows]
    if hints.header is not None:
        if not 0 <= (position := hints.header - first_number) < len(rows):
            raise InputError("There is no such row among the first ones. Correct --header.")
        if not filled[position]:
            raise InputError(f"Row {hints.header} is empty, and so no header. Correct --header.")
    elif 2 * max(known) > len(expected) > 0:
        position = known.index(max(known))
    else:
        sparse = [i for i in range(first) if 2 * max(filled[i], default=-1) >= width - 1]
        sparse = [i for i in sparse if len(filled[i]) > 1 or width == 2]
        position = find_header(rows, sparse, first, body, first_number, hints.keep_rows)
    under = list(takewhile(body.is_foreign, [] if hints.keep_rows else rows[position + 1 : -1]))
    skipped = _skipped("above the header", rows[:position]) + _skipped("under the header", under)
    return Header(names_of(rows[position], under), position + 1 + len(under), skipped)


def data_rows(frame: pd.DataFrame, hints: Hints) -> tuple[pd.DataFrame, list[str]]:
    """Drop empty rows, nameless empty columns, repeats of the header and notes at the end.

    Rows keep their numbers, from 1. Also return what text was skipped.
    """
    frame.index = pd.RangeIndex(1, len(frame) + 1, name="row")
    filled = pd.DataFrame({name: cells.str.strip() != "" for name, cells in frame.items()})
    names = [name for name in frame if not name.startswith("Unnamed: ") or filled[name].any()]
    if not len(rows := np.flatnonzero(filled.any(axis=1))):
        raise InputError("The file has a header but no rows. Export the table again.")
    if hints.keep_rows:
        return frame[names].iloc[rows], []
    repeats = _repeats_of_header(frame[names])
    skipped = [f"{len(repeats)} repeat(s) of the header"] if len(repeats) else []
    breaks = np.flatnonzero(np.diff(rows) > 1) + 1 - len(repeats)
    rows = np.delete(rows, rows.searchsorted(repeats))
    ends = [part for part in (rows[:HEAD_ROWS], rows[HEAD_ROWS:][-HEAD_ROWS:]) if len(part)]
    sample = [row for part in ends for row in _cells_at(frame.iloc[:, :MOST_COLUMNS], part)]
    body = Body(sample, hints.empty)
    last = sample[: len(sample) // 2 : -1]  # from the end backwards
    parted = len(rows) - breaks[0] if len(breaks) else 0  # the rows after the first empty one
    if parted > len(last) or not all(body.is_note(row, True) for row in last[:parted]):
        parted = 0
    notes = list(takewhile(lambda row: body.is_note(row, False), last[parted:]))
    end = len(rows) - parted - len(notes)
    skipped += _skipped("below the table", _cells_at(frame, rows[end:]) if end < len(rows) else [])
    return frame[names] if end == len(frame) else frame[names].iloc[rows[:end]], skipped


def _cells_at(frame: pd.DataFrame, rows: np.ndarray) -> list[Row]:
    """Slice first: taking rows from a long table joins all its pieces."""
    return frame.iloc[rows[0] : rows[-1] + 1].iloc[rows - rows[0]].to_numpy().tolist()


def _repeats_of_header(frame: pd.DataFrame) -> np.ndarray:
    """In columns of ticks, a row with the columns' names is data."""
    suspects = np.flatnonzero(frame.iloc[:, -1] == frame.columns[-1])
    repeats = suspects[(frame.iloc[suspects] == frame.columns.tolist()).all(axis=1)]
    if len(repeats) and frame.shape[1] > 1:
        for name, cells in frame.items():
            if (cells == name).sum() == len(repeats) < (cells != "").sum():
                return repeats
    return repeats[:0]


def _skipped(where: str, rows: Sequence[Row]) -> list[str]:
    texts = [text for text in map(text_of, rows) if text]
    return [f"{len(texts)} row(s) {where}: {quoted(' / '.join(texts))}"] if texts else []
