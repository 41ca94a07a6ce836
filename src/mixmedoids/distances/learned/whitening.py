"""Take the correlations out of numeric columns, so that groups which they hide can show."""

from dataclasses import replace

import numpy as np

from mixmedoids.distances.learned.exact import CELL_GRID, on_grid
from mixmedoids.distances.learned.sample import Sample

RIDGE = 0.005
IMPUTATIONS = 4


def whitened(sample: Sample, blocks: list[np.ndarray]) -> Sample:
    features, numbers = sample.features, sample.features.numbers.copy()
    for columns in blocks:
        cells = _imputed(numbers[columns], features.is_filled[columns])
        variances, axes = np.linalg.eigh(cells @ cells.T / len(sample))
        numbers[columns] = _turned((axes / np.sqrt(variances + RIDGE)) @ axes.T @ cells)
    return replace(sample, features=features.with_numbers(on_grid(numbers, CELL_GRID)))


def _imputed(cells: np.ndarray, is_filled: np.ndarray) -> np.ndarray:
    """Left at the mean, an empty cell would look like a wild departure from the correlation."""
    if is_filled.all():
        return cells
    for _ in range(IMPUTATIONS):
        variances, axes = np.linalg.eigh(cells @ cells.T / cells.shape[1])
        common = axes * (1 - 0.5 / variances.clip(min=0.5)) @ axes.T
        cells = np.where(is_filled, cells, common @ cells)
    return cells


def _turned(white: np.ndarray) -> np.ndarray:
    """Turn the axes so that one points where the rows are least like a normal cloud.

    That is where the scatter changes most when far rows are given less weight.
    """
    nearness = 1 / (2 + (white * white).sum(axis=0))
    ramp = np.diag(1e-3 * np.arange(len(white)))  # parts equal eigenvalues
    return np.linalg.eigh(white * nearness @ white.T + ramp)[1].T @ white
