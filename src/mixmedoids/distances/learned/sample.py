"""The rows that a mixture is fitted to, with what each column counts for."""

from dataclasses import dataclass, replace

import numpy as np

from mixmedoids.compiled import kernel
from mixmedoids.distances.learned.features import Features, Levels
from mixmedoids.distances.learned.mixture import Components, estimate
from mixmedoids.distances.learned.redundancy import novelty

# In units of the column's variance. Without a floor, a component would close in on one value.
LEAST_VARIANCE = 0.01
USUAL_TIES, TIE_VARIANCE = 0.15, 0.6  # a value that is commoner still, such as a zero, raises it


@dataclass(frozen=True)
class Sample:
    features: Features
    weights: np.ndarray  # the numeric columns', then the label columns'
    floors: np.ndarray  # each numeric column's least variance

    @classmethod
    def of(
        cls, tamed: np.ndarray, codes: np.ndarray, levels: Levels, weights: np.ndarray
    ) -> "Sample":
        features = Features.of(tamed, codes, levels)
        return cls(features, weights * novelty(features), _variance_floors(np.sort(tamed, axis=1)))

    def __len__(self) -> int:
        return len(self.features)

    def first(self, rows: int) -> "Sample":
        return self if rows >= len(self) else replace(self, features=self.features.first(rows))

    def components(self, memberships: np.ndarray) -> Components:
        """Estimate the components from memberships by start, component and row."""
        starts, k, rows = memberships.shape
        sums = (memberships.reshape(-1, rows) @ self.features.values.T).reshape(starts, k, -1)
        return estimate(sums, self.features.bounds, self.weights, self.floors)


@kernel
def _variance_floors(ascending: np.ndarray) -> np.ndarray:
    """Each value stands for a stretch as wide as the gap to its nearest neighbour."""
    floors = np.empty(len(ascending))
    for column in range(len(ascending)):
        values, filled = ascending[column], 0
        while filled < len(values) and values[filled] == values[filled]:
            filled += 1
        begin, rounding, commonest = 0, 0.0, 0
        for end in range(1, filled + 1):
            if end < filled and values[end] == values[begin]:
                continue
            below = values[begin] - values[begin - 1] if begin > 0 else np.inf
            above = values[end] - values[begin] if end < filled else np.inf
            if min(below, above) < np.inf:
                rounding += (end - begin) * min(below, above) ** 2 / 12
            begin, commonest = end, max(commonest, end - begin)
        ties = max(0.0, (commonest - 1) / max(filled, 1) - USUAL_TIES)
        floors[column] = LEAST_VARIANCE + rounding / max(filled, 1) + TIE_VARIANCE * ties
    return floors
