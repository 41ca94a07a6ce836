"""Other ways to break ties than that of ties.py, to see how much a result owes to them.

The kernels know only the first rule, so these run in NumPy, and are slower.
"""

from functools import cached_property
from typing import Literal

import numpy as np

from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.sums import group_sums
from mixmedoids.clustering.ties import TIE_RTOL

TieRule = Literal["first", "last", "lowest_row", "random"]


class TiedMatrix(Matrix):
    """An object that is equally near to several medoids goes to the one that `rule` names.

    Among equally central members the lowest row becomes the medoid, unless the rule is `random`.
    That draws an order for each object once, and keeps it, as a rounding error would.
    Identical objects share theirs, and so stay together.
    """

    def __init__(self, values: np.ndarray, rule: TieRule, seed: int) -> None:
        super().__init__(values)
        self.rule, self._seed = rule, seed
        self._drawn: dict[int, np.ndarray] = {}

    def assign(self, medoids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        distances = self.values[medoids]
        labels = _preferred_least(distances, self._order_of(medoids))
        labels[medoids] = np.arange(len(medoids))
        return labels, distances.min(axis=0)

    def alternate(self, medoids: np.ndarray, most_rounds: int) -> tuple[np.ndarray, float, int]:
        """Return the last medoids, their total and the number of rounds."""
        clusters = np.arange(len(medoids))
        order = self._random_order(len(self)) if self.rule == "random" else np.arange(len(self))
        labels, distances = self.assign(medoids)
        rounds, has_moved = 0, True
        while has_moved and rounds < most_rounds:
            sums = group_sums(self.values, labels, len(medoids)).T
            sums[labels[:, None] != clusters] = np.inf
            centres = _preferred_least(sums, order[:, None])
            rounds, has_moved, medoids = rounds + 1, bool((centres != medoids).any()), centres
            labels, distances = self.assign(medoids)
        return medoids, float(distances.sum()), rounds

    def _order_of(self, medoids: np.ndarray) -> np.ndarray:
        """Return a row for each medoid; of tied ones, that with the least number wins."""
        if self.rule == "random":
            return np.array([self._random_order(medoid) for medoid in medoids.tolist()])
        clusters = np.arange(len(medoids))
        return {"first": clusters, "last": -clusters, "lowest_row": medoids}[self.rule][:, None]

    def _random_order(self, key: int) -> np.ndarray:
        if key not in self._drawn:
            # The last number keeps this stream apart from that of the start.
            draws = np.random.default_rng([self._seed, key, 1]).random(len(self))
            self._drawn[key] = draws[self._first_twins]
        return self._drawn[key]

    @cached_property
    def _first_twins(self) -> np.ndarray:
        return self.values.argmin(axis=1)


def _preferred_least(values: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Return the row of each column's least value; among tied rows, the first in `order`."""
    is_least = values <= values.min(axis=0) * (1 + TIE_RTOL)
    return np.where(is_least, order, np.inf).argmin(axis=0)
