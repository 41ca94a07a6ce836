"""Measure how thin the rows lie between groups."""

from itertools import combinations

import numpy as np

from mixmedoids.analysis.evidence import Survey
from mixmedoids.distances.learned.em import Fit, refine
from mixmedoids.distances.learned.sample import Sample

LEAST_SIDE = 0.02  # the share of the rows on either side of a valley
LEAST_PART = 0.1  # of a side's rows, for a group to count as its nearest
WINDOW = 0.35  # over which a density is taken, as a share of the way from the valley to a peak
TOUCHING = 0.5  # two clusters with a shallower valley between them touch
MOST_CLUSTERS = 30


def islands(survey: Survey, labels: np.ndarray) -> list[list[int]]:
    """Return the sets of clusters that touch one another, or none if that cannot be told.

    `labels` are those of all the table's rows.
    """
    k, own = labels.max() + 1, labels[survey.rows]
    if k > MOST_CLUSTERS or np.bincount(own, minlength=k).min() < 2:
        return []
    memberships = (own == np.arange(k)[:, None]).astype(float)
    fit = refine(survey.sample, memberships, survey.fit(k).mixture.block_columns, 1)
    evidence, island = fit.mixture.evidence(survey.sample.features), np.arange(k)
    for a, b in combinations(range(k), 2):
        odds = (evidence[a] - evidence[b])[(own == a) | (own == b)]
        sides = odds[odds > 0], -odds[odds <= 0]
        if max(_depth(side, np.zeros(len(side), int)) for side in sides) > TOUCHING:
            island[island == island[b]] = island[a]
    return sorted(np.flatnonzero(island == name).tolist() for name in np.unique(island))


def clearest_valley(fit: Fit, sample: Sample) -> float:
    """Return the density of rows between the two sides that part best, over that beside it.

    Rows are placed by their log odds for one side. Slices of one cloud give about 1.
    """
    side = _best_side(fit.memberships)
    if side is None:
        return 1.0
    evidence = fit.mixture.evidence(sample.features)
    odds = abs(evidence[side].max(axis=0) - evidence[~side].max(axis=0))
    groups = evidence.argmax(axis=0)
    return max(_depth(odds[rows], groups[rows]) for rows in (side[groups], ~side[groups]))


def _depth(odds: np.ndarray, groups: np.ndarray) -> float:
    """Compare one side's rows at the border with those at the heart of its nearest group."""
    sizeable = np.flatnonzero(np.bincount(groups) >= max(2, LEAST_PART * len(groups)))
    if len(sizeable) == 0:
        return 1.0
    places = odds / (min(np.median(odds[groups == group]) for group in sizeable) + 1e-9)
    on_the_way = ((places >= WINDOW) & (places <= 1)).sum() * WINDOW / (1 - WINDOW)
    at_heart = (abs(places - 1) < WINDOW).sum() / 2
    # Half an imagined row in each window keeps a handful of rows from proving a valley.
    return float(((places < WINDOW).sum() + 0.5) / (max(on_the_way, at_heart) + 0.5))


def _best_side(memberships: np.ndarray) -> np.ndarray | None:
    """Split the components into the two sides that the fewest rows are in doubt between."""
    k, rows = memberships.shape
    sides = (np.arange(1, 2 ** (k - 1))[:, None] >> np.arange(k)) % 2
    sizes = sides @ memberships.sum(axis=1)
    doubt = (sides @ (memberships @ memberships.T) * (1 - sides)).sum(axis=1)
    is_allowed = np.minimum(sizes, rows - sizes) >= max(2.5, LEAST_SIDE * rows)
    if not is_allowed.any():
        return None
    relative = (doubt[is_allowed] + 0.1) / (sizes * (rows - sizes))[is_allowed]
    return sides[is_allowed][relative.argmin()] == 1
