"""Tell whether any of a table's columns go together beyond chance."""

import numpy as np

from mixmedoids.distances.learned.sample import Sample
from mixmedoids.explore.lookalikes import normal_scores

SHUFFLES = 16
LEAST_CORRELATION = 0.1


def is_related(
    sample: Sample, is_filled: np.ndarray, columns: int, rng: np.random.Generator
) -> bool:
    """Compare the correlations with those left once each column is shuffled by itself.

    `columns` is the number that the sample's were chosen from.
    """
    (cells, owners), rows = _directions(sample, is_filled), len(sample)
    # Columns that were chosen from many are correlated by that choice.
    errors = 2.0 if columns == len(is_filled) else np.sqrt(4 * np.log(columns) + 4)
    least = min(0.6, max(LEAST_CORRELATION, errors / np.sqrt(rows)))

    def excess(values: np.ndarray) -> float:
        squares = (values @ values.T)[owners[:, None] < owners] ** 2
        return float((squares - least**2).clip(min=0).sum())

    shuffled, orders = np.empty(SHUFFLES), np.tile(np.arange(rows), (len(is_filled), 1))
    for turn in range(SHUFFLES):
        for order, filled in zip(orders, is_filled, strict=True):
            order[filled] = rng.permutation(order[filled])
        shuffled[turn] = excess(np.take_along_axis(cells, orders[owners], axis=1))
    return bool(excess(cells) > shuffled.mean() + 4 * shuffled.std() + min(0.1, 5 / rows))


def _directions(sample: Sample, is_filled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return centred vectors of length 1, 0 where a cell is empty, and the column of each."""
    features = sample.features
    scores = normal_scores(np.where(features.is_filled, features.numbers, np.nan))
    cells = np.vstack([scores**2, scores, features.indicators])  # squares, for relations like a U
    owners = np.concatenate([np.arange(features.numeric), features.owners])
    # A stray copy of a column is no relation. Where many columns agree, that is the structure.
    if (is_copy := sample.weights < 0.5).mean() <= 1 / 3:
        cells, owners = cells[~is_copy[owners]], owners[~is_copy[owners]]
    filled = is_filled[owners]
    means = cells.sum(axis=1, keepdims=True) / np.maximum(1, filled.sum(axis=1, keepdims=True))
    cells = (cells - means) * filled
    return cells / (np.linalg.norm(cells, axis=1, keepdims=True) + 1e-9), owners
