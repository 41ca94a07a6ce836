"""Cluster a typed table: on its whole distance matrix or, past a size, without one."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.methods import Clustering, Method, cluster
from mixmedoids.clustering.sampled import cluster_sampled
from mixmedoids.distances.fitting import fit_terms
from mixmedoids.distances.gdf import Gdf
from mixmedoids.distances.pairwise import distance_matrix, points_of
from mixmedoids.errors import InputError, check_count
from mixmedoids.machine import check_matrix_fits
from mixmedoids.model.prediction import TableModel
from mixmedoids.table.columns import Table

MAX_EXACT_ROWS = 10_000  # its matrix takes 0.8 GB
Progress = Callable[[str], None]


def silent(step: str) -> None:
    """Report no progress."""


class Problem:
    """A table under one distance. Several fits share its matrix."""

    def __init__(self, table: Table, gdf: Gdf, max_exact_rows: int | None) -> None:
        if max_exact_rows is not None:
            check_count("max_exact_rows", max_exact_rows, 0)
        self.table = table
        self.is_exact = max_exact_rows is None or len(table) <= max_exact_rows
        if self.is_exact:
            remedy = "Lower max_exact_rows (--max-exact-rows) to use the large-table method."
            check_matrix_fits(len(table), len(table), remedy)
        self.terms = fit_terms(table, gdf, for_new_rows=True)
        self.points = points_of(table, self.terms)

    @cached_property
    def matrix(self) -> Matrix:
        return Matrix(distance_matrix(self.terms, self.points))

    @property
    def notice(self) -> str:
        return (
            f"With {len(self.table):,} rows, the large-table method is used: it labels every row, "
            "but searches for medoids on samples. To hold the whole matrix "
            f"({8e-9 * len(self.table) ** 2:,.1f} GB), raise max_exact_rows (--max-exact-rows)."
        )

    def fit(self, k: int, method: Method, seed: int, progress: Progress = silent) -> Clustering:
        if self.is_exact:
            found = cluster(self.matrix, k, method, seed)
        else:
            found = cluster_sampled(self.terms, self.points, k, method, seed, progress)
        if not np.isfinite(found.total):
            raise InputError("The distances overflow. Rescale the columns, or lower the weights.")
        return found

    def model(self, medoids: np.ndarray) -> TableModel:
        return TableModel(medoids, self.table.take(medoids), self.terms)
