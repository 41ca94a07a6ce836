"""Ranked k-medoids (Zadegan et al. 2013): medoids climb by the ranks of their neighbours."""

from functools import cache

import numpy as np

from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.ties import ascending_order


def ranked(matrix: Matrix, k: int, seed: int, group_size: int = 10, rounds: int = 50) -> np.ndarray:
    """Each round moves a medoid to the member of its group with the highest sum of ranks."""
    n, rng = len(matrix), np.random.default_rng(seed)

    @cache
    def ranks_from(row: int) -> np.ndarray:
        ranks = np.empty(n, np.int32)
        ranks[ascending_order(matrix.values[row])] = np.arange(n)
        return ranks

    @cache
    def group_of(medoid: int) -> list[int]:
        return np.flatnonzero(ranks_from(medoid) < group_size).tolist()

    @cache
    def successor(medoid: int) -> int:
        group = group_of(medoid)
        return group[np.argmax([ranks_from(member)[group].sum() for member in group])]

    medoids = rng.choice(n, k, replace=False).tolist()
    for _ in range(rounds):
        kept: list[int] = []
        covered: set[int] = set()
        for medoid in map(successor, medoids):
            if medoid not in covered and medoid not in kept:
                kept.append(medoid)
                covered.update(group_of(medoid))
        while len(kept) < k:
            if (drawn := int(rng.integers(n))) not in kept:
                kept.append(drawn)
        medoids = kept
    return np.array(medoids)
