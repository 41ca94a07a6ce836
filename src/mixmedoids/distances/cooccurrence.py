"""Co-occurrence: two levels are as far apart as the other columns tell them apart."""

import numpy as np

from mixmedoids.compiled import kernel
from mixmedoids.errors import InputError, quoted
from mixmedoids.table.columns import Column

MOST_LEVELS = 1000  # the work grows with the cube of this


def level_distances(codes: np.ndarray, columns: list[Column]) -> list[np.ndarray]:
    """Return each column's level x level table.

    An entry is the total-variation distance between the two levels' distributions in another
    column of the block, averaged over those columns.
    """
    for column in columns:
        if len(column.levels) > MOST_LEVELS:
            raise InputError(
                f"Column {quoted(column.name)} has {len(column.levels):,} levels; co-occurrence "
                f'takes up to {MOST_LEVELS:,}. Merge levels, leave it out, or use "gower".'
            )
    sizes = np.array([len(column.levels) for column in columns])
    ends = (sizes * sizes).cumsum()
    flat = _level_distances(np.ascontiguousarray(codes), sizes, ends - sizes * sizes)
    return [
        flat[end - size * size : end].reshape(size, size)
        for size, end in zip(sizes.tolist(), ends.tolist(), strict=True)
    ]


@kernel
def _level_distances(codes: np.ndarray, sizes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    flat = np.zeros(offsets[-1] + sizes[-1] * sizes[-1])
    share = 1.0 / (len(sizes) - 1)
    for a in range(len(sizes)):
        for b in range(a):
            counts = np.zeros((sizes[a], sizes[b]))
            for row in range(codes.shape[1]):
                if codes[a, row] >= 0 and codes[b, row] >= 0:
                    counts[codes[a, row], codes[b, row]] += 1.0
            _add_variation(flat[offsets[a] :], counts, False, share)
            _add_variation(flat[offsets[b] :], counts, True, share)
    return flat


@kernel
def _add_variation(table: np.ndarray, counts: np.ndarray, transposed: bool, share: float) -> None:
    """A level that never meets a filled cell of the other column counts as fully different."""
    levels, others = (counts.shape[1], counts.shape[0]) if transposed else counts.shape
    given, sizes = np.empty((others, levels)), np.zeros(levels)
    for other in range(others):
        for level in range(levels):
            given[other, level] = counts[other, level] if transposed else counts[level, other]
            sizes[level] += given[other, level]
    for other in range(others):
        for level in range(levels):
            given[other, level] /= max(sizes[level], 1.0)
    gaps = np.empty(levels)
    for u in range(levels):
        gaps[:] = 0.0
        for other in range(others):
            for v in range(u):
                gaps[v] += abs(given[other, u] - given[other, v])
        for v in range(u):
            unknown = sizes[u] == 0.0 or sizes[v] == 0.0
            table[u * levels + v] += share * (1.0 if unknown else 0.5 * gaps[v])
            table[v * levels + u] = table[u * levels + v]
