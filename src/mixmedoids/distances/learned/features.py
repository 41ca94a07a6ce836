"""Rows as the numbers in which a mixture's log density is linear."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mixmedoids.compiled import kernel
from mixmedoids.distances.learned.exact import CELL_GRID

MOST_LEVELS = 64  # a column's rarer levels count as empty cells
LARGEST_CELL = 8.0  # in standard deviations


class Levels(NamedTuple):
    """The levels that the mixture knows, of all label columns in a row."""

    codes: np.ndarray
    bounds: np.ndarray  # column j has codes[bounds[j]:bounds[j + 1]]


def common_levels(codes: np.ndarray) -> Levels:
    kept = []
    for column in codes:
        counts = np.bincount(column[column >= 0])
        commonest = (-counts).argsort(kind="stable")[: min(MOST_LEVELS, np.count_nonzero(counts))]
        kept.append(np.sort(commonest))
    bounds = np.cumsum([0, *map(len, kept)])
    return Levels(np.concatenate([np.zeros(0, np.int64), *kept]), bounds)


@dataclass(frozen=True)
class Features:
    """`values` has a column for each row of the table.

    Its own rows are: ones, the numbers (0 if empty), an indicator for each level, the numbers'
    squares and, if any number is empty, an indicator of that for each numeric column.
    """

    values: np.ndarray
    numeric: int
    bounds: np.ndarray  # as in Levels

    @classmethod
    def of(cls, tamed: np.ndarray, codes: np.ndarray, levels: Levels) -> "Features":
        has_gaps = bool(np.isnan(tamed).any())
        count = 1 + len(tamed) * (3 if has_gaps else 2) + len(levels.codes)
        values = np.empty((count, tamed.shape[1]))
        tamed, codes = np.ascontiguousarray(tamed), np.ascontiguousarray(codes)
        _fill(values, tamed, codes, levels.codes, levels.bounds, CELL_GRID)
        return cls(values, len(tamed), levels.bounds)

    def __len__(self) -> int:
        return self.values.shape[1]

    def first(self, rows: int) -> "Features":
        if rows >= len(self):
            return self
        return replace(self, values=np.ascontiguousarray(self.values[:, :rows]))

    @property
    def numbers(self) -> np.ndarray:
        return self.values[1 : 1 + self.numeric]

    @property
    def linear(self) -> np.ndarray:
        """The numbers and the levels' indicators."""
        return self.values[1 : 1 + self.numeric + self.bounds[-1]]

    @property
    def indicators(self) -> np.ndarray:
        return self.linear[self.numeric :]

    @cached_property
    def owners(self) -> np.ndarray:
        """The column that each of `linear` belongs to."""
        widths = np.concatenate([np.ones(self.numeric, int), np.diff(self.bounds)])
        return np.arange(len(widths)).repeat(widths)

    @cached_property
    def is_filled(self) -> np.ndarray:
        gaps = self.values[1 + 2 * self.numeric + self.bounds[-1] :]
        return gaps == 0 if len(gaps) else np.ones(self.numbers.shape, bool)

    def with_numbers(self, numbers: np.ndarray) -> "Features":
        values, squares = self.values.copy(), 1 + len(self.linear)
        values[1 : 1 + self.numeric] = numbers
        values[squares : squares + self.numeric] = numbers * numbers
        return replace(self, values=values)


@kernel
def _fill(
    out: np.ndarray,
    tamed: np.ndarray,
    codes: np.ndarray,
    levels: np.ndarray,
    bounds: np.ndarray,
    grid: float,
) -> None:
    count, rows = tamed.shape
    squares = 1 + count + len(levels)
    out[0] = 1.0
    for column in range(count):
        cells, number, square = tamed[column], out[1 + column], out[squares + column]
        for i in range(rows):
            rounded = np.rint(min(max(cells[i], -LARGEST_CELL), LARGEST_CELL) * grid) / grid
            number[i] = rounded if cells[i] == cells[i] else 0.0
            square[i] = number[i] * number[i]
        if len(out) > squares + count:
            for i in range(rows):
                out[squares + count + column, i] = cells[i] != cells[i]
    for column in range(len(codes)):
        for level in range(bounds[column], bounds[column + 1]):
            indicator, labels, code = out[1 + count + level], codes[column], levels[level]
            for i in range(rows):
                indicator[i] = labels[i] == code
