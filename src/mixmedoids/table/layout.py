"""Where the table is in a sheet. Rows at its ends that are foreign to its pattern are no data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.errors import InputError, quoted
from mixmedoids.table.body import MOST_COLUMNS, Body, Row
from mixmedoids.table.pattern import Fit

HEAD_ROWS = 200
_UNIT = re.compile(r"[(\[].*[)\]]|\W+|[kcm]?[gml]|sec|min|hours|days|years|eur|usd")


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
    elif 2 * max(known) > len(expected) > 0:
        position = known.index(max(known))
    else:
        sparse = [i for i in range(first) if 2 * max(filled[i], default=-1) >= width - 1]
        sparse = [i for i in sparse if len(filled[i]) > 1 or width == 2]
        position = _find_header(rows, sparse, first, body, first_number)
    under = list(takewhile(body.is_foreign, [] if hints.keep_rows else rows[position + 1 : -1]))
    skipped = _skipped("above the header", rows[:position]) + _skipped("under the header", under)
    return Header(_names(rows[position], under), position + 1 + len(under), skipped)


def _find_header(
    rows: Sequence[Row], sparse: list[int], first: int, body: Body, first_number: int
) -> int:
    """Return the row above the first record that serves best as names."""
    later = range(first + 1, len(rows))
    start = next((i for i in later if body.is_record(rows[i])), first + 1)
    found = sparse if body.is_record(rows[first]) else [*sparse, first]
    found += [i for i in later if i < start and body.is_foreign(rows[i], not _text(rows[i - 1]))]
    if not (found := [i for i in found if _text(rows[i])]):
        raise InputError(
            f"The first row ({quoted(_text(rows[first]))}) holds values, not column names. Add a "
            f"header row, or pass --header {first + first_number} if these are the names."
        )
    merits = {i: (_merit(rows[i]), i > 0 and not _text(rows[i - 1])) for i in found}
    best, *rivals = (i for i in found if merits[i] == max(merits.values()))
    if best + 1 < len(rows) and best + 1 not in found:
        fits = body.fits(rows[best + 1])
        if len(fits) > 1 and set(fits) <= {Fit.UNSEEN, Fit.LONG}:  # names, or else a rare record
            rivals.append(best + 1)
    if rivals := [i for i in rivals if rows[i] != rows[best]]:
        one, other = (
            f"row {i + first_number} ({quoted(_text(rows[i]))})" for i in (best, rivals[0])
        )
        raise InputError(
            f"The header may be {one} or {other}. "
            "Pass --header with the later one's number, "
            "unless that row is data."
        )
    return best


def _merit(row: Row) -> float:
    """Count the different names: a single word more than a phrase, and a unit or number less."""
    cells = [cell.strip().lower() for cell in row[:MOST_COLUMNS]]
    names = set(cells) - {""}
    repeated = [name for name in names if cells.count(name) > 1]
    if repeated and ("" in cells or all(map(str.isdigit, repeated))):
        return 0.0  # a second row, such as ",Response,Response" or "Town,2023,2024,2023,2024"
    plain = {name for name in names if name[0].isalpha() and not _UNIT.fullmatch(name)}
    merit = (len(names) + len(plain) + sum(" " not in name for name in plain)) / 2
    return merit if cells[0] else merit / 2  # second rows leave the first column blank


def _names(header: Row, under: Sequence[Row]) -> list[str]:
    """A gap takes its name from the row below, as in a survey's grid of questions."""
    names, below = [name.strip() for name in header], dict(enumerate(under[0] if under else ()))
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"Two columns are named {quoted(repeated[0])}. Rename one.")
    for index in (index for index, name in enumerate(names) if not name):
        other = below.get(index, "").strip()
        names[index] = f"Unnamed: {index}" if other in names or _UNIT.fullmatch(other) else other
    return names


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


def _text(row: Row) -> str:
    return ", ".join(cell.strip() for cell in row if cell.strip())


def _skipped(where: str, rows: Sequence[Row]) -> list[str]:
    texts = [text for text in map(_text, rows) if text]
    return [f"{len(texts)} row(s) {where}: {quoted(' / '.join(texts))}"] if texts else []
