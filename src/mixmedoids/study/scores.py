"""The scores of a study. To add one, write its function and list it in SCORES."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Literal, NamedTuple

import numpy as np

from mixmedoids import scores
from mixmedoids.errors import InputError, quoted
from mixmedoids.study.parts import Score
from mixmedoids.study.plugins import Function
from mixmedoids.study.tasks import Fit, Input


def _against_classes(measure: Callable[[np.ndarray], float]) -> Callable[[Fit], float]:
    return lambda fit: measure(fit.contingency) if len(fit.scored[0]) else np.nan


def silhouette(fit: Fit) -> float:
    if fit.task.matrix is None:
        return np.nan
    return float(scores.silhouettes(fit.task.matrix, fit.labels).mean())


def gower_silhouette(fit: Fit) -> float:
    return float(scores.silhouettes(fit.task.rows.gower_matrix(), fit.labels).mean())


def mean_distance(fit: Fit) -> float:
    return np.nan if fit.total_distance is None else fit.total_distance / len(fit.labels)


def split(fit: Fit) -> float:
    """Count the objects that are not with the first of their identical ones."""
    if fit.task.matrix is None:
        return np.nan
    return float((fit.labels != fit.labels[fit.task.matrix.argmin(axis=1)]).sum())


def right_k(fit: Fit) -> float:
    true_k = fit.task.rows.data.k
    return float(fit.clusters == true_k) if true_k else np.nan


class Measure(NamedTuple):
    of: Callable[[Fit], float]
    label: str
    needs_classes: bool = True
    lower_is_better: bool = False
    compares_distances: bool = True
    makes_matrix: bool = False


SCORES = {
    "rand": Measure(_against_classes(scores.rand), "Rand"),
    "ari": Measure(_against_classes(scores.ari), "ARI"),
    "ami": Measure(_against_classes(scores.ami), "AMI"),
    "nmi": Measure(_against_classes(scores.nmi), "NMI"),
    "accuracy": Measure(_against_classes(scores.accuracy), "accuracy"),
    "purity": Measure(_against_classes(scores.purity), "purity"),
    "f_measure": Measure(_against_classes(scores.f_measure), "F-measure"),
    "class_f_measure": Measure(_against_classes(scores.class_f_measure), "F-measure by class"),
    "right_k": Measure(right_k, "share with the right k", needs_classes=False),
    "silhouette": Measure(silhouette, "silhouette", needs_classes=False, compares_distances=False),
    "gower_silhouette": Measure(
        gower_silhouette, "Gower silhouette", needs_classes=False, makes_matrix=True
    ),
    "mean_distance": Measure(
        mean_distance,
        "mean distance",
        needs_classes=False,
        lower_is_better=True,
        compares_distances=False,
    ),
    "split": Measure(split, "split twins", needs_classes=False, lower_is_better=True),
}


@dataclass(frozen=True, kw_only=True)
class NamedScore(Score):
    measure: str  # a key of SCORES

    def of(self, fit: Fit) -> float:
        return SCORES[self.measure].of(fit)


@dataclass(frozen=True, kw_only=True)
class FunctionScore(Score):
    """function(classes, labels, **params), or with the data in place of the classes."""

    function: Function
    input: Input | Literal["classes"]

    def check(self) -> None:
        self.function.check_signature(self.input, "labels")

    def of(self, fit: Fit) -> float:
        if self.input == "classes":
            truth, labels = fit.scored
            given = truth.copy() if len(truth) else None
        else:
            given, labels = fit.task.as_input(self.input), fit.labels
        if given is None:
            return np.nan
        value = self.function(given, labels.copy())
        if not isinstance(value, Real | np.bool_) or np.isinf(float(value)):
            raise InputError(f"It returned {quoted(value)}. Return one finite number, or NaN.")
        return float(value)
