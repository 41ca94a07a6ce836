"""Tell rows apart, and order them, by their cells alone."""

import numpy as np

from mixmedoids.compiled import kernel
from mixmedoids.distances.kernel import Points, Terms
from mixmedoids.table.columns import has_empty_cell


def marked_points(numeric: np.ndarray, codes: np.ndarray, terms: Terms) -> Points:
    """Mark rows with empty cells, so that identical ones stay at distance 0."""
    gaps = has_empty_cell(numeric, codes)
    fingerprints = np.zeros(len(gaps), np.uint64)
    if gaps.any():
        hashes = row_hashes(numeric[terms.numeric_weight > 0], codes[terms.discrete_weight > 0])
        fingerprints[gaps] = hashes[gaps] | np.uint64(1)
    return Points(numeric, codes, fingerprints)


def distinct_rows(numeric: np.ndarray, codes: np.ndarray, enough: int) -> int:
    """Count the different rows, or return `enough` if there are more."""
    for rows in (slice(20 * enough), slice(None)):
        cells = (np.ascontiguousarray(block[:, rows]) for block in (numeric, codes))
        if (count := len(np.unique(row_hashes(*cells)))) >= enough:
            break
    return min(count, enough)


def content_order(numeric: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Return an order of the rows that does not depend on the one they came in.

    Rows are sorted by a blend of their cells, which a change of units leaves as it is, and then by
    a hash. Every numeric column must vary.
    """
    low, high = np.fmin.reduce(numeric, axis=1), np.fmax.reduce(numeric, axis=1)
    keys = _blends(numeric, codes, low, high - low) << np.uint64(32)
    return (keys | row_hashes(numeric, codes) >> np.uint64(32)).argsort(kind="stable")


@kernel
def row_hashes(numeric: np.ndarray, codes: np.ndarray) -> np.ndarray:
    rows = numeric.shape[1]
    hashes, tidy = np.zeros(rows, np.uint64), np.empty(rows)
    bits = tidy.view(np.uint64)
    for column in range(len(numeric) + len(codes)):
        if column < len(numeric):
            for i in range(rows):
                value = numeric[column, i]
                tidy[i] = value + 0.0 if value == value else np.inf  # one zero, and one NaN
        else:
            for i in range(rows):
                tidy[i] = codes[column - len(numeric), i]
        for i in range(rows):
            mixed = (hashes[i] ^ bits[i]) + np.uint64(0x9E3779B97F4A7C15)
            mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            hashes[i] = mixed ^ (mixed >> np.uint64(31))
    return hashes


@kernel
def _blends(
    numeric: np.ndarray, codes: np.ndarray, low: np.ndarray, width: np.ndarray
) -> np.ndarray:
    """Return the first 32 binary places of a sum of the cells with irrational weights."""
    rows = numeric.shape[1]
    sums, blends = np.zeros(rows), np.empty(rows, np.uint64)
    for column in range(len(numeric)):
        weight = np.sqrt(column + np.pi)
        for i in range(rows):
            share = (numeric[column, i] - low[column]) / width[column]
            sums[i] += weight * (share if share == share else -0.5)
    for column in range(len(codes)):
        weight = np.sqrt(column + np.e)
        for i in range(rows):
            sums[i] += weight * codes[column, i]
    for i in range(rows):
        shifted = sums[i] + np.pi
        blends[i] = np.uint64((shifted - np.floor(shifted)) * 2.0**32)
    return blends
