"""How much better k groups explain a table than one does."""

from collections.abc import Sequence

import numpy as np

from mixmedoids.clustering.ties import first_least
from mixmedoids.distances.learned.em import Fit
from mixmedoids.distances.learned.learner import Learner
from mixmedoids.distances.learned.sample import Sample

# A real table rewards nearly any further group a little. To count, the k-th must add this share of
# all the evidence, or the second figure divided by k if that is less.
LEAST_SHARE, LEAST_SHARE_OF_MANY = 0.025, 0.25


def gain(fit: Fit, single: Fit) -> float:
    """Return the gain in log likelihood, less 1 for each further parameter (Akaike), per row."""
    rows = fit.memberships.shape[1]
    return round((fit.likelihood - fit.freedom - single.likelihood + single.freedom) / rows, 9)


class Survey:
    """Mixtures of any number of groups on a sample of a table. sampling.py chooses the sample."""

    def __init__(self, learner: Learner, sample: Sample, rows: np.ndarray, most: int) -> None:
        self.learner, self.sample = learner, sample  # the sample is the learner's first rows
        self.rows = rows  # their positions in the table
        self.usual_range = list(range(min(2, most), most + 1))  # of k, if none is asked for
        self._fits: dict[int, Fit] = {}

    def fit(self, k: int) -> Fit:
        if k not in self._fits:
            self._fits[k] = self.learner.fit(k, self.sample)
        return self._fits[k]

    def evidence(self, k: int) -> float:
        return gain(self.fit(k), self.fit(1))

    def best_k(self, ks: Sequence[int]) -> int:
        """`ks` ascend, and the smallest wins a tie."""
        evidence = np.array([self.evidence(k) for k in ks])
        shares = np.minimum(LEAST_SHARE, LEAST_SHARE_OF_MANY / np.arange(1, max(ks) + 1)).cumsum()
        costs = max(0.0, evidence.max()) * shares[np.array(ks) - 1]
        return ks[first_least(costs - evidence)]
