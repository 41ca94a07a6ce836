"""What a method is given, and what it gives back."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from mixmedoids.datasets.labelled import Labelled
from mixmedoids.distances.gdf import METRICS
from mixmedoids.distances.metrics import fit_distance
from mixmedoids.distances.pairwise import distance_matrix
from mixmedoids.machine import check_matrix_fits
from mixmedoids.scores import contingency
from mixmedoids.study.encoding import encoded
from mixmedoids.table.columns import Table

Input = Literal["table", "encoded", "matrix"]


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows that are clustered together, the same for every distance and method."""

    data: Labelled
    positions: np.ndarray
    seed: int

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def table(self) -> Table:
        return self.data.table.take(self.positions)

    @cached_property
    def classes(self) -> np.ndarray:
        return self.data.classes[self.positions]

    def gower_matrix(self) -> np.ndarray:
        """A yardstick that is the same for all pipelines."""
        check_matrix_fits(len(self), len(self), "Use fewer rows, or `subsets`.")
        gower = fit_distance(self.table, METRICS["gower"], 1, 0)
        return distance_matrix(gower.terms, gower.points(self.table))


@dataclass(frozen=True)
class Task:
    rows: Rows
    k: int
    matrix: np.ndarray | None  # None for a method that needs no distance
    matrix_depends_on_k: bool = False

    def as_input(self, form: Input) -> Any:
        """Return a copy, which other people's code may change."""
        if form == "table":
            return self.rows.table.to_frame()
        if form == "encoded":
            return encoded(self.rows.table)
        return None if self.matrix is None else self.matrix.copy()


@dataclass(frozen=True)
class Fit:
    task: Task
    labels: np.ndarray  # numbered from 0, with no gap
    seconds: float
    total_distance: float | None = None  # to the medoids, if there are any
    iterations: int | None = None
    repaired: bool = False

    @property
    def clusters(self) -> int:
        return int(self.labels.max()) + 1

    @cached_property
    def scored(self) -> tuple[np.ndarray, np.ndarray]:
        """The classes and labels of the rows that have a class."""
        classes = self.task.rows.classes
        return classes[classes >= 0], self.labels[classes >= 0]

    @cached_property
    def contingency(self) -> np.ndarray:
        return contingency(*self.scored)
