"""The body of a table, and whether a row belongs to it."""

from collections.abc import Sequence
from itertools import pairwise
from math import isclose

from mixmedoids.table.cells import MISSING_WORDS
from mixmedoids.table.pattern import WORDS, ColumnPattern, Fit, is_year, number_of

Row = Sequence[str]
MOST_COLUMNS = 100  # the first ones show the pattern
FULL_SHARE = 0.8
# How much a cell speaks for its row being a record, or against that; a label counts 1.
WEIGHTS = {
    Fit.SAME_SHAPE: 3, Fit.GAP: -1, Fit.LONG: -1, Fit.FAR: -3, Fit.OTHER_SHAPE: -4, Fit.ODD: -4,
}  # fmt: skip
FITTING = {Fit.SAME_SHAPE, Fit.SEEN, Fit.FAR, Fit.MISSING}


def text_of(row: Row) -> str:
    return ", ".join(cell.strip() for cell in row if cell.strip())


class Body:
    def __init__(self, rows: Sequence[Row], empty: Sequence[str]) -> None:
        """`empty` holds further marks of an empty cell."""
        missing = {*MISSING_WORDS, *(mark.strip().lower() for mark in empty)}
        self.width = min(MOST_COLUMNS, max(map(len, rows)))
        body = [cells for cells in map(self._cells, rows) if any(cells)]
        wide = [cells for cells in body if sum(map(bool, cells)) > 1]
        self.columns = []
        for index in range(self.width):
            is_full = sum(bool(cells[index]) for cells in wide) >= FULL_SHARE * (len(wide) - 1)
            self.columns.append(ColumnPattern([cells[index] for cells in body], missing, is_full))

    def _cells(self, row: Row) -> list[str]:
        cells = [cell.strip() for cell in row[: self.width]]
        return cells + [""] * (self.width - len(cells))

    def fits(self, row: Row) -> list[Fit]:
        return list(map(ColumnPattern.fit, self.columns, self._cells(row)))

    def _naming_numbers(self, row: Row) -> set[int]:
        """Return the columns whose number may be a name: a year, or one of even steps."""
        cells = self._cells(row)
        numbers = {i: x for i, cell in enumerate(cells) if (x := number_of(cell)) is not None}
        recur = all(self.columns[i].counts[cells[i]] > 1 for i in numbers)
        if _steps_evenly(list(numbers.values())) and not recur:
            return set(numbers)
        return {i for i, x in numbers.items() if is_year(x) and not self.columns[i].holds_years}

    def is_record(self, row: Row) -> bool:
        """Does more speak for the row being data than against it?"""
        names = self._naming_numbers(row)
        fits = [fit for index, fit in enumerate(self.fits(row)) if index not in names]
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
        cells, fits = self._cells(row), self.fits(row)
        years = {i for i in self._naming_numbers(row) if is_year(number_of(cells[i]) or 0.0)}
        if len(years) > 1 and (fits[0] == Fit.GAP or all(fits[i] == Fit.FAR for i in years)):
            fits = [Fit.ODD if index in years else fit for index, fit in enumerate(fits)]
        if FITTING.intersection(fits):
            return False
        odd = {cell for cell, fit in zip(cells, fits, strict=True) if fit == Fit.ODD}
        new = [cell for cell, fit in zip(cells, fits, strict=True) if fit in (Fit.UNSEEN, Fit.LONG)]
        # A survey's second row leaves the key blank; a note stands alone in the first column.
        lacks_key = (
            fits[0] == Fit.GAP and self.columns[0].shape != WORDS and sum(map(bool, cells)) > 1
        )
        is_alone = fits[0] == Fit.LONG or (fits[0] == Fit.UNSEEN and len(fits) > 2)
        is_sparse = is_alone and 2 * fits.count(Fit.GAP) >= len(fits)
        # New labels alone may be a rare record, unless one word stands in many columns.
        signs = len(odd) + is_parted + bool(new and (odd or lacks_key or is_sparse))
        if len(new) > 2 and len(set(new)) == 1:
            signs += 2
        # A record with a name may lack all else.
        is_named = fits[0] == Fit.NO_SIGN and bool(cells[0]) and not is_parted
        return signs > 0 and signs + (Fit.GAP in fits and not is_named) > 1

    def is_note(self, row: Row, is_parted: bool) -> bool:
        """Notes are foreign rows too, but do not fill the table's width as a rare record does."""
        cells = self._cells(row)
        is_short = 2 * sum(map(bool, cells)) <= len(cells) or cells[0].endswith(":")
        return (is_short or is_parted) and self.is_foreign(row, is_parted)


def _steps_evenly(numbers: list[float]) -> bool:
    steps = [after - before for before, after in pairwise(numbers)]
    if len(steps) < 2:
        return numbers in ([0, 1], [1, 2])
    return steps[0] > 0 and all(isclose(step, steps[0], rel_tol=1e-5) for step in steps)
