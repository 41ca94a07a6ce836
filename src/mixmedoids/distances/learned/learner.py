"""Learn the distance of a table."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from itertools import compress
from typing import Any

import numpy as np

from mixmedoids.distances.kernel import SQUARED, Terms
from mixmedoids.distances.learned.distance import Embedding, LearnedDistance
from mixmedoids.distances.learned.em import Fit
from mixmedoids.distances.learned.exact import CELL_GRID, one_blas_thread
from mixmedoids.distances.learned.features import Features, common_levels
from mixmedoids.distances.learned.islands import Islands, find_islands
from mixmedoids.distances.learned.sample import Sample
from mixmedoids.distances.learned.search import best_mixture, without_twins
from mixmedoids.distances.learned.taming import fit_taming, tame, without_spikes
from mixmedoids.distances.missing import mean_discrete_term
from mixmedoids.distances.rows import content_order
from mixmedoids.distances.terms import column_weights
from mixmedoids.table.columns import Table

LEARNING_ROWS = 10_000
LEARNING_CELLS = 30_000_000  # of the features; a very wide table is learned on fewer rows
MOST_COMPONENTS = 50  # further clusters divide these groups
WITHIN = 0.05  # what the columns add for two random rows; two groups lie 1 apart
LEAST_RELEVANCE = 0.1
WEIGHT_RANGE = 1e6
# Groups are spare if they add no more than this share of the evidence, and this much for each row.
SPARE_SHARE, SPARE_GAIN = 0.05, 0.01


class Learner:
    """A table's cells in a random order that their content and the seed decide.

    So nothing that is done with them depends on the order in which the rows came, and the first
    rows are a random sample.
    """

    def __init__(self, table: Table, weights: Mapping[Any, float], seed: int) -> None:
        given, split = column_weights(table, weights), len(table.numeric)
        counts = (given > 0) & np.concatenate([_varies(table.numeric), _labels_vary(table.codes)])
        self.names = [column.name for column in compress(table.columns, counts)]
        self.numeric_columns = np.flatnonzero(counts[:split])
        self.label_columns = np.flatnonzero(counts[split:])
        numeric, codes = table.numeric[counts[:split]], table.codes[counts[split:]]
        shuffle = np.random.default_rng(seed).permutation(len(table))
        self.order, self.seed = content_order(numeric, codes)[shuffle], seed
        self.numeric, self.codes = numeric.take(self.order, 1), codes.take(self.order, 1)
        # Weights are relative: the middle one counts as one column.
        self.weights = given[counts]
        if counts.any():
            middle = float(np.sort(self.weights)[(counts.sum() - 1) // 2])
            bounded = self.weights.clip(middle / WEIGHT_RANGE, middle * WEIGHT_RANGE)
            self.weights = bounded / middle

        self.levels = common_levels(self.codes[:, :LEARNING_ROWS])
        width = 1 + 3 * len(numeric) + len(self.levels.codes)
        rows = slice(min(LEARNING_ROWS, max(1000, LEARNING_CELLS // width)))
        self.taming = fit_taming(self.numeric[:, rows], len(self.weights))
        tamed = without_spikes(tame(self.numeric[:, rows], self.taming), self.taming)
        self.sample = Sample.of(tamed, self.codes[:, rows], self.levels, self.weights)

    def features_of(self, numeric: np.ndarray, codes: np.ndarray) -> Features:
        """Prepare other rows of the same columns as the table's own were."""
        tamed = without_spikes(tame(numeric, self.taming), self.taming)
        return Features.of(tamed, codes, self.levels)

    def fit(self, k: int, sample: Sample | None = None) -> Fit:
        """Fit a mixture to the table's sample, or to another in the same way."""
        sample = sample or self.sample
        components = min(k, MOST_COMPONENTS, len(sample)) if len(self.weights) else 1
        with one_blas_thread():
            return best_mixture(sample, components, np.random.default_rng([self.seed, components]))

    def distance(self, k: int) -> LearnedDistance:
        sample, fit, islands = self._with_islands(k)
        with one_blas_thread():
            fit = without_twins(sample, fit)
            relevance = LEAST_RELEVANCE + explained(sample.features, fit.memberships)
        embedding = Embedding(
            self.numeric_columns, self.label_columns, self.taming, self.levels, fit.mixture, islands
        )
        terms = self.terms(embedding.components, WITHIN, self.weights * relevance)
        return LearnedDistance(terms, embedding)

    def _with_islands(self, k: int) -> tuple[Sample, Fit, Islands]:
        """Give islands those of the k groups that the other rows can spare."""
        none = Islands(np.zeros((0, len(self.numeric))))
        is_sampled = self.numeric.shape[1] > len(self.sample)
        islands = find_islands(self.numeric, self.taming) if is_sampled and k > 1 else none
        if len(islands.centres):
            rows = np.flatnonzero(
                islands.members(self.numeric[:, : len(self.sample)], self.taming) < 0
            )
            features = self.features_of(self.numeric[:, rows], self.codes[:, rows])
            sample = replace(self.sample, features=features)
            fit = cache(lambda groups: self.fit(groups, sample))
            loss = SPARE_SHARE * (fit(k).score - fit(1).score) + SPARE_GAIN * len(sample)
            counts = range(max(1, k - len(islands.centres)), k)
            spare = len(counts) - bisect_left(
                counts, True, key=lambda groups: fit(groups).score >= fit(k).score - loss
            )
            if spare:
                return sample, fit(k - spare), Islands(islands.centres[:spare])
        return self.sample, self.fit(k), none

    def terms(self, components: int, total: float, weights: np.ndarray) -> Terms:
        """Give the columns a share of `total` each, as their term for two rows that differ."""
        weights, split = total * weights / max(weights.sum(), 1e-300), len(self.numeric)
        mismatch = [mean_discrete_term(codes[: len(self.sample)], None) for codes in self.codes]
        return Terms(
            part=SQUARED,
            omega=1.0,
            square_discrete=False,
            numeric_weight=np.concatenate([np.full(components, 0.5), weights[:split] / 2]),
            numeric_missing=np.concatenate([np.zeros(components), weights[:split]]),
            discrete_weight=weights[split:],
            discrete_missing=weights[split:] * mismatch,
            lookup_levels=np.zeros(len(self.codes), np.int64),
            lookup=np.zeros(0),
        )


def _varies(numeric: np.ndarray) -> np.ndarray:
    return np.fmin.reduce(numeric, axis=1) < np.fmax.reduce(numeric, axis=1)


def _labels_vary(codes: np.ndarray) -> np.ndarray:
    # As unsigned numbers, the codes of empty cells are the largest.
    return codes.view(np.uint32).min(axis=1) < codes.max(axis=1)


def explained(features: Features, memberships: np.ndarray) -> np.ndarray:
    """Return the share of each column's variance that lies between the components."""
    sums = memberships @ features.linear.T
    sizes, rows = memberships.sum(axis=1, keepdims=True) + 1e-9, len(features)
    totals = features.linear.sum(axis=1)
    between = (sums * sums / sizes).sum(axis=0) - totals * totals / rows
    variance = totals - totals * totals / rows  # of an indicator
    variance[: features.numeric] = rows
    columns = features.numeric + len(features.bounds) - 1
    between, variance = (np.bincount(features.owners, x, columns) for x in (between, variance))
    return (between / np.maximum(variance, 1 / CELL_GRID)).clip(0, 1)
