"""The kinds of distance in a study."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mixmedoids.clustering.matrix import checked_matrix
from mixmedoids.distances.metrics import Learned, Metric, fit_distance
from mixmedoids.distances.pairwise import distance_matrix
from mixmedoids.errors import InputError
from mixmedoids.study.parts import Distance, MatrixOf
from mixmedoids.study.plugins import Function
from mixmedoids.table.columns import Table


@dataclass(frozen=True, kw_only=True)
class MetricDistance(Distance):
    """A GDF, or the learned distance."""

    metric: Metric

    def fit(self, table: Table, k: int, seed: int) -> MatrixOf:
        fitted = fit_distance(table, self.metric, k, seed)
        points = fitted.points(table)
        return lambda rows: distance_matrix(fitted.terms, points.take(rows))

    @property
    def depends_on_k(self) -> bool:
        return isinstance(self.metric, Learned)

    @property
    def weights(self) -> Mapping[str, float]:
        return self.metric.weights


@dataclass(frozen=True, kw_only=True)
class FunctionDistance(Distance):
    """function(frame, **params) returns the matrix. It is given `k` and `rng` if it needs them."""

    function: Function

    @cached_property
    def _needs(self) -> list[str]:
        return [name for name in ("k", "rng") if self.function.requires(name)]

    def check(self) -> None:
        needs = self._needs if callable(self.function.target) else []
        self.function.check_signature("frame", **dict.fromkeys(needs))

    def fit(self, table: Table, k: int, seed: int) -> MatrixOf:
        on_offer, n = {"k": k, "rng": np.random.default_rng(seed)}, len(table)
        returned = self.function(table.to_frame(), **{name: on_offer[name] for name in self._needs})
        with self.function.blamed():
            shape = np.shape(returned)
        if shape != (n, n):
            raise InputError(f"It returned shape {shape}. Return {n} x {n}.")
        values = checked_matrix(returned).values
        return lambda rows: values if len(rows) == n else values[np.ix_(rows, rows)]

    @property
    def depends_on_k(self) -> bool:
        return "k" in self._needs

    def matrix_entries(self, rows: int, clustered: int) -> int:
        return rows**2 + clustered**2


@dataclass(frozen=True, kw_only=True)
class NoDistance(Distance):
    """It stands beside a method that needs none."""

    def fit(self, table: Table, k: int, seed: int) -> MatrixOf:
        return lambda rows: None

    def matrix_entries(self, rows: int, clustered: int) -> int:
        return 0


NO_DISTANCE = NoDistance(name="none", family="none", label="none")
