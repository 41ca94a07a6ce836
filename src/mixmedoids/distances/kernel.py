"""The one loop that computes every GDF.

Columns are added in a fixed order, so a distance does not depend on vector width, thread count
or the other rows, and d(a, b) equals d(b, a) to the last bit.
"""

from typing import NamedTuple

import numpy as np

from mixmedoids.compiled import kernel

MANHATTAN, SQUARED, EUCLIDEAN, CANBERRA = range(4)  # the order of gdf.NUMERIC_PARTS
CACHED_CELLS = 65_536  # how many cells of the table stay in cache while all rows pass over them


class Terms(NamedTuple):
    """What each column adds. A `missing` entry is the term of a pair with an empty cell."""

    part: int
    omega: float
    square_discrete: bool
    numeric_weight: np.ndarray
    numeric_missing: np.ndarray
    discrete_weight: np.ndarray  # the term of a mismatch, or of a level unseen in the fit
    discrete_missing: np.ndarray
    lookup_levels: np.ndarray  # 0 for a column whose mismatches all cost the same
    lookup: np.ndarray  # the other columns' level x level tables, flat, one after another


class Points(NamedTuple):
    """Rows, held column by column. Code -1 is an empty cell and -2 an unseen level."""

    numeric: np.ndarray
    codes: np.ndarray
    fingerprints: np.ndarray  # equal for identical rows with empty cells; 0 for complete rows

    @property
    def size(self) -> int:
        return len(self.fingerprints)

    def take(self, rows: np.ndarray) -> "Points":
        return Points(*(array.take(rows, axis=-1) for array in self))


@kernel
def fill_distances(
    out: np.ndarray, left: Points, right: Points, terms: Terms, box: tuple[int, int, int, int]
) -> None:
    """Write the distances of rows box[0]:box[1] of `left` to rows box[2]:box[3] of `right`."""
    top, bottom, begin, end = box
    part, omega, square_discrete = terms.part, terms.omega, terms.square_discrete
    lookup_levels, lookup = terms.lookup_levels, terms.lookup
    numeric_weight, numeric_missing = terms.numeric_weight, terms.numeric_missing
    discrete_weight, discrete_missing = terms.discrete_weight, terms.discrete_missing
    (left_values, left_codes, left_prints), (values, codes, prints) = left, right
    slots = lookup_levels.sum()
    tile = max(256, CACHED_CELLS // (len(values) + len(codes) + slots + 1))
    tile = max(1, min(tile, end - begin))
    spread, is_spread = np.empty((slots, tile)), np.empty(slots, np.bool_)
    for start in range(begin, end, tile):
        # Unsigned indices need no check for a minus sign, which would stop vectorisation.
        first, width = np.uint64(start), np.uint64(min(tile, end - start))
        last = first + width
        is_spread[:] = False
        for row in range(np.uint64(top), np.uint64(bottom)):
            for i in range(first, last):
                out[row, i] = 0.0
            for stage in range(2):
                # The block that takes a root or a square of its own goes first.
                if (stage == 0) != square_discrete:
                    for column in range(len(values)):
                        value = left_values[column, row]
                        weight, missing = numeric_weight[column], numeric_missing[column]
                        if part == MANHATTAN:
                            for i in range(first, last):
                                term = weight * abs(values[column, i] - value)
                                out[row, i] += term if term == term else missing
                        elif part == CANBERRA:
                            for i in range(first, last):
                                term = weight * _canberra(values[column, i], value)
                                out[row, i] += term if term == term else missing
                        else:
                            for i in range(first, last):
                                gap = values[column, i] - value
                                out[row, i] += weight * (gap * gap) if gap == gap else missing
                    if part == EUCLIDEAN:
                        for i in range(first, last):
                            out[row, i] = np.sqrt(out[row, i])
                    continue
                slot, offset = 0, 0
                for column in range(len(codes)):
                    code, levels = left_codes[column, row], lookup_levels[column]
                    weight, missing = discrete_weight[column], discrete_missing[column]
                    if code == -1:
                        for i in range(first, last):
                            out[row, i] += missing
                    elif levels == 0 or code == -2:
                        for i in range(first, last):
                            term = missing if codes[column, i] == -1 else weight
                            out[row, i] += 0.0 if codes[column, i] == code else term
                    else:
                        # A level's terms are looked up once; later rows add them as a vector.
                        level = np.uint64(slot + code)
                        if not is_spread[level]:
                            is_spread[level] = True
                            for i in range(width):
                                other = codes[column, first + i]
                                spread[level, i] = missing if other == -1 else weight
                                if other >= 0:
                                    spread[level, i] = lookup[offset + code * levels + other]
                        for i in range(width):
                            out[row, first + i] += spread[level, i]
                    slot, offset = slot + levels, offset + levels * levels
                if square_discrete:
                    for i in range(first, last):
                        out[row, i] *= out[row, i]
            if omega == 0.5:
                for i in range(first, last):
                    out[row, i] = np.sqrt(out[row, i])
            elif omega != 1.0:
                for i in range(first, last):
                    out[row, i] **= omega
            if left_prints[row] != 0:
                for i in range(first, last):
                    out[row, i] = 0.0 if prints[i] == left_prints[row] else out[row, i]


@kernel
def _canberra(a: float, b: float) -> float:
    size = abs(a) + abs(b)
    return abs(a - b) / (1.0 if size == 0.0 else size)


@kernel
def mirror(out: np.ndarray, top: int, bottom: int) -> None:
    """Copy what lies left of rows top:bottom to its place above the diagonal."""
    for column in range(np.uint64(top)):
        for row in range(np.uint64(top), np.uint64(bottom)):
            out[column, row] = out[row, column]
