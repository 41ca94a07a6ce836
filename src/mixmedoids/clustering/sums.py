"""Sums of matrix rows: the inner loop of PAM, of the starts and of the silhouette.

The loop runs along rows and adds into one entry per column, so it vectorises without reordering
a sum, and threads that split the columns get the same bits as one thread.
"""

from functools import partial

import numpy as np

from mixmedoids.compiled import kernel
from mixmedoids.machine import in_slices


def add_bands(sums: np.ndarray, dist: np.ndarray, where: np.ndarray, band: np.ndarray) -> None:
    """Add min(dist[row], high) - min(dist[row], low) to sums[target], for each entry.

    `where` holds (target, row) pairs and `band` their (low, high).
    """
    width = dist.shape[1]
    in_slices(partial(_add_bands, sums, dist, where, band), width, len(where) * width)


def group_sums(dist: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """Return the sum of the rows in each of `count` groups."""
    sums = np.zeros((count, dist.shape[1]))
    add_bands(sums, dist, *_whole_rows(groups))
    return sums


def column_sums(dist: np.ndarray) -> np.ndarray:
    return group_sums(dist, np.zeros(len(dist), np.int64), 1)[0]


def squared_deviations(dist: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return each column's sum of squared deviations from its centre."""
    sums = np.zeros(len(centres))
    in_slices(partial(_add_squares, sums, dist, centres), len(sums), dist.size)
    return sums


def weighted_sums(dist: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the sum of the rows, each times its weight."""
    sums = np.zeros(dist.shape[1])
    in_slices(partial(_add_weighted, sums, dist, weights), len(sums), dist.size)
    return sums


@kernel
def _whole_rows(groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    where, band = np.empty((len(groups), 2), np.int64), np.empty((len(groups), 2))
    for row in range(len(groups)):
        where[row, 0], where[row, 1] = groups[row], row
        band[row, 0], band[row, 1] = 0.0, np.inf
    return where, band


@kernel
def _add_bands(
    sums: np.ndarray, dist: np.ndarray, where: np.ndarray, band: np.ndarray, begin: int, end: int
) -> None:
    # Entries wait until their target has four: four rows at once keep the memory bus busy.
    waiting, count = np.empty((len(sums), 4), np.int64), np.zeros(len(sums), np.int64)
    for entry in range(len(where)):
        target = where[entry, 0]
        waiting[target, count[target]] = entry
        count[target] += 1
        if count[target] < 4:
            continue
        count[target] = 0
        total = sums[target, begin:end]
        a, b, c, d = waiting[target, 0], waiting[target, 1], waiting[target, 2], entry
        row_a, row_b = dist[where[a, 1], begin:end], dist[where[b, 1], begin:end]
        row_c, row_d = dist[where[c, 1], begin:end], dist[where[d, 1], begin:end]
        low_a, low_b, low_c, low_d = band[a, 0], band[b, 0], band[c, 0], band[d, 0]
        high_a, high_b, high_c, high_d = band[a, 1], band[b, 1], band[c, 1], band[d, 1]
        for i in range(len(total)):
            total[i] += (_band(row_a[i], low_a, high_a) + _band(row_b[i], low_b, high_b)) + (
                _band(row_c[i], low_c, high_c) + _band(row_d[i], low_d, high_d)
            )
    for target in range(len(sums)):
        total = sums[target, begin:end]
        for entry in waiting[target, : count[target]]:
            row, low, high = dist[where[entry, 1], begin:end], band[entry, 0], band[entry, 1]
            for i in range(len(total)):
                total[i] += _band(row[i], low, high)


@kernel
def _band(value: float, low: float, high: float) -> float:
    return (value if value < high else high) - (value if value < low else low)


@kernel
def _add_squares(
    sums: np.ndarray, dist: np.ndarray, centres: np.ndarray, begin: int, end: int
) -> None:
    total, centre = sums[begin:end], centres[begin:end]
    for index in range(len(dist)):
        row = dist[index, begin:end]
        for i in range(len(total)):
            total[i] += (row[i] - centre[i]) * (row[i] - centre[i])


@kernel
def _add_weighted(
    sums: np.ndarray, dist: np.ndarray, weights: np.ndarray, begin: int, end: int
) -> None:
    total = sums[begin:end]
    for index in range(len(dist)):
        row, weight = dist[index, begin:end], weights[index]
        for i in range(len(total)):
            total[i] += weight * row[i]
