"""How a method's number of clusters is chosen."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from numbers import Integral
from typing import ClassVar

import numpy as np

from mixmedoids.errors import InputError, quoted
from mixmedoids.scores import silhouettes
from mixmedoids.study.parts import KRule
from mixmedoids.study.plugins import Function
from mixmedoids.study.tasks import Fit, Rows

FitWith = Callable[[int], Fit | None]


@dataclass(frozen=True)
class KnownK(KRule):
    def choose(self, fit_with: FitWith, rows: Rows) -> Fit | None:
        return fit_with(rows.data.k)

    @property
    def statement(self) -> str:
        return "the true k is given, unless they take none"


@dataclass(frozen=True)
class RangeRule(KRule):
    least: int
    most: int

    @property
    def tries(self) -> int:
        return self.most - self.least + 1

    @property
    def largest_k(self) -> int:
        return self.most

    @property
    def ks(self) -> range:
        return range(self.least, self.most + 1)


@dataclass(frozen=True)
class BySilhouette(RangeRule):
    makes_matrix: ClassVar[bool] = True

    def choose(self, fit_with: FitWith, rows: Rows) -> Fit | None:
        best, widest, seconds = None, -np.inf, 0.0
        gower_matrix = cache(rows.gower_matrix)
        for fit in filter(None, map(fit_with, self.ks)):
            seconds, matrix = seconds + fit.seconds, fit.task.matrix
            # A distance that is learned for each k would favour its own clusters every time.
            if matrix is None or fit.task.matrix_depends_on_k:
                matrix = gower_matrix()
            if (width := round(silhouettes(matrix, fit.labels).mean(), 10)) > widest:
                best, widest = fit, width
        return replace(best, seconds=seconds) if best else None

    @property
    def statement(self) -> str:
        return (
            f"k is that from {self.least} to {self.most} with the highest mean silhouette (under "
            "Gower's distance, if the pipeline has none or learns one for each k)"
        )


@dataclass(frozen=True)
class ByFunction(RangeRule):
    """function(frame, candidates, **params) returns k, given the labels of each k."""

    function: Function

    def check(self) -> None:
        self.function.check_signature("frame", "candidates")

    def choose(self, fit_with: FitWith, rows: Rows) -> Fit | None:
        # The chosen fit is made again, as the others' matrices may be too large to keep.
        candidates, seconds = {}, 0.0
        for fit in filter(None, map(fit_with, self.ks)):
            candidates[fit.task.k], seconds = fit.labels, seconds + fit.seconds
        if not candidates:
            return None
        k = self.function(rows.table.to_frame(), dict(candidates))
        if not isinstance(k, Integral) or int(k) not in candidates:
            raise InputError(
                f"{self.function.reference} returned {quoted(k)}. Return one of {list(candidates)}."
            )
        chosen = fit_with(int(k))
        return replace(chosen, seconds=seconds) if chosen else None

    @property
    def statement(self) -> str:
        return f"{self.function.reference} chooses k from {self.least} to {self.most}"
