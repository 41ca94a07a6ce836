"""The definitions, as short as they can be written. The fast code is held to these."""

from itertools import permutations, product

import numpy as np
import pandas as pd

RTOL = 1e-10


def first_least(values):
    values = np.asarray(values, float)
    return int(np.flatnonzero(values <= values.min() + RTOL * abs(values.min()))[0])


def total(dist, medoids):
    return dist[list(medoids)].min(axis=0).sum()


def assign(dist, medoids):
    labels = np.array([first_least(column) for column in dist[medoids].T])
    labels[medoids] = range(len(medoids))
    return labels


def build(dist, k):
    medoids = []
    for _ in range(k):
        others = [row for row in range(len(dist)) if row not in medoids]
        medoids.append(others[first_least([total(dist, [*medoids, row]) for row in others])])
    return medoids


def swap(dist, medoids):
    while True:
        medoids = sorted(medoids)
        others = [row for row in range(len(dist)) if row not in medoids]
        trials = [[*(set(medoids) - {old}), new] for new, old in product(others, medoids)]
        totals = [total(dist, trial) for trial in trials]
        if not trials or min(totals) >= total(dist, medoids) * (1 - 2 * RTOL):
            return medoids
        medoids = trials[first_least(totals)]


def alternate(dist, medoids, rounds=100, order=list):
    medoids = order(medoids)
    for _ in range(rounds):
        labels = assign(dist, medoids)
        groups = [np.flatnonzero(labels == label) for label in range(len(medoids))]
        moved = order(
            [group[first_least(dist[np.ix_(group, group)].sum(axis=1))] for group in groups]
        )
        if moved == medoids:
            break
        medoids = moved
    return medoids


def park_jun(dist, k):
    return list(
        (dist / dist.sum(axis=1, keepdims=True)).sum(axis=0).round(9).argsort(kind="stable")[:k]
    )


def first_of_blocks(keys, k):
    keys = [tuple(key) for key in np.round(keys, 9)]
    return [keys.index(key) for key in sorted(set(keys))[:k]]


def _fill(terms):
    """A pair with an empty cell gets the mean over the pairs of filled cells."""
    pairs = terms[~np.eye(len(terms), dtype=bool)]
    return np.where(np.isnan(terms), np.nanmean(pairs) if np.isfinite(pairs).any() else 0, terms)


def _numeric(frame, term, scale=lambda cells: 1):
    parts = [np.zeros((len(frame),) * 2)]
    for _, cells in frame.items():
        x = cells.to_numpy(float) / (scale(cells) if cells.nunique() > 1 else 1)
        parts.append(_fill(term(x[:, None], x)))
    return sum(parts)


def _discrete(frame, cooccurrence=False):
    parts = [np.zeros((len(frame),) * 2)]
    for name, cells in frame.items():
        codes, levels = pd.factorize(cells)
        table = 1 - np.eye(len(levels))
        others = frame.drop(columns=name)
        for u, v in permutations(range(len(levels) * (cooccurrence and others.shape[1] > 0)), 2):
            table[u, v] = np.mean(
                [_variation(other[codes == u], other[codes == v]) for _, other in others.items()]
            )
        parts.append(
            _fill(np.where((codes[:, None] < 0) | (codes < 0), np.nan, table[np.ix_(codes, codes)]))
        )
    return sum(parts)


def _variation(first, second):
    shares = [cells.value_counts(normalize=True) for cells in (first, second)]
    return shares[0].sub(shares[1], fill_value=0).abs().sum() / 2 if all(map(len, shares)) else 1


def distances(frame, metric):
    """Columns named n... are numeric, b... binary and c... categorical."""
    n, b, c = (frame.filter(regex=f"^{letter}") for letter in "nbc")
    p, hamming = frame.shape[1], _discrete(b) + _discrete(c)

    def manhattan(scale=lambda cells: 1):
        return _numeric(n, lambda x, y: abs(x - y), scale)

    def squared(scale=lambda cells: 1):
        return _numeric(n, lambda x, y: (x - y) ** 2, scale)

    def span(cells):
        return cells.max() - cells.min()

    def matching(block):
        return _discrete(block) / max(1, block.shape[1])

    mean_sd = n.std().fillna(0).mean() if (n.nunique() > 1).any() else 1
    dist = {
        "gower": lambda: (manhattan(span) + hamming) / p,
        "wishart": lambda: np.sqrt((squared(pd.Series.std) + hamming) / p),
        "podani": lambda: np.sqrt(squared(span) + hamming),
        "huang": lambda: squared() + mean_sd * hamming,
        "harikumar": lambda: manhattan() + _discrete(b) + _discrete(c, True),
        "esimma": lambda: np.sqrt(squared()) + matching(b) + matching(c),
        "marweco": lambda: manhattan(span) + _discrete(b, True) + _discrete(c, True),
        "canberra": lambda: (
            _numeric(n, lambda x, y: abs(x - y) / np.maximum(abs(x) + abs(y), 1e-300)) + hamming
        ),
        "ahmad": lambda: squared() + _discrete(b.join(c), True) ** 2,
        "euclidean": lambda: np.sqrt(squared() + hamming),
        "manhattan": lambda: manhattan() + hamming,
    }[metric]()
    twins = frame.groupby(list(frame), dropna=False).ngroup().to_numpy()
    return np.where(twins[:, None] == twins, 0, dist)
