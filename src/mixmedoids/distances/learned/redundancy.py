"""Find columns that only repeat another column, as a region repeats the town."""

import numpy as np

from mixmedoids.compiled import kernel
from mixmedoids.distances.learned.features import Features

ROWS = 500
BINS = 24
NEIGHBOURS = 64  # of each kind; a wider table is not searched further
# The weight falls from 1 to the least as the share that another column tells rises through these.
TOLD_SHARES = (0.65, 0.9)
LEAST_WEIGHT = 0.1  # not 0: columns that agree may be all that shows the groups
COPY, COPY_WEIGHT = 0.97, 0.02  # the rank correlation of a numeric copy, and its weight
LEAST_BINS = 6


def novelty(features: Features) -> np.ndarray:
    """Return a weight for each column: 1, or less if one other column tells its values.

    Of two columns that tell each other, the later one loses weight.
    """
    features, bounds = features.first(ROWS), features.bounds
    bins = max(2, min(BINS, len(features) // 8))
    numbers = np.where(features.is_filled, features.numbers, np.inf)
    codes = _coded(numbers, np.sort(numbers, axis=1), features.indicators, bounds, bins)
    sizes = np.concatenate([np.full(features.numeric, bins), np.diff(bounds)])
    told = _told_shares(codes, sizes, features.numeric)
    # In a few bins, columns can agree by chance, or because both show the same plain groups.
    is_copy = _copies(codes[: features.numeric], COPY) & (bins >= LEAST_BINS)
    labels = np.interp(told, TOLD_SHARES, (1, LEAST_WEIGHT))
    if 2 * (labels < 0.5).sum() >= len(codes):
        labels[:] = 1  # what most of the columns agree on is the table's structure
    return np.concatenate([np.where(is_copy, COPY_WEIGHT, 1), labels])


@kernel
def _copies(bins: np.ndarray, least: float) -> np.ndarray:
    """Tell which numeric columns rank the rows as an earlier one does, or in reverse."""
    is_copy = np.zeros(len(bins), np.bool_)
    for column in range(len(bins)):
        for other in range(max(0, column - NEIGHBOURS), column):
            n = a = b = aa = bb = ab = own = 0
            for i in range(bins.shape[1]):
                both = (bins[column, i] >= 0) & (bins[other, i] >= 0)
                x, y = bins[column, i] * both, bins[other, i] * both
                n, a, b, aa, bb, ab = n + both, a + x, b + y, aa + x * x, bb + y * y, ab + x * y
                own += bins[column, i] >= 0
            spread = np.sqrt(float(n * aa - a * a) * float(n * bb - b * b))
            # A column that is often filled where the other is empty says more than it.
            if abs(n * ab - a * b) > least * spread and n >= 0.8 * own and not is_copy[other]:
                is_copy[column] = True
    return is_copy


@kernel
def _coded(
    numbers: np.ndarray,
    ascending: np.ndarray,
    indicators: np.ndarray,
    bounds: np.ndarray,
    bins: int,
) -> np.ndarray:
    """Return the numbers' quantile bins and the labels' levels, with -1 for an empty cell."""
    numeric, rows = numbers.shape
    codes = np.zeros((numeric + len(bounds) - 1, rows), np.int64)
    for column in range(numeric):
        for edge in range(1, bins):
            limit = ascending[column, edge * rows // bins - 1]
            for i in range(rows):
                codes[column, i] += numbers[column, i] > limit
        for i in range(rows):
            codes[column, i] = codes[column, i] if numbers[column, i] < np.inf else -1
    for column in range(len(bounds) - 1):
        target = codes[numeric + column]
        for i in range(rows):
            target[i] = -1
        for level in range(bounds[column], bounds[column + 1]):
            for i in range(rows):
                target[i] = level - bounds[column] if indicators[level, i] else target[i]
    return codes


@kernel
def _told_shares(codes: np.ndarray, sizes: np.ndarray, numeric: int) -> np.ndarray:
    told = np.zeros(len(codes) - numeric)
    for column in range(numeric, len(codes)):
        for other in range(min(numeric, NEIGHBOURS)):
            share = _told_share(codes[column], codes[other], sizes[column], sizes[other])
            told[column - numeric] = max(told[column - numeric], share)
        for other in range(max(numeric, column - NEIGHBOURS), column):
            # Only the column with fewer levels can follow from the other.
            a, b = (other, column) if sizes[other] < sizes[column] else (column, other)
            share = _told_share(codes[a], codes[b], sizes[a], sizes[b])
            told[a - numeric] = max(told[a - numeric], share)
    return told


@kernel
def _told_share(codes: np.ndarray, given: np.ndarray, levels: int, others: int) -> float:
    """How much likelier two rows are to agree in `codes` if they agree in `given`, from 0 to 1."""
    counts, overall = np.zeros((others, levels)), np.zeros(levels)
    for i in range(len(codes)):
        if codes[i] >= 0 and given[i] >= 0:
            counts[given[i], codes[i]] += 1.0
    rows, agreeing, by_chance = 0.0, 0.0, 0.0
    for other in range(others):
        size, pairs = 0.0, 0.0
        for level in range(levels):
            size += counts[other, level]
            pairs += counts[other, level] * (counts[other, level] - 1)
            overall[level] += counts[other, level]
        rows, agreeing = rows + size, agreeing + pairs / max(size - 1, 1.0)
    for level in range(levels):
        by_chance += overall[level] * (overall[level] - 1) / max(rows - 1, 1.0)
    return (agreeing - by_chance) / (rows - by_chance + 1.0)
