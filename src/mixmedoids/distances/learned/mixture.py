"""Estimate the components of a mixture with independent columns, for several starts at once.

Every estimate is drawn towards the table's own, the more so the less the groups differ in it beyond
chance. So a column that is unrelated to the groups says the same of each, and drops out.
"""

from typing import NamedTuple

import numpy as np

from mixmedoids.compiled import kernel

# How much of the difference that chance alone gives between groups is discounted.
COLUMN_CHANCE, SIZE_CHANCE = 0.6, 0.8
# Priors, as numbers of imagined rows (of cells, for a component's scale).
SIZE_PRIOR, LEVEL_PRIOR, VARIANCE_PRIOR, SCALE_PRIOR = 1.0, 1.5, 15.0, 60.0
POOLED_SHARE = 0.1  # of a variance, however large the component
# A column is idle if the groups differ in it by less than twice chance. Among many idle columns,
# some will look telling, so each must then show more.
FEW_IDLE, DOUBT_OF_MANY = 10, 0.6


class Components(NamedTuple):
    """Arrays by start, component and column or feature."""

    coefficients: np.ndarray  # times the features, they give the log density
    means: np.ndarray
    variances: np.ndarray
    freedom: np.ndarray  # by start: the number of parameters, less what the shrinking takes


def estimate(
    sums: np.ndarray, bounds: np.ndarray, weights: np.ndarray, floors: np.ndarray
) -> Components:
    """`sums` holds each component's sum of the features, and `floors` the least variances."""
    (starts, k, _), numeric = sums.shape, len(floors)
    components = Components(
        np.zeros((starts, k, 1 + 3 * numeric + bounds[-1])),
        np.empty((starts, k, numeric)),
        np.empty((starts, k, numeric)),
        np.zeros(starts),
    )
    _estimate(*components, sums, bounds, weights, floors)
    return components


@kernel
def _estimate(
    coefficients: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
    freedom: np.ndarray,
    sums: np.ndarray,
    bounds: np.ndarray,
    weights: np.ndarray,
    floors: np.ndarray,
) -> None:
    numeric = len(floors)
    squares = 1 + numeric + bounds[-1]
    for start in range(len(sums)):
        out, own = coefficients[start], sums[start]
        counts = _filled_counts(own, numeric, bounds)
        strengths, doubt = _strengths(own, counts, numeric, bounds)
        freedom[start] = _shares(out, own)
        freedom[start] += _normals(
            means[start], variances[start], own, counts, strengths, squares, floors, doubt
        )
        for c in range(len(own)):
            for j in range(numeric):
                mean, variance = means[start, c, j], variances[start, c, j]
                constant = -0.5 * weights[j] * (mean * mean / variance + np.log(variance))
                out[c, 0] += constant
                out[c, 1 + j] = weights[j] * mean / variance
                out[c, squares + j] = -0.5 * weights[j] / variance
                out[c, squares + numeric + j] = -constant
        for j in range(numeric, len(weights)):
            levels = (1 + numeric + bounds[j - numeric], 1 + numeric + bounds[j - numeric + 1])
            strength = max(LEVEL_PRIOR, strengths[j])
            freedom[start] += _rates(out, own, counts[j], levels, weights[j], strength)


@kernel
def _filled_counts(sums: np.ndarray, numeric: int, bounds: np.ndarray) -> np.ndarray:
    """Return the number of filled cells, by column and component."""
    counts, gaps = np.zeros((numeric + len(bounds) - 1, len(sums))), 1 + 2 * numeric + bounds[-1]
    for c in range(len(sums)):
        for j in range(numeric):
            counts[j, c] = sums[c, 0] - (sums[c, gaps + j] if sums.shape[1] > gaps else 0.0) + 1e-9
        for j in range(len(bounds) - 1):
            for level in range(bounds[j], bounds[j + 1]):
                counts[numeric + j, c] += sums[c, 1 + numeric + level] + 1e-9
    return counts


