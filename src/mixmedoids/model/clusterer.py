"""Cluster a typed table: on its whole distance matrix or, past a size, without one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mixmedoids.clustering.centred import cluster_centred
from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.methods import METHODS, Clustering, GivenStart, Method, cluster
from mixmedoids.clustering.sampled import cluster_sampled, label_rows
from mixmedoids.distances.gdf import Gdf
from mixmedoids.distances.kernel import Points
from mixmedoids.distances.learned.distance import LearnedDistance
from mixmedoids.distances.learned.learner import MOST_COMPONENTS, Learner
from mixmedoids.distances.metrics import Distance, GdfDistance, Learned, Metric
from mixmedoids.distances.pairwise import distance_matrix
from mixmedoids.distances.terms import fit_terms
from mixmedoids.errors import InputError, check_count
from mixmedoids.machine import check_matrix_fits
from mixmedoids.model.prediction import TableModel
from mixmedoids.table.columns import Table

MAX_EXACT_ROWS = 10_000  # its matrix takes 0.8 GB
SMALL_ROWS = 500  # up to here, PAM on the whole learned matrix is as quick as without it
DRAFT_ROWS, DRAFT_ROWS_OF_A_GROUP = 120, 8
Progress = Callable[[str], None]


def silent(step: str) -> None:
    """Report no progress."""


@dataclass(frozen=True)
class TableFit:
    clustering: Clustering
    model: TableModel
    is_exact: bool  # the method ran on the whole matrix
    notice: str  # empty unless the table has more than max_exact_rows


class Clusterer(ABC):
    """Clusters one table under one metric. Fits with several k share what they can."""

    def __init__(self, table: Table, max_exact_rows: int | None, seed: int) -> None:
        if max_exact_rows is not None:
            check_count("max_exact_rows", max_exact_rows, 0)
        self.table, self.max_exact_rows, self.seed = table, max_exact_rows, seed
        self.is_large = max_exact_rows is not None and len(table) > max_exact_rows

    @abstractmethod
    def fit(self, k: int, method: Method, progress: Progress = silent) -> TableFit:
        """Return k clusters, and the model that labels new rows."""

    @cached_property
    def _level_counts(self) -> list[np.ndarray]:
        columns = zip(self.table.discrete_columns, self.table.codes, strict=True)
        return [
            np.bincount(codes + 1, minlength=len(item.levels) + 1)[1:] for item, codes in columns
        ]

    def _check_memory(self) -> None:
        remedy = "Lower max_exact_rows (--max-exact-rows) to use the large-table method."
        check_matrix_fits(len(self.table), len(self.table), remedy)

    def _result(
        self, clustering: Clustering, distance: Distance, is_exact: bool, how: str
    ) -> TableFit:
        """`how` says what the large-table method does."""
        if not np.isfinite(clustering.total):
            raise InputError("The distances overflow. Rescale the columns, or lower the weights.")
        notice = f"With {len(self.table):,} rows, the large-table method is used: {how}"
        model = TableModel(
            clustering.medoids, self.table.take(clustering.medoids), distance, self._level_counts
        )
        return TableFit(clustering, model, is_exact, notice if self.is_large else "")


class GdfClusterer(Clusterer):
    def __init__(self, table: Table, gdf: Gdf, max_exact_rows: int | None, seed: int) -> None:
        super().__init__(table, max_exact_rows, seed)
        if not self.is_large:
            self._check_memory()
        self.distance = GdfDistance(fit_terms(table, gdf, for_new_rows=True))
        self.points = self.distance.points(table)

    @cached_property
    def matrix(self) -> Matrix:
        return Matrix(distance_matrix(self.distance.terms, self.points))

    def fit(self, k: int, method: Method, progress: Progress = silent) -> TableFit:
        if self.is_large:
            terms = self.distance.terms
            clustering = cluster_sampled(terms, self.points, k, method, self.seed, progress)
        else:
            clustering = cluster(self.matrix, k, method, self.seed)
        how = (
            "it labels every row, but searches for medoids on samples. To hold the whole matrix "
            f"({8e-9 * len(self.table) ** 2:,.1f} GB), raise max_exact_rows (--max-exact-rows)."
        )
        return self._result(clustering, self.distance, not self.is_large, how)


class LearnedClusterer(Clusterer):
    """All is done in the learner's order of the rows, and only the result is put back."""

    def __init__(self, table: Table, learner: Learner, max_exact_rows: int | None) -> None:
        super().__init__(table, max_exact_rows, learner.seed)
        if max_exact_rows is None:
            self._check_memory()
        self.learner = learner

    def fit(self, k: int, method: Method, progress: Progress = silent) -> TableFit:
        learner, order = self.learner, self.learner.order
        distance = learner.distance(k)
        points = distance.points_of_cells(learner.numeric, learner.codes)
        if isinstance(method.start, GivenStart):
            method = replace(method, start=GivenStart(order.argsort()[method.start.rows]))
        clustering, is_exact = self._cluster(distance, points, k, method, progress)
        if not isinstance(method.start, GivenStart):
            clustering = _by_size(clustering, distance, points)
        labels = np.empty_like(clustering.labels)
        labels[order] = clustering.labels
        how = "it labels every row, but learns the distance on a sample and starts from one."
        clustering = clustering._replace(medoids=order[clustering.medoids], labels=labels)
        return self._result(clustering, distance, is_exact, how)

    def _cluster(
        self, distance: LearnedDistance, points: Points, k: int, method: Method, progress: Progress
    ) -> tuple[Clustering, bool]:
        terms, components = distance.terms, distance.embedding.components
        needs_no_matrix = method == METHODS["pam"] and k <= MOST_COMPONENTS
        # An island may have no row in the sample.
        rows = points.size if len(distance.embedding.islands.centres) else len(self.learner.sample)
        spares_time = self.max_exact_rows is not None and points.size > SMALL_ROWS
        if needs_no_matrix and (spares_time or self.is_large):
            sample = _draft_rows(points.numeric[:components, :rows], k)
            return cluster_centred(terms, points, sample, k, method, self.seed), False
        if self.is_large:
            return cluster_sampled(terms, points, k, method, self.seed, progress), False
        self._check_memory()
        return cluster(Matrix(distance_matrix(terms, points)), k, method, self.seed), True


