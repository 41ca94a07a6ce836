"""What labels new rows. It holds nothing of the fit but the medoids and the fitted distance."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mixmedoids.clustering.matrix import check_distances, float_matrix, nearest_medoids
from mixmedoids.clustering.rounding import rounding_of
from mixmedoids.clustering.sampled import label_rows
from mixmedoids.distances.kernel import Points
from mixmedoids.distances.metrics import Distance
from mixmedoids.distances.pairwise import distance_matrix
from mixmedoids.machine import check_matrix_fits
from mixmedoids.table.columns import Table
from mixmedoids.table.encoding import encode


@dataclass(frozen=True)
class TableModel:
    medoid_rows: np.ndarray
    medoids: Table
    distance: Distance
    level_counts: list[np.ndarray] | None = None  # the fitted rows with each level of each label

    def encoded(self, frame: Any) -> Table:
        return encode(frame, self.medoids)

    def _points(self, table: Table) -> tuple[Points, Points]:
        return self.distance.points(self.medoids), self.distance.points(table)

    def nearest(self, table: Table) -> tuple[np.ndarray, np.ndarray]:
        return label_rows(self.distance.terms, *self._points(table))

    def distances(self, table: Table) -> np.ndarray:
        check_matrix_fits(len(table), len(self.medoids), "Pass fewer rows at a time.")
        return distance_matrix(self.distance.terms, *self._points(table)).T


@dataclass(frozen=True)
class MatrixModel:
    """A fit on precomputed distances; new rows come as their distances to the fitted ones."""

    medoid_rows: np.ndarray

    def encoded(self, frame: Any) -> np.ndarray:
        values = float_matrix(frame)
        rounding = rounding_of(values)[1]
        check_distances(values, lambda at: str(list(divmod(at, values.shape[1]))), rounding)
        return values[:, self.medoid_rows].clip(0)

    def nearest(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return nearest_medoids(np.ascontiguousarray(values.T))

    def distances(self, values: np.ndarray) -> np.ndarray:
        return values