@kernel
def _strengths(
    sums: np.ndarray, counts: np.ndarray, numeric: int, bounds: np.ndarray
) -> tuple[np.ndarray, float]:
    """Return, for each column, how many imagined rows draw its estimates towards the table's.

    With them comes the doubt that is due to many idle columns.
    """
    columns, k = counts.shape
    rows, chi_squares, degrees, idle = np.zeros(columns), np.zeros(columns), np.zeros(columns), 0
    for j in range(columns):
        for c in range(k):
            rows[j] += counts[j, c]
        if j < numeric:
            between, total = 0.0, 0.0
            for c in range(k):
                between += sums[c, 1 + j] ** 2 / counts[j, c]
                total += sums[c, 1 + numeric + bounds[-1] + j]
            noise = max(total - between, 0.0) / max(rows[j] - k, 1.0) + 1e-3
            chi_squares[j], degrees[j] = between / noise, k - 1
        else:
            first, last = 1 + numeric + bounds[j - numeric], 1 + numeric + bounds[j - numeric + 1]
            degrees[j] = (k - 1) * (last - first - 1)
            for level in range(first, last):
                rate = _overall_rate(sums, level, rows[j])
                for c in range(k):
                    expected = counts[j, c] * rate
                    chi_squares[j] += (sums[c, level] - expected) ** 2 / (expected + 0.5)
        idle += chi_squares[j] < 2 * degrees[j]
    doubt = DOUBT_OF_MANY * np.log(max(1.0, idle / FEW_IDLE))
    strengths = np.empty(columns)
    for j in range(columns):
        by_chance = COLUMN_CHANCE * degrees[j] + doubt * np.sqrt(2 * max(degrees[j], 0.0))
        strengths[j] = _strength(rows[j] / k, chi_squares[j], by_chance)
    return strengths, doubt


@kernel
def _strength(size: float, chi_square: float, by_chance: float) -> float:
    """Return the prior strength under which groups of this size would differ as they do."""
    return size / max(0.05, chi_square / max(by_chance, 1e-9) - 1.0) + 1e-9


@kernel
def _overall_rate(sums: np.ndarray, level: int, rows: float) -> float:
    count = 0.01
    for c in range(len(sums)):
        count += sums[c, level]
    return count / (rows + 0.01)


@kernel
def _shares(out: np.ndarray, sums: np.ndarray) -> float:
    k, rows, chi_square = len(sums), 0.0, 0.0
    for c in range(k):
        rows += sums[c, 0]
    for c in range(k):
        chi_square += (sums[c, 0] - rows / k) ** 2 * k / rows
    strength = SIZE_PRIOR + _strength(rows / k, chi_square, SIZE_CHANCE * (k - 1))
    for c in range(k):
        out[c, 0] = np.log((sums[c, 0] + strength) / (rows + k * strength))
    return (k - 1) * rows / (rows + k * strength)


@kernel
def _normals(
    means: np.ndarray,
    variances: np.ndarray,
    sums: np.ndarray,
    counts: np.ndarray,
    strengths: np.ndarray,
    squares: int,
    floors: np.ndarray,
    doubt: float,
) -> float:
    """A variance is drawn towards the column's pooled one, times a scale of the component."""
    k, numeric = means.shape
    scatter, pooled, freedom = np.empty((k, numeric)), np.empty(numeric), 0.0
    for j in range(numeric):
        rows, total = 0.0, 0.0
        for c in range(k):
            mean = means[c, j] = sums[c, 1 + j] / (counts[j, c] + strengths[j])
            scatter[c, j] = sums[c, squares + j] - mean * (2 * sums[c, 1 + j] - mean * counts[j, c])
            scatter[c, j] = max(scatter[c, j], 0.0)
            rows, total = rows + counts[j, c], total + scatter[c, j]
            freedom += counts[j, c] / (counts[j, c] + strengths[j])
        pooled[j] = total / rows + 1e-6
    for c in range(k):
        relative, cells = SCALE_PRIOR, SCALE_PRIOR
        for j in range(numeric):
            relative += (scatter[c, j] + floors[j] * counts[j, c]) / (pooled[j] + floors[j])
            cells += counts[j, c]
        for j in range(numeric):
            usual = pooled[j] * relative / cells
            imagined = VARIANCE_PRIOR + 2 * doubt * strengths[j]
            own_part = (1 - POOLED_SHARE) / (counts[j, c] + imagined)
            variances[c, j] = usual + own_part * (scatter[c, j] - counts[j, c] * usual) + floors[j]
            freedom += own_part * counts[j, c]
    return freedom * (k - 1) / k


@kernel
def _rates(
    out: np.ndarray,
    sums: np.ndarray,
    counts: np.ndarray,
    levels: tuple[int, int],
    weight: float,
    strength: float,
) -> float:
    (first, last), k, rows, freedom = levels, len(sums), 0.0, 0.0
    for c in range(k):
        rows += counts[c]
        freedom += max(last - first - 1, 0) * counts[c] / (counts[c] + strength)
    for level in range(first, last):
        imagined = strength * _overall_rate(sums, level, rows)
        for c in range(k):
            out[c, level] = weight * np.log((sums[c, level] + imagined) / (counts[c] + strength))
    return freedom * (k - 1) / k
