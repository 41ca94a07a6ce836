"""The kinds of method in a study: k-medoids, functions that return labels, and estimators."""

import inspect
import logging
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.util import find_spec
from time import perf_counter
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from mixmedoids.clustering import methods as k_medoids
from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.tie_rules import TiedMatrix, TieRule
from mixmedoids.errors import InputError, quoted, suggestion
from mixmedoids.study.parts import Method
from mixmedoids.study.plugins import Function
from mixmedoids.study.tasks import Fit, Input, Task

PLUGIN_SLOWDOWN = 30
K_PARAMETERS = ("n_clusters", "n_components")
log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class MedoidMethod(Method):
    settings: k_medoids.Method
    own_start: Function | None = None  # in place of that of the settings
    fails_on_identical_start: bool = False
    ties: TieRule = "first"

    @property
    def needs_distance(self) -> bool:
        return True

    def settings_for(self, task: Task, matrix: Matrix) -> k_medoids.Method:
        return replace(self.settings, start=self.own_start) if self.own_start else self.settings

    def check(self) -> None:
        super().check()
        if self.own_start:
            self.own_start.check_signature("distances", "k", "rng")

    def seconds(self, rows: int) -> float:
        ours = (2 + self.settings.restarts / 4) * (4e-5 + 1e-9 * rows**2)
        return ours * PLUGIN_SLOWDOWN if self.own_start or self.ties != "first" else ours

    def warm_up(self) -> None:
        self.check()
        line = np.arange(12.0) ** 2
        k_medoids.cluster(Matrix(abs(line[:, None] - line)), 3, self.settings)

    def fit(self, task: Task, seed: int) -> Fit | None:
        assert task.matrix is not None
        began = perf_counter()
        if self.ties == "first":
            matrix = Matrix(task.matrix)
        else:
            matrix = TiedMatrix(task.matrix, self.ties, seed)
        clustering = k_medoids.cluster(matrix, task.k, self.settings_for(task, matrix), seed)
        seconds = perf_counter() - began
        if self.fails_on_identical_start and clustering.identical_start:
            return None
        return Fit(
            task,
            clustering.labels,
            seconds,
            total_distance=clustering.total,
            iterations=clustering.iterations,
            repaired=clustering.repaired,
        )


@dataclass(frozen=True, kw_only=True)
class LabelMethod(Method):
    """function(data, k, rng, **params) returns a label for each row, or None if it fails."""

    function: Function
    input: Input
    errors_are_failures: bool = False
    libraries: list[str] = field(default_factory=list)  # that a baseline imports when it runs
    matrix_copies: ClassVar[int] = 3

    @property
    def needs_distance(self) -> bool:
        return self.input == "matrix"

    def check(self) -> None:
        super().check()
        for library in self.libraries:
            if find_spec(package := library.partition(".")[0]) is None:
                raise InputError(
                    f"{quoted(self.family)} needs the library {package}. Run `pip install "
                    f"{package}`, or install mixmedoids with its extra [baselines]."
                )
        self.function.check_signature("data", "k", "rng")

    def seconds(self, rows: int) -> float:
        return 0.02 + 1e-3 * rows

    def warm_up(self) -> None:
        self.check()
        for library in self.libraries:
            import_module(library)

    def fit(self, task: Task, seed: int) -> Fit | None:
        data, rng = task.as_input(self.input), np.random.default_rng(seed)
        self.function.seed_globally(rng)
        began = perf_counter()
        try:
            returned = self._labels(data, task.k, rng)
        except InputError as error:
            if not self.errors_are_failures:
                raise
            log.info("%s failed with seed %d: %s", self.name, seed, error)
            return None
        seconds = perf_counter() - began
        return None if returned is None else Fit(task, _numbered(returned, len(task.rows)), seconds)

    def _labels(self, data: Any, k: int, rng: np.random.Generator) -> Any:
        return self.function(data, k, rng)


@dataclass(frozen=True, kw_only=True)
class EstimatorMethod(LabelMethod):
    """The function is a scikit-learn estimator, its class, or something that makes one."""

    k_param: str | None = None

    def check(self) -> None:
        self.k_rule.check()
        if inspect.isclass(self.function.target) or inspect.isfunction(self.function.target):
            self.function.check_signature()
        estimator = self._new()
        if not hasattr(estimator, "fit") or not hasattr(estimator, "get_params"):
            raise InputError(
                f"{self.function.reference} is no scikit-learn estimator. For a function that "
                "returns labels, write `labels:`."
            )
        if self.k_param and self.k_param not in (known := estimator.get_params()):
            raise InputError(
                f"k_param is {quoted(self.k_param)}. {suggestion(self.k_param, known)}"
            )

    def _new(self) -> Any:
        target = self.function.target
        if inspect.isclass(target) or not hasattr(target, "get_params"):
            return self.function()
        with self.function.blamed():
            return import_module("sklearn.base").clone(target).set_params(**self.function.params)

    def _labels(self, data: Any, k: int, rng: np.random.Generator) -> Any:
        estimator = self._new()
        with self.function.blamed():
            estimator.set_params(**self._open_params(estimator, k, int(rng.integers(2**32))))
            if hasattr(estimator, "fit_predict"):
                return estimator.fit_predict(data)
            estimator.fit(data)
            return estimator.labels_ if hasattr(estimator, "labels_") else estimator.predict(data)

    def _open_params(self, estimator: Any, k: int, seed: int) -> dict[str, int]:
        """Return k and the seeds, for the parameters that `params` leave open."""
        given = self.function.params
        values = {
            name: seed
            for name in estimator.get_params()
            if name.rpartition("__")[2] == "random_state" and name not in given
        }
        name = self.k_param or _k_parameter(estimator)
        if name and name not in given and name.rpartition("__")[2] not in given:
            values[name] = k
        return values


def _k_parameter(estimator: Any) -> str | None:
    """In a pipeline only the last step clusters; n_components of a PCA before it is no k."""
    if hasattr(estimator, "steps"):
        step, last = estimator.steps[-1]
        return f"{step}__{name}" if (name := _k_parameter(last)) else None
    return next((name for name in K_PARAMETERS if name in estimator.get_params()), None)


def _numbered(returned: Any, rows: int) -> np.ndarray:
    labels = (
        np.asarray(returned, object) if isinstance(returned, list | tuple) else np.asarray(returned)
    )
    if labels.shape != (rows,):
        raise InputError(
            f"It returned shape {labels.shape}. Return one label for each of {rows} rows."
        )
    try:
        codes, distinct = pd.factorize(labels, sort=True)
    except TypeError:
        raise InputError("Its labels are neither numbers nor names. Return one of those.") from None
    if (codes < 0).any():
        raise InputError(
            f"It left row {codes.argmin()} without a label. Give it one, or return None for a "
            "failed fit."
        )
    if any(isinstance(label, float) and label % 1 for label in distinct.tolist()):
        raise InputError("Its labels have fractions. Return whole numbers or names.")
    return codes
