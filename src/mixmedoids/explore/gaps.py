"""Measure how thinly the rows lie between groups.

The valley between two groups is the density of rows at their border over that at their hearts,
with rows placed by their log odds. It is near 0 across a gap, and near 1 between slices of a cloud.
"""

from itertools import combinations

import numpy as np

from mixmedoids.distances.learned.em import Fit, refine
from mixmedoids.distances.learned.sample import Sample
from mixmedoids.explore.evidence import Survey

LEAST_SIDE = 0.02  # the share of the rows on either side of a gap
WINDOW = 0.35  # over which a density is taken, as a share of the way from the border to the heart
CERTAIN = 40.0  # log odds beyond which a row is simply far from the border
TOUCHING = 0.5  # two clusters with a shallower valley between them touch
MOST_CLUSTERS = 30


def clearest_valley(fit: Fit, sample: Sample) -> float:
    """Split the groups into the two sides that part best; return the shallowest valley across."""
    evidence = fit.mixture.evidence(sample.features)
    (k, rows), groups = evidence.shape, evidence.argmax(axis=0)
    sides = (np.arange(1, 2 ** (k - 1))[:, None] >> np.arange(k)) % 2 == 1
    sizes = sides @ np.bincount(groups, minlength=k)
    sides = sides[np.minimum(sizes, rows - sizes) >= max(3, LEAST_SIDE * rows)]
    across = _valleys(evidence, groups) * (sides[:, :, None] != sides[:, None, :])
    return float(across.max(axis=(1, 2)).min(initial=1.0))


def islands(survey: Survey, labels: np.ndarray) -> list[list[int]]:
    """Return the sets of clusters that touch one another, or none if that cannot be told.

    `labels` are those of all the table's rows.
    """
    k, own = labels.max() + 1, labels[survey.rows]
    if k > MOST_CLUSTERS or np.bincount(own, minlength=k).min() < 2:
        return []
    memberships = (own == np.arange(k)[:, None]).astype(float)
    fit = refine(survey.sample, memberships, survey.fit(k).mixture.block_columns, 1)
    valleys, island = _valleys(fit.mixture.evidence(survey.sample.features), own), np.arange(k)
    for a, b in np.argwhere(valleys > TOUCHING):
        island[island == island[b]] = island[a]
    return sorted(np.flatnonzero(island == name).tolist() for name in np.unique(island))


def _valleys(evidence: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return the valley between each group and each later one; 0 if either has hardly a row."""
    valleys = np.zeros((len(evidence), len(evidence)))
    members = [np.flatnonzero(groups == group) for group in range(len(evidence))]
    for a, b in combinations([group for group, rows in enumerate(members) if len(rows) > 1], 2):
        rows = np.concatenate([members[a], members[b]])
        odds = evidence[a, rows] - evidence[b, rows]
        valleys[a, b] = max(_depth(odds[odds > 0]), _depth(-odds[odds <= 0]))
    return valleys


def _depth(odds: np.ndarray) -> float:
    if len(odds) < 2:
        return 1.0
    odds = np.sort(np.minimum(odds, CERTAIN))
    heart = (odds[(len(odds) - 1) // 2] + odds[len(odds) // 2]) / 2
    edges = heart * np.array([WINDOW, 1 - WINDOW, 1, 1 + WINDOW])
    at_border, below_heart, half, up_to_heart = np.searchsorted(odds, edges, "right")
    on_the_way = (half - at_border) * WINDOW / (1 - WINDOW)
    # Half an imagined row in each window keeps a handful of rows from proving a valley.
    return float((at_border + 0.5) / (max(on_the_way, (up_to_heart - below_heart) / 2) + 0.5))
