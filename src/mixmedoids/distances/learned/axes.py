"""The directions along which a table's columns agree. They know nothing of any clusters."""

import numpy as np

from mixmedoids.compiled import kernel
from mixmedoids.distances.learned.exact import CELL_GRID, on_grid
from mixmedoids.distances.learned.sample import Sample

CHANCE_LINK = 2.0  # a correlation counts beyond this many standard errors
LINKED_FEATURES = 200  # the axes are those of so many of the most linked features
WINDOW_FEATURES = 1000  # in a wider table, only neighbours are searched for links
DEEPEST_DIP = 0.3  # counts as a correlation of this size


def centred(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """Return the weighted numbers and indicators, 0 where empty, and each indicator's rate."""
    features, numeric = sample.features, sample.features.numeric
    cells, rates = features.linear.copy(), np.ones(len(features.linear))
    _centre_levels(cells[numeric:], rates[numeric:], features.bounds)
    cells *= np.sqrt(np.minimum(sample.weights, 100))[features.owners, None]
    return cells, rates


def shared_axes(
    sample: Sample, cells: np.ndarray, rates: np.ndarray, count: int, favour: float = 0.01
) -> tuple[np.ndarray, np.ndarray]:
    """Return principal axes that leave out what is weak or lies within a single column.

    With them come their eigenvalues, relative to that of the last and strongest. `favour` counts
    as a link of each numeric column with itself.
    """
    cells = on_grid(cells / np.sqrt(rates)[:, None], CELL_GRID)
    owners, peaks = sample.features.owners, np.zeros(len(cells))
    peaks[: sample.features.numeric] = dips(sample) + favour
    by_chance, chosen = CHANCE_LINK / np.sqrt(len(sample)), np.arange(len(cells))
    if len(cells) > LINKED_FEATURES:
        interest = np.maximum(strongest_links(cells, owners) - by_chance, peaks)
        chosen = np.sort((-interest).argsort(kind="stable")[:LINKED_FEATURES])
    links = _links(cells[chosen], owners[chosen])
    links = np.sign(links) * (abs(links) - by_chance).clip(min=0)
    # The slight ramp parts equal eigenvalues, whose axes would be left to rounding.
    ramp = 1e-4 * np.sqrt((1 + chosen) / len(cells))
    values, directions = np.linalg.eigh(links + np.diag(peaks[chosen] + ramp))
    return directions[:, -count:].T @ cells[chosen], values[-count:].clip(min=0) / values[-1]


def strongest_links(cells: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Return each feature's largest mean product with a feature of another column."""
    windows = np.array_split(np.arange(len(cells)), max(1, -(-len(cells) // WINDOW_FEATURES)))
    links = (abs(_links(cells[part], owners[part])) for part in windows)
    return np.concatenate([part.max(axis=1, initial=0) for part in links])


def _links(cells: np.ndarray, owners: np.ndarray) -> np.ndarray:
    return cells @ cells.T * (owners[:, None] != owners) / cells.shape[1]


def dips(sample: Sample) -> np.ndarray:
    """A numeric column with several peaks shows groups by itself, and so counts as linked.

    Its quantiles lie further apart in a dip than somewhere on either side of it.
    """
    features = sample.features
    ascending = np.sort(np.where(features.is_filled, features.numbers, np.inf), axis=1)
    filled = features.is_filled.sum(axis=1, keepdims=True)
    places = (np.linspace(0.02, 0.98, 25) * (filled - 1).clip(min=0)).astype(int)
    quantiles = np.where(filled > 0, np.take_along_axis(ascending, places, axis=1), 0)
    steps = quantiles[:, 2:] - quantiles[:, :-2] + 0.02
    left = np.minimum.accumulate(steps, axis=1)
    right = np.minimum.accumulate(steps[:, ::-1], axis=1)[:, ::-1]
    depths = np.log((steps / np.maximum(left, right)).max(axis=1))
    by_chance = 0.15 + 8 / np.sqrt(filled[:, 0] + 1)
    is_fine = sample.floors < 0.1  # a few distinct values are no peaks
    return DEEPEST_DIP * (depths - by_chance).clip(0, 1) * is_fine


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
