"""The pattern of a table's body, and how well a row fits it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum, auto
from itertools import pairwise
from math import isclose

from mixmedoids.table.cells import MISSING_WORDS

Row = Sequence[str]
MOST_COLUMNS = 100  # the first ones show the pattern
LEAST_CELLS = 5  # fewer show no usual length or range
FULL_SHARE = 0.8
FAR_RANGES = 3
NUMBER, WORDS = "9", "a"
_NUMBER = re.compile(r"(?!\d\d?\.\d\d?\.)[-+−(]*[$€£]?[.,]?\d[\d.,'’\s]*(e[+-]?\d+)?[%)]?")
_DIGITS = re.compile(r"\d+([.,]\d+)?")
_PROSE = re.compile(r"[:?*{\[©]|^#|\w\.$")


class Fit(Enum):
    """How a cell compares with the other cells of its column."""

    SAME_SHAPE = auto()  # a number among numbers, a date among dates, "Site 7" among such codes
    SEEN = auto()  # a label that recurs
    NO_SIGN = auto()  # free text, or an empty cell
    GAP = auto()  # blank, in a column that seldom is
    UNSEEN = auto()  # a new label, where labels recur
    FAR = auto()  # a number far outside the others' range
    OTHER_SHAPE = auto()  # a date among numbers, or a number among words
    ODD = auto()  # words among numbers, or prose among labels


# How much a cell speaks for its row being a record, or against that; a label counts 1.
WEIGHTS = {Fit.SAME_SHAPE: 3, Fit.GAP: -1, Fit.FAR: -3, Fit.OTHER_SHAPE: -4, Fit.ODD: -4}


def shape_of(text: str) -> str:
    if _NUMBER.fullmatch(text):
        return NUMBER
    shape, digits = _DIGITS.subn("0", text)
    return shape if digits else WORDS


def number_of(text: str) -> float | None:
    try:
        return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
    except ValueError:
        return None


class ColumnPattern:
    """It is asked about its own cells, so one that occurs only once has not been seen."""

    def __init__(self, cells: list[str], missing: Collection[str], is_full: bool) -> None:
        self.missing, self.is_full = missing, is_full
        filled = [cell for cell in cells if cell not in missing]
        self.counts, self.shapes = Counter(filled), Counter(map(shape_of, filled))
        usual = [shape for shape, n in self.shapes.items() if n > 1 and 2 * n >= len(filled)]
        self.shape = next((shape for shape in usual if shape != WORDS), WORDS)
        self.numbers = sorted(value for value in map(number_of, filled) if value is not None)
        # A few cells that occur once may be titles and notes; more make it free text.
        recurring = sum(count > 1 for count in self.counts.values())
        self.is_closed = recurring > 0 and len(self.counts) - recurring <= min(4, len(filled) / 4)
        self.is_ticks = len(self.counts) == 1 and len(filled) < len(cells)
        self.lengths = sorted(map(len, filled))
        self.has_prose = 3 * sum(bool(_PROSE.search(cell)) for cell in filled) > len(filled)

    def fit(self, cell: str) -> Fit:
        if cell in self.missing:
            return Fit.GAP if not cell and self.is_full else Fit.NO_SIGN
        shape = shape_of(cell)
        if shape == self.shape != WORDS and (shape == NUMBER or self.counts[cell] < 2):
            return Fit.FAR if self._is_far(cell) else Fit.SAME_SHAPE
        if self.counts[cell] > 1:  # in a column of ticks, that may be the column's own name
            return Fit.NO_SIGN if self.is_ticks else Fit.SEEN
        if self.shape != WORDS:
            return Fit.OTHER_SHAPE if shape == NUMBER or cell[0].isdigit() else Fit.ODD
        if shape == NUMBER and self.shapes[NUMBER] == 1:
            return Fit.OTHER_SHAPE
        if self._is_prose(cell):
            return Fit.ODD
        return Fit.UNSEEN if self.is_closed else Fit.NO_SIGN

    def _is_far(self, cell: str) -> bool:
        if (value := number_of(cell)) is None or len(self.numbers) < LEAST_CELLS:
            return False
        low, high = self.numbers[1], self.numbers[-2]
        reach = FAR_RANGES * max(high - low, abs(low), abs(high))
        return not low - reach <= value <= high + reach

    def _is_prose(self, cell: str) -> bool:
        if len(self.lengths) < LEAST_CELLS:
            return False
        is_long = len(cell) > 2 * self.lengths[len(self.lengths) * 2 // 3] + 4
        return is_long or (bool(_PROSE.search(cell)) and not self.has_prose)


class Pattern:
    def __init__(self, rows: Sequence[Row], empty: Sequence[str]) -> None:
        """`empty` holds further marks of an empty cell."""
        missing = {*MISSING_WORDS, *(mark.strip().lower() for mark in empty)}
        self.width = min(MOST_COLUMNS, max(map(len, rows)))
        body = [self.cells(row) for row in rows]
        wide = [cells for cells in body if sum(map(bool, cells)) > 1]
        self.columns = []
        for index in range(self.width):
            is_full = sum(bool(cells[index]) for cells in wide) >= FULL_SHARE * (len(wide) - 1)
            self.columns.append(ColumnPattern([cells[index] for cells in body], missing, is_full))

    def cells(self, row: Row) -> list[str]:
        cells = [cell.strip().lower() for cell in row[: self.width]]
        return cells + [""] * (self.width - len(cells))

    def fits(self, row: Row) -> list[Fit]:
        return list(map(ColumnPattern.fit, self.columns, self.cells(row)))

    def is_record(self, row: Row) -> bool:
        """Does more speak for the row being data than against it? Years may be names."""
        numbers = [number_of(cell) for cell in self.cells(row)]
        is_run = _steps_evenly([value for value in numbers if value is not None])
        fits = []
        for fit, value, column in zip(self.fits(row), numbers, self.columns, strict=True):
            among_years = all(map(_is_year, column.numbers))
            if value is None or not (is_run or (_is_year(value) and not among_years)):
                fits.append(fit)
        # Labels may be named after their column, so all of them count no more than one number.
        labels = min(fits.count(Fit.SEEN) - fits.count(Fit.UNSEEN), WEIGHTS[Fit.SAME_SHAPE])
        total = labels + sum(WEIGHTS.get(fit, 0) for fit in fits)
        return total >= 0 and (Fit.SAME_SHAPE in fits or Fit.SEEN in fits)

    def is_foreign(self, row: Row, is_parted: bool = False) -> bool:
        """No cell fits its column, and two things speak against the row.

        One of them may be that an empty row parts it from the body.
        """
        if not "".join(row).strip("-=_ \t"):
            return True
        cells, fits = self.cells(row), self.fits(row)
        if not {Fit.SAME_SHAPE, Fit.SEEN, Fit.FAR}.isdisjoint(fits):
            return False
        odd = {cell for cell, fit in zip(cells, fits, strict=True) if fit == Fit.ODD}
        unseen = [cell for cell, fit in zip(cells, fits, strict=True) if fit == Fit.UNSEEN]
        signs = len(odd) + is_parted
        # New labels alone may be a rare record, unless they are one word in several columns.
        if unseen and (odd or 2 * fits.count(Fit.GAP) >= len(fits)):
            signs += 1
        if len(unseen) > 1 and len(set(unseen)) == 1:
            signs += 2
        return signs > 0 and signs + (Fit.GAP in fits) > 1


def _is_year(value: float) -> bool:
    return 1900 <= value <= 2100 and value.is_integer()


def _steps_evenly(numbers: list[float]) -> bool:
    steps = [after - before for before, after in pairwise(numbers)]
    if len(steps) == 1:
        return numbers in ([0, 1], [1, 2])
    return (
        bool(steps)
        and steps[0] > 0
        and all(isclose(step, steps[0], rel_tol=1e-5) for step in steps)
    )
