"""How well clusters match known classes. All scores come from one contingency table."""

import numpy as np

from mixmedoids.clustering.sums import group_sums


def contingency(classes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Count the objects by cluster (rows) and class (columns); both are numbered from 0."""
    rows, columns = labels.max() + 1, classes.max() + 1
    return np.bincount(labels * columns + classes, minlength=rows * columns).reshape(rows, columns)


def _pairs(table: np.ndarray) -> tuple[int, int, int, int]:
    """Count the pairs in the same cell, in the same cluster, in the same class, and in all."""
    clusters, classes, cells = table.sum(axis=1), table.sum(axis=0), table.ravel()
    n = int(clusters.sum())
    both, cluster, klass = (
        (int(counts @ counts) - n) // 2 for counts in (cells, clusters, classes)
    )
    return both, cluster, klass, n * (n - 1) // 2


def rand(table: np.ndarray) -> float:
    """The share of pairs on which clusters and classes agree."""
    both, cluster, klass, pairs = _pairs(table)
    return (pairs + 2 * both - cluster - klass) / pairs if pairs else 1.0


def ari(table: np.ndarray) -> float:
    """The Rand index adjusted for chance."""
    both, cluster, klass, pairs = _pairs(table)
    room = pairs * (cluster + klass) - 2 * cluster * klass
    return 2 * (pairs * both - cluster * klass) / room if room else 1.0


def accuracy(table: np.ndarray) -> float:
    """The share of objects under the best one-to-one matching of clusters to classes."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and most jobs skip it

    return float(table[linear_sum_assignment(table, maximize=True)].sum() / table.sum())


def purity(table: np.ndarray) -> float:
    """The share of objects in their cluster's largest class."""
    return float(table.max(axis=1).sum() / table.sum())


def f_measure(table: np.ndarray) -> float:
    """Each cluster's best F1 over the classes, weighted by cluster size."""
    clusters = table.sum(axis=1)
    f1 = 2 * table / np.maximum(1, clusters[:, None] + table.sum(axis=0))
    return float((clusters * f1.max(axis=1)).sum() / clusters.sum())


def class_f_measure(table: np.ndarray) -> float:
    """Each class's best F1 over the clusters, weighted by class size."""
    return f_measure(table.T)


def nmi(table: np.ndarray) -> float:
    """The mutual information, over the mean of the two entropies."""
    shared, most = _information(table)
    return shared / most if most else 1.0


def ami(table: np.ndarray) -> float:
    """The normalised mutual information, adjusted for chance (Vinh, Epps and Bailey 2010)."""
    shared, most = _information(table)
    by_chance = _expected_information(table)
    return (shared - by_chance) / (most - by_chance) if most - by_chance > 1e-9 else 1.0


def _information(table: np.ndarray) -> tuple[float, float]:
    """Return the mutual information, and the mean entropy of clusters and classes."""
    apart = _entropy(table.sum(axis=1)) + _entropy(table.sum(axis=0))
    return max(0.0, apart - _entropy(table)), apart / 2


def _entropy(counts: np.ndarray) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def _expected_information(table: np.ndarray) -> float:
    """Under random labels of the same sizes, each cell's count is hypergeometric."""
    n, clusters, classes = table.sum(), table.sum(axis=1), table.sum(axis=0)
    log_factorials = np.append(0, np.log(np.arange(1, n + 1)).cumsum())

    def log_choose(among: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        return log_factorials[among] - log_factorials[chosen] - log_factorials[among - chosen]

    expected = 0.0
    for size in clusters[clusters > 0]:
        members, cell = np.meshgrid(classes, np.arange(1, size + 1))
        possible = (cell <= members) & (size - cell <= n - members)
        members, cell = members[possible], cell[possible]
        ways = log_choose(members, cell) + log_choose(n - members, size - cell)
        chances = np.exp(ways - log_choose(n, size))
        expected += (chances * cell / n * np.log(n * cell / (size * members))).sum()
    return float(expected)


def silhouettes(dist: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return each object's silhouette width; 0 if it is alone in its cluster."""
    sizes, objects = np.bincount(labels), np.arange(len(labels))
    if np.count_nonzero(sizes) < 2:
        return np.zeros(len(labels))
    sums = group_sums(dist, labels, len(sizes))
    inside = sums[labels, objects] / np.maximum(1, sizes[labels] - 1)
    sums[labels, objects] = sums[sizes == 0] = np.inf
    outside = (sums / np.maximum(1, sizes)[:, None]).min(axis=0)
    larger = np.maximum(inside, outside)
    defined = (sizes[labels] > 1) & (larger > 0)
    return np.divide(outside - inside, larger, out=np.zeros(len(labels)), where=defined)
