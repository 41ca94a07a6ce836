"""Every kind of distance behind one name: what is asked for, and what is fitted to a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mixmedoids.distances.gdf import METRICS, Gdf, check_weights
from mixmedoids.distances.kernel import Points, Terms
from mixmedoids.distances.learned.distance import LearnedDistance
from mixmedoids.distances.learned.learner import Learner
from mixmedoids.distances.rows import marked_points
from mixmedoids.distances.terms import fit_terms
from mixmedoids.errors import InputError, check_choice, quoted
from mixmedoids.table.columns import Table

LEARNED = "learned"
METRIC_NAMES = (LEARNED, *METRICS)


@dataclass(frozen=True)
class Learned:
    """The settings of the learned distance."""

    weights: Mapping[Any, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_weights(self.weights)


@dataclass(frozen=True)
class GdfDistance:
    terms: Terms

    def points(self, table: Table) -> Points:
        return marked_points(table.numeric, table.codes, self.terms)


Metric = Gdf | Learned
Distance = GdfDistance | LearnedDistance


def resolve_metric(metric: str | Gdf, weights: Mapping[Any, float] | None = None) -> Metric:
    """Return the settings that a name stands for, with further column weights."""
    settings: Metric
    if isinstance(metric, Gdf):
        settings = metric
    else:
        check_choice("metric", metric, METRIC_NAMES)
        settings = Learned() if metric == LEARNED else METRICS[metric]
    if weights is None:
        return settings
    if not hasattr(weights, "keys"):
        raise InputError(f"weights is {quoted(weights)}. Use a dict such as {{'age': 2}}.")
    return replace(settings, weights={**settings.weights, **weights})


def fit_distance(table: Table, metric: Metric, k: int, seed: int) -> Distance:
    """Only the learned distance depends on k and on the seed."""
    if isinstance(metric, Learned):
        return Learner(table, metric.weights, seed).distance(k)
    return GdfDistance(fit_terms(table, metric))
