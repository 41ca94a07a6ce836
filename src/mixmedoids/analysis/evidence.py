"""How much better k groups explain a table than one does."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mixmedoids.clustering.ties import first_least
from mixmedoids.distances.learned.axes import WINDOW_FEATURES, dips
from mixmedoids.distances.learned.distance import Learner
from mixmedoids.distances.learned.em import Fit
from mixmedoids.distances.learned.exact import CELL_GRID, on_grid
from mixmedoids.distances.learned.sample import Sample
from mixmedoids.distances.rows import distinct_rows

SURVEY_ROWS = 2000
MOST_GROUPS = 10  # unless more are asked for
ROWS_OF_A_GROUP = 3
LONE_VARIANCE = 0.15
# A real table rewards nearly any further group a little. To count, the k-th must add this share of
# all the evidence, or the second figure divided by k if that is less.
LEAST_SHARE, LEAST_SHARE_OF_MANY = 0.025, 0.25


def gain(fit: Fit, single: Fit) -> float:
    """Return the gain in log likelihood, less 1 for each further parameter (Akaike), per row."""
    rows = fit.memberships.shape[1]
    return round((fit.likelihood - fit.freedom - single.likelihood + single.freedom) / rows, 9)


class Survey:
    """Mixtures of any number of groups on the learner's first rows."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.sample: Sample = _with_loners_damped(learner.sample.first(SURVEY_ROWS))
        self.rows = learner.order[: len(self.sample)]  # their positions in the table
        self._fits: dict[int, Fit] = {}

    def fit(self, k: int) -> Fit:
        if k not in self._fits:
            self._fits[k] = self.learner.fit(k, self.sample)
        return self._fits[k]

    def evidence(self, k: int) -> float:
        return gain(self.fit(k), self.fit(1))

    def distinct_rows(self, enough: int) -> int:
        return distinct_rows(self.learner.numeric, self.learner.codes, enough)

    def usual_range(self) -> list[int]:
        """Return the numbers of groups to try if none is asked for."""
        most = min(MOST_GROUPS, max(2, len(self.learner.order) // ROWS_OF_A_GROUP))
        most = self.distinct_rows(most)
        return list(range(min(2, most), most + 1))

    def best_k(self, ks: Sequence[int]) -> int:
        """`ks` ascend, and the smallest wins a tie."""
        evidence = np.array([self.evidence(k) for k in ks])
        shares = np.minimum(LEAST_SHARE, LEAST_SHARE_OF_MANY / np.arange(1, max(ks) + 1)).cumsum()
        costs = max(0.0, evidence.max()) * shares[np.array(ks) - 1]
        return ks[first_least(costs - evidence)]


def _with_loners_damped(sample: Sample) -> Sample:
    """Raise the least variance of numeric columns that have one peak and go with no other.

    Else their mere shape would count as groups: two normal halves fit a flat column better than
    one does.
    """
    numeric = sample.features.numeric
    cells = sample.features.linear - sample.features.linear.mean(axis=1, keepdims=True)
    cells = on_grid(cells / (cells.std(axis=1, keepdims=True) + 1e-9), CELL_GRID)
    strongest = np.zeros(numeric)
    for begin in range(0, numeric, WINDOW_FEATURES):
        own = np.arange(begin, min(numeric, begin + WINDOW_FEATURES))
        links = abs(cells[own] @ cells[np.r_[own, numeric : len(cells)]].T)
        np.fill_diagonal(links, 0)
        strongest[own] = links.max(axis=1) / len(sample)
    # Somewhat more than the largest of that many correlations would be by chance.
    by_chance = (np.sqrt(2 * np.log(max(1, len(cells)))) + 0.5) / np.sqrt(len(sample))
    is_lone = (strongest < by_chance) & (dips(sample) <= 0)
    return replace(sample, floors=sample.floors + LONE_VARIANCE * is_lone)
