"""Guesses at the groups, for EM to start from."""

import numpy as np

from mixmedoids.compiled import kernel
from mixmedoids.distances.learned.axes import centred, shared_axes
from mixmedoids.distances.learned.exact import CELL_GRID, FINE_GRID, on_grid
from mixmedoids.distances.learned.sample import Sample

TRIALS = 2  # rows that compete to be the next centre
DOUBT = 0.1  # the share of a row that is spread over all components


def first_memberships(sample: Sample, k: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Return memberships by start, component and row, by k-means++.

    The starts see, in thirds: the axes along which columns agree; the strongest of those; and all
    the columns.
    """
    cells, rates = centred(sample)
    axes, eigenvalues = shared_axes(sample, cells, rates, k - 1)
    memberships = np.empty((count, k, len(sample)))
    spaces = axes, axes * eigenvalues[:, None], cells
    for points, part in zip(spaces, np.array_split(memberships, 3), strict=True):
        _seed(part, on_grid(points, CELL_GRID), rng.random((len(part), k, TRIALS)), FINE_GRID)
    return memberships


def reseated(sample: Sample, memberships: np.ndarray, count: int) -> np.ndarray:
    """Return starts that merge two alike components, and halve a wide one in their place.

    EM cannot do that by itself, where two components share a group and a third covers two.
    """
    k, cells = len(memberships), on_grid(centred(sample)[0], CELL_GRID)
    pairs = (-likenesses(memberships)).ravel().argsort(kind="stable")
    sizes = memberships.sum(axis=1) + 1e-9
    centres = on_grid(memberships @ cells.T / sizes[:, None], CELL_GRID)
    scatter = memberships @ (cells * cells).sum(axis=0) - sizes * (centres * centres).sum(axis=1)
    starts = np.repeat(memberships[None], count, axis=0)
    for turn, start in enumerate(starts):
        kept, freed = divmod(int(pairs[turn % 2]), k)
        others = [c for c in (-scatter).round(4).argsort(kind="stable") if c not in (kept, freed)]
        wide = others[turn // 2 % len(others)]
        start[kept] += start[freed]
        start[freed] = start[wide] * _one_half(cells - centres[wide][:, None], start[wide])
        start[wide] -= start[freed]
    return starts


def likenesses(memberships: np.ndarray) -> np.ndarray:
    """Return the cosine between each component's memberships and each later one's; else -1."""
    products = memberships @ memberships.T
    lengths, components = np.sqrt(products.diagonal() + 1e-9), np.arange(len(products))
    return np.where(components[:, None] < components, products / np.outer(lengths, lengths), -1)


def _one_half(residuals: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Tell which rows lie on one side of a component's centre, along its longest axis."""
    direction = residuals[:, (chances * (residuals * residuals).sum(axis=0)).argmax()]
    for _ in range(4):
        direction = residuals @ on_grid(chances * (direction @ residuals), CELL_GRID)
        direction = on_grid(direction / (abs(direction).max() + 1e-9), FINE_GRID)
    return direction @ residuals > 0


@kernel
def _seed(memberships: np.ndarray, points: np.ndarray, draws: np.ndarray, grid: float) -> None:
    """Draw centres among the rows, far ones likelier, and give each row to its nearest."""
    starts, k, rows = memberships.shape
    nearest, trial, best = np.empty(rows), np.empty(rows), np.empty(rows)
    labels = np.empty(rows, np.int64)
    spread = np.rint(DOUBT / k * grid) / grid
    for start in range(starts):
        for i in range(rows):
            nearest[i], labels[i] = 1e12, 0
        total = 1e12 * rows
        for centre in range(k):
            least = np.inf
            for turn in range(TRIALS if centre else 1):
                row, passed = 0, nearest[0]
                while passed < draws[start, centre, turn] * total and row < rows - 1:
                    row += 1
                    passed += nearest[row]
                left = _try_centre(trial, nearest, points, row)
                if left < least:
                    least, trial, best = left, best, trial
            total = least
            for i in range(rows):
                labels[i] = centre if best[i] < nearest[i] else labels[i]
                nearest[i] = best[i]
        for centre in range(k):
            for i in range(rows):
                memberships[start, centre, i] = spread + (1 - k * spread) * (labels[i] == centre)


@kernel
def _try_centre(out: np.ndarray, nearest: np.ndarray, points: np.ndarray, row: int) -> float:
    """Write each row's squared distance to its nearest centre, this one included; sum them."""
    for i in range(len(out)):
        out[i] = 0.0
    for axis in range(len(points)):
        values, own = points[axis], points[axis, row]
        for i in range(len(out)):
            out[i] += (values[i] - own) * (values[i] - own)
    total = 0.0
    for i in range(len(out)):
        out[i] = min(out[i], nearest[i])
        total += out[i]
    return total
