"""The directions along which a table's columns agree. They know nothing of any clusters."""

import numpy as np

from mixmedoids.compiled import kernel
from mixmedoids.distances.learned.exact import CELL_GRID, on_grid
from mixmedoids.distances.learned.sample import Sample

CHANCE_LINK = 2.0  # a correlation counts beyond this many standard errors
LINKED_FEATURES = 200  # the axes are those of so many of the most linked features
WINDOW_FEATURES = 2000  # in a wider table, only neighbours are searched for links
FLAT = 0.6  # the two-peakedness of a uniform column


def centred(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """Return the weighted numbers and indicators, 0 where empty, and each indicator's rate."""
    features, numeric = sample.features, sample.features.numeric
    cells, rates = features.linear.copy(), np.ones(len(features.linear))
    _centre_levels(cells[numeric:], rates[numeric:], features.bounds)
    cells *= np.sqrt(np.minimum(sample.weights, 100))[features.owners, None]
    return cells, rates


def shared_axes(
    sample: Sample, cells: np.ndarray, rates: np.ndarray, count: int, favour: float = 0.0
) -> np.ndarray:
    """Return principal axes that leave out what is weak or lies within a single column.

    The strongest comes last. `favour` counts as a link of each numeric column with itself.
    """
    cells = on_grid(cells / np.sqrt(rates)[:, None], CELL_GRID)
    owners, peaks = sample.features.owners, _two_peakedness(sample)
    peaks[: sample.features.numeric] += favour

    def links_among(chosen: np.ndarray) -> np.ndarray:
        some = cells[chosen]
        links = some @ some.T / len(sample) * (owners[chosen, None] != owners[chosen])
        links = np.sign(links) * (abs(links) - CHANCE_LINK / np.sqrt(len(sample))).clip(min=0)
        # The slight ramp parts equal eigenvalues, whose axes would be left to rounding.
        return links + np.diag(peaks[chosen] + 1e-4 * np.sqrt((1 + chosen) / len(cells)))

    chosen = np.arange(len(cells))
    if len(cells) > LINKED_FEATURES:
        windows = np.array_split(chosen, -(-len(cells) // WINDOW_FEATURES))
        strongest = np.concatenate([abs(links_among(part)).max(axis=1) for part in windows])
        chosen = np.sort((-strongest).argsort(kind="stable")[:LINKED_FEATURES])
    return np.linalg.eigh(links_among(chosen))[1][:, -count:].T @ cells[chosen]


def _two_peakedness(sample: Sample) -> np.ndarray:
    """A numeric column with two peaks shows groups by itself, and so counts as linked.

    Kurtosis less squared skewness is 3 for a normal column, and 1 for two sharp peaks.
    """
    numbers, peaks = sample.features.numbers, np.zeros(len(sample.features.linear))
    squares = numbers * numbers
    filled = sample.features.is_filled.sum(axis=1) + 1e-9
    second, third, fourth = (
        np.einsum("ij,ij->i", a, b) / filled + 1e-9
        for a, b in ((numbers, numbers), (squares, numbers), (squares, squares))
    )
    peaked = ((3 - fourth / second**2 + third**2 / second**3) / 2).clip(0, 1)
    peaked *= sample.floors < 0.1  # a few distinct values are no peaks
    peaks[: len(numbers)] = 0.02 * peaked + 1.5 * (peaked - FLAT).clip(min=0)
    return peaks


@kernel
def _centre_levels(indicators: np.ndarray, rates: np.ndarray, bounds: np.ndarray) -> None:
    rows = indicators.shape[1]
    for column in range(len(bounds) - 1):
        is_filled, filled = np.zeros(rows), 0.01
        for level in range(bounds[column], bounds[column + 1]):
            count = 0
            for i in range(rows):
                is_filled[i] += indicators[level, i]
                count += indicators[level, i] > 0
            rates[level], filled = count + 0.01, filled + count
        for level in range(bounds[column], bounds[column + 1]):
            rate = rates[level] = rates[level] / filled
            for i in range(rows):
                indicators[level, i] -= rate * is_filled[i]