def clusterer_for(table: Table, metric: Metric, max_exact_rows: int | None, seed: int) -> Clusterer:
    if isinstance(metric, Learned):
        return LearnedClusterer(table, Learner(table, metric.weights, seed), max_exact_rows)
    return GdfClusterer(table, metric, max_exact_rows, seed)


def _draft_rows(memberships: np.ndarray, k: int) -> np.ndarray:
    """Return the first rows, and the first of each group, so that a rare one is among them."""
    # Where groups must be divided, the place of the medoids is less plain.
    count = DRAFT_ROWS if k == len(memberships) else SMALL_ROWS
    rows = [np.arange(min(count, memberships.shape[1]))]
    rows += [np.flatnonzero(chances > 0.5)[:DRAFT_ROWS_OF_A_GROUP] for chances in memberships]
    return np.unique(np.concatenate(rows))


def _by_size(clustering: Clustering, distance: LearnedDistance, points: Points) -> Clustering:
    """Number the clusters from the largest down; equal ones by their medoids' cells."""
    medoids = points.take(clustering.medoids)
    numbers = medoids.numeric[distance.embedding.components :]
    ranked = np.lexsort((*medoids.codes[::-1], *numbers[::-1], -np.bincount(clustering.labels)))
    # A row that is as near to two medoids goes to the first, so it must be labelled again.
    labels, gaps = label_rows(distance.terms, medoids.take(ranked), points)
    return clustering._replace(
        medoids=clustering.medoids[ranked], labels=labels, total=float(gaps.sum())
    )
