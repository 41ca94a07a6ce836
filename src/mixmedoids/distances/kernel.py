"""The one loop that computes every GDF.

Columns are added in a fixed order, so a distance does not depend on vector width, thread count
or the other rows, and d(a, b) equals d(b, a) to the last bit.
"""

from typing import NamedTuple

import numpy as np

from mixmedoids.compiled import kernel

MANHATTAN, SQUARED, EUCLIDEAN, CANBERRA = range(4)  # the order of gdf.NUMERIC_PARTS
MISSING = -1  # as in table.columns
CACHED_CELLS = 65_536  # how many cells of the table stay in cache while all rows pass over them
SPREAD_LEVELS = 24
Triple = tuple[float, float, float]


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


class _Tile(NamedTuple):
    """The rows first:last of the right side, and what is worked out once for them.

    Unsigned indices need no check for a minus sign, which would stop vectorisation.
    """

    first: np.uint64
    last: np.uint64
    numeric_gaps: bool
    discrete_gaps: np.ndarray  # by column
    mismatches: np.ndarray  # by row; all 0 between uses
    spread: np.ndarray  # by level of the look-up columns: its term to each row
    is_spread: np.ndarray


@kernel
def fill_distances(
    out: np.ndarray, left: Points, right: Points, terms: Terms, box: tuple[int, int, int, int]
) -> None:
    """Write the distances of rows box[0]:box[1] of `left` to rows box[2]:box[3] of `right`."""
    top, bottom, begin, end = box
    has_lookups, slots, prints = terms.lookup_levels.sum() > 0, 0, right.fingerprints
    for levels in terms.lookup_levels:
        slots += levels * (levels <= SPREAD_LEVELS)
    counted, ends_run = _runs(terms.discrete_weight, terms.lookup_levels)
    width = max(256, CACHED_CELLS // (len(right.numeric) + len(right.codes) // 2 + slots + 1))
    for start in range(begin, end, width):
        tile = _tile(right, start, min(end, start + width), slots)
        first, last = tile.first, tile.last
        for row in range(top, bottom):
            total = out[row]
            for i in range(first, last):
                total[i] = 0.0
            # The block that takes a root or a square of its own goes first.
            if not terms.square_discrete:
                _add_numeric(total, left, row, right.numeric, terms, tile)
            _add_mismatches(total, left.codes, row, right.codes, terms, tile, counted, ends_run)
            if has_lookups:
                _add_lookups(total, left.codes, row, right.codes, terms, tile)
            if terms.square_discrete:
                for i in range(first, last):
                    total[i] *= total[i]
                _add_numeric(total, left, row, right.numeric, terms, tile)
            if terms.omega == 0.5:
                for i in range(first, last):
                    total[i] = np.sqrt(total[i])
            elif terms.omega != 1.0:
                for i in range(first, last):
                    total[i] **= terms.omega
            own = left.fingerprints[row]
            if own != 0:
                for i in range(first, last):
                    total[i] = 0.0 if prints[i] == own else total[i]


@kernel
def _tile(right: Points, begin: int, end: int, slots: int) -> _Tile:
    first, last, (values, codes, _) = np.uint64(begin), np.uint64(end), right
    numeric_gaps, discrete_gaps = 0, np.empty(len(codes), np.bool_)
    for column in range(len(values)):
        for i in range(first, last):
            numeric_gaps += values[column, i] != values[column, i]
    for column in range(len(codes)):
        gaps = 0
        for i in range(first, last):
            gaps += codes[column, i] == MISSING
        discrete_gaps[column] = gaps > 0
    mismatches, spread = np.zeros(end - begin, np.uint8), np.empty((slots, end - begin))
    is_spread = np.zeros(slots, np.bool_)
    return _Tile(first, last, numeric_gaps > 0, discrete_gaps, mismatches, spread, is_spread)


@kernel
def _add_numeric(
    total: np.ndarray, left: Points, row: int, values: np.ndarray, terms: Terms, tile: _Tile
) -> None:
    """Add three columns to a pass; one that is repeated to fill up weighs nothing."""
    first, last, weight, missing = (
        tile.first,
        tile.last,
        terms.numeric_weight,
        terms.numeric_missing,
    )
    complete = not tile.numeric_gaps and left.fingerprints[row] == 0
    for a in range(0, len(values), 3):
        b, c = min(a + 1, len(values) - 1), min(a + 2, len(values) - 1)
        x, y, z = left.numeric[a, row], left.numeric[b, row], left.numeric[c, row]
        weights = weight[a], weight[b] * (b > a), weight[c] * (c > b)
        if_empty = missing[a], missing[b] * (b > a), missing[c] * (c > b)
        if terms.part == MANHATTAN:
            for i in range(first, last):
                gaps = abs(values[a, i] - x), abs(values[b, i] - y), abs(values[c, i] - z)
                total[i] += _weighed(gaps, weights, if_empty, complete)
        elif terms.part == CANBERRA:
            for i in range(first, last):
                u, v, w = values[a, i], values[b, i], values[c, i]
                gaps = _canberra(u, x), _canberra(v, y), _canberra(w, z)
                total[i] += _weighed(gaps, weights, if_empty, complete)
        else:
            for i in range(first, last):
                u, v, w = values[a, i] - x, values[b, i] - y, values[c, i] - z
                total[i] += _weighed((u * u, v * v, w * w), weights, if_empty, complete)
    if terms.part == EUCLIDEAN:
        for i in range(first, last):
            total[i] = np.sqrt(total[i])


@kernel
def _add_mismatches(
    total: np.ndarray,
    left_codes: np.ndarray,
    row: int,
    codes: np.ndarray,
    terms: Terms,
    tile: _Tile,
    counted: np.ndarray,
    ends_run: np.ndarray,
) -> None:
    first, last, mismatches = tile.first, tile.last, tile.mismatches
    for turn in range(len(counted)):
        column = counted[turn]
        code, weight = left_codes[column, row], terms.discrete_weight[column]
        if code != MISSING:
            for i in range(last - first):
                other = codes[column, first + i]
                mismatches[i] += (other != code) & (other != MISSING)
        if code == MISSING or tile.discrete_gaps[column]:
            missing = terms.discrete_missing[column]
            for i in range(first, last):
                total[i] += missing if (code == MISSING) | (codes[column, i] == MISSING) else 0.0
        if ends_run[turn]:
            for i in range(last - first):
                total[first + i] += weight * np.int32(mismatches[i])
                mismatches[i] = 0


@kernel
def _add_lookups(
    total: np.ndarray,
    left_codes: np.ndarray,
    row: int,
    codes: np.ndarray,
    terms: Terms,
    tile: _Tile,
) -> None:
    """With few levels, each one's terms are looked up once; later rows add them as a vector."""
    first, last, spread, slot, offset = tile.first, tile.last, tile.spread, 0, 0
    for column in range(len(codes)):
        code, levels = left_codes[column, row], terms.lookup_levels[column]
        weight, missing = terms.discrete_weight[column], terms.discrete_missing[column]
        if levels and code < 0:
            for i in range(first, last):
                total[i] += missing if (code == MISSING) | (codes[column, i] == MISSING) else weight
        elif levels > SPREAD_LEVELS:
            own = terms.lookup[offset + code * levels :]
            for i in range(first, last):
                other = codes[column, i]
                term = missing if other == MISSING else weight
                total[i] += own[np.uint32(other)] if other >= 0 else term
        elif levels:
            level = np.uint64(slot + code)
            if not tile.is_spread[level]:
                tile.is_spread[level] = True
                for i in range(last - first):
                    other = codes[column, first + i]
                    spread[level, i] = missing if other == MISSING else weight
                    if other >= 0:
                        spread[level, i] = terms.lookup[offset + code * levels + other]
            for i in range(last - first):
                total[first + i] += spread[level, i]
        slot, offset = slot + levels * (levels <= SPREAD_LEVELS), offset + levels * levels


@kernel
def _runs(weights: np.ndarray, lookup_levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Order the columns without a look-up by weight, and mark the last of each run.

    The mismatches of a run are counted in bytes, and weighed once.
    """
    order, ends_run = np.empty(len(weights), np.int64), np.zeros(len(weights), np.bool_)
    waiting, count = lookup_levels == 0, 0
    for leader in range(len(weights)):
        begin = count
        for column in range(leader, len(weights) if waiting[leader] else 0):
            if waiting[column] and weights[column] == weights[leader] and count - begin < 255:
                order[count], waiting[column] = column, False
                count += 1
        if count > begin:
            ends_run[count - 1] = True
    return order[:count], ends_run


@kernel
def _weighed(gaps: Triple, weights: Triple, missing: Triple, complete: bool) -> float:
    if complete:
        return weights[0] * gaps[0] + weights[1] * gaps[1] + weights[2] * gaps[2]
    a = weights[0] * gaps[0] if gaps[0] == gaps[0] else missing[0]
    b = weights[1] * gaps[1] if gaps[1] == gaps[1] else missing[1]
    c = weights[2] * gaps[2] if gaps[2] == gaps[2] else missing[2]
    return a + b + c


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
