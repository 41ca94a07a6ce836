"""Correlations among numeric columns within a component, as a term added to its log density."""

from typing import NamedTuple

import numpy as np

from mixmedoids.compiled import kernel
from mixmedoids.distances.learned.exact import FINE_GRID
from mixmedoids.distances.learned.features import Features

BLOCK_COLUMNS = 16  # the work grows with the square of this
WINDOW_COLUMNS = 256  # in a wider table, only neighbours are searched for correlation
# How much of the correlation that chance alone gives is discounted, in all components and in one.
SHARED_CHANCE, OWN_CHANCE = 1.5, 0.8
OWN_PRIOR = 4.0  # imagined rows for each column
STRONGEST = 0.98


class Block(NamedTuple):
    """Columns that may be correlated with one another."""

    columns: np.ndarray
    correlations: np.ndarray  # component x column x column
    weight: float  # that of its lightest column, which the term must not outweigh


def column_blocks(numbers: np.ndarray, columns: np.ndarray) -> list[np.ndarray]:
    """Split the columns into blocks, each grown from the most correlated columns left."""
    if len(columns) <= BLOCK_COLUMNS:
        return [columns] if len(columns) > 1 else []
    blocks = []
    for window in np.array_split(columns, -(-len(columns) // WINDOW_COLUMNS)):
        cells = numbers[window]
        links = (cells @ cells.T / cells.shape[1]) ** 2
        np.fill_diagonal(links, 0)
        is_free = np.ones(len(window), bool)
        while is_free.sum() > 1:
            members: list[int] = []
            pull = (links * is_free).max(axis=1)
            while is_free.any() and len(members) < BLOCK_COLUMNS:
                members.append(int(np.where(is_free, pull, -1).argmax()))
                is_free[members[-1]] = False
                pull = links[members].max(axis=0)
            blocks.append(np.sort(window[members]))
    return blocks


def estimate_block(
    features: Features,
    columns: np.ndarray,
    memberships: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
    weight: float,
) -> tuple[Block, float]:
    """Return each component's correlations over pairs of filled cells, and their freedom."""
    is_filled = features.is_filled[columns]
    residuals = _residuals(
        features.numbers, features.is_filled, columns, memberships, means, variances, FINE_GRID
    )
    products = residuals @ residuals.mT
    if is_filled.all():
        squares = np.repeat(products.diagonal(0, 1, 2)[..., None], len(columns), axis=2)
    else:
        squares = (residuals * residuals) @ is_filled.T.astype(float)
    sizes = memberships.sum(axis=1)
    correlations, freedom = _shrunken(products, squares, sizes)
    return Block(columns, correlations, weight), freedom


def add_block(
    evidence: np.ndarray, features: Features, block: Block, means: np.ndarray, variances: np.ndarray
) -> None:
    """Add how much likelier each row is with the correlations than without."""
    term, cells = np.zeros_like(evidence), (features.numbers, features.is_filled)
    _add_block(term, *cells, block.columns, block.correlations, means, variances)
    term *= block.weight
    evidence += term


@kernel
def _residuals(
    numbers: np.ndarray,
    is_filled: np.ndarray,
    columns: np.ndarray,
    memberships: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
    grid: float,
) -> np.ndarray:
    k, rows = memberships.shape
    out, roots = np.empty((k, len(columns), rows)), np.empty(rows)
    for c in range(k):
        for i in range(rows):
            roots[i] = np.sqrt(memberships[c, i])
        for j in range(len(columns)):
            cells, filled, target = numbers[columns[j]], is_filled[columns[j]], out[c, j]
            mean, factor = means[c, columns[j]], grid / np.sqrt(variances[c, columns[j]])
            step = 1.0 / grid
            for i in range(rows):
                target[i] = np.rint((cells[i] - mean) * factor * roots[i]) * step * filled[i]
    return out


@kernel
def _shrunken(
    products: np.ndarray, squares: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, float]:
    """Draw each component's correlations towards the shared ones, and those towards zero."""
    k, width, _ = products.shape
    own, shared = np.zeros((k, width, width)), np.zeros((width, width))
    rows, pairs = 0.0, width * (width - 1) / 2
    for c in range(k):
        rows += sizes[c]
    shared_chi, own_chi = 0.0, 0.0
    for a in range(width):
        for b in range(a):
            for c in range(k):
                # The added 1 keeps a column that is constant in the component uncorrelated.
                spread = np.sqrt((squares[c, a, b] + 1.0) * (squares[c, b, a] + 1.0))
                own[c, a, b] = products[c, a, b] / spread
                shared[a, b] += own[c, a, b] * sizes[c] / rows
            shared_chi += rows * shared[a, b] ** 2
    shared_part = max(0.0, 1.0 - SHARED_CHANCE * pairs / max(shared_chi, 1e-9))
    for a in range(width):
        for b in range(a):
            shared[a, b] *= shared_part
            for c in range(k):
                own_chi += sizes[c] * (own[c, a, b] - shared[a, b]) ** 2
    excess = max(0.0, own_chi / (OWN_CHANCE * k * pairs) - 1.0)
    freedom, root = pairs * shared_part, np.empty((width, width))
    for c in range(k):
        own_part = sizes[c] * excess / (excess * (sizes[c] + OWN_PRIOR * width) + rows / k)
        freedom += pairs * own_part * (k - 1) / k
        for a in range(width):
            for b in range(a):
                own[c, a, b] = shared[a, b] + own_part * (own[c, a, b] - shared[a, b])
        # Correlations over different rows can contradict one another, and are then weakened.
        factor, is_valid = STRONGEST, False
        while not is_valid:
            for a in range(width):
                for b in range(a):
                    own[c, a, b] = own[c, b, a] = factor * own[c, a, b]
                own[c, a, a] = 1.0
            factor, is_valid = 0.95, _cholesky(own[c], root, width) > 0.5 * (1 - STRONGEST)
    return own, freedom


@kernel
def _cholesky(matrix: np.ndarray, root: np.ndarray, width: int) -> float:
    """Write the lower root of the matrix's first rows. Return the least squared pivot."""
    least = np.inf
    for a in range(width):
        for b in range(a + 1):
            rest = matrix[a, b]
            for j in range(b):
                rest -= root[a, j] * root[b, j]
            if a == b:
                least = min(least, rest)
                if rest <= 0.0:
                    return least
            root[a, b] = np.sqrt(rest) if a == b else rest / root[b, b]
    return least


@kernel
def _add_block(
    evidence: np.ndarray,
    numbers: np.ndarray,
    is_filled: np.ndarray,
    columns: np.ndarray,
    correlations: np.ndarray,
    means: np.ndarray,
    variances: np.ndarray,
) -> None:
    (k, rows), width = evidence.shape, len(columns)
    root, whitened = np.empty((width, width)), np.empty((width, rows))
    gaps = np.zeros(rows, np.int64)
    for j in range(width):
        filled = is_filled[columns[j]]
        for i in range(rows):
            gaps[i] += not filled[i]
    for c in range(k):
        _cholesky(correlations[c], root, width)
        total = evidence[c]
        for a in range(width):
            cells, filled, white = numbers[columns[a]], is_filled[columns[a]], whitened[a]
            mean, factor = means[c, columns[a]], 1.0 / np.sqrt(variances[c, columns[a]])
            for i in range(rows):
                white[i] = (cells[i] - mean) * factor * filled[i]
                total[i] += 0.5 * white[i] * white[i]
            for b in range(a):
                slope, earlier = root[a, b], whitened[b]
                for i in range(rows):
                    white[i] -= slope * earlier[i]
            factor, constant = 1.0 / root[a, a], np.log(root[a, a])
            for i in range(rows):
                white[i] *= factor
                total[i] -= 0.5 * white[i] * white[i] + constant
        _integrate_gaps(total, whitened, root, is_filled, columns, gaps)


@kernel
def _integrate_gaps(
    total: np.ndarray,
    whitened: np.ndarray,
    root: np.ndarray,
    is_filled: np.ndarray,
    columns: np.ndarray,
    gaps: np.ndarray,
) -> None:
    """Empty cells were taken to lie at the mean. Correct that to the filled cells' own density."""
    width = len(columns)
    inverse, precision = np.zeros((width, width)), np.zeros((width, width))
    for a in range(width):
        for b in range(a + 1):
            rest = 1.0 if a == b else 0.0
            for j in range(b, a):
                rest -= root[a, j] * inverse[j, b]
            inverse[a, b] = rest / root[a, a]
        for b in range(a + 1):
            for j in range(a + 1):
                precision[b, j] += inverse[a, b] * inverse[a, j]
    empty, pull, lower = np.empty(width, np.int64), np.empty(width), np.empty((width, width))
    for i in range(len(total)):
        if gaps[i] == 0:
            continue
        count, determinant = 0, 1.0
        for a in range(width):
            if is_filled[columns[a], i]:
                continue
            # One more row of the Cholesky root of the empty cells' precision, and of its solution.
            empty[count], slope, pivot = a, 0.0, precision[a, a]
            for j in range(a, width):
                slope += inverse[j, a] * whitened[j, i]
            for b in range(count):
                rest = precision[a, empty[b]]
                for j in range(b):
                    rest -= lower[count, j] * lower[b, j]
                lower[count, b] = rest / lower[b, b]
                pivot -= lower[count, b] ** 2
                slope -= lower[count, b] * pull[b]
            lower[count, count] = np.sqrt(pivot)
            pull[count] = slope / lower[count, count]
            total[i] += 0.5 * pull[count] ** 2
            count, determinant = count + 1, determinant * pivot
        total[i] -= 0.5 * np.log(determinant)
