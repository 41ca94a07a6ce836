"""Tell whether clusters say no more than one or two of the columns do."""

from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from mixmedoids.analysis.evidence import Survey
from mixmedoids.distances.learned.distance import explained
from mixmedoids.distances.learned.em import refine

ROWS = 500
SUSPECTS = 5
# Agreement with the clusters, beyond chance.
TELLS, BEARS_OUT = 0.93, 0.7


class Restatement(NamedTuple):
    """Columns that tell nearly every row's cluster."""

    columns: tuple[Any, ...]
    is_borne_out: bool  # the other columns tell much the same


def restatement(survey: Survey, labels: np.ndarray) -> Restatement | None:
    """`labels` are those of all the table's rows."""
    learner, labels = survey.learner, np.unique(labels[survey.rows], return_inverse=True)[1]
    if labels.max() == 0 or not learner.names:
        return None
    memberships = (labels == np.arange(labels.max() + 1)[:, None]).astype(float)
    shares = explained(survey.sample.features, memberships)
    suspects = (-shares).argsort(kind="stable")[:SUSPECTS].tolist()
    gaps = {column: _gaps(survey, column) for column in suspects}
    # A label column goes first: it is the likelier cause, and the plainer explanation.
    suspects.sort(key=lambda column: column < len(learner.numeric))
    for size in (1, 2):
        telling = [
            chosen
            for chosen in combinations(suspects, size)
            if _neighbours_agreement(sum(gaps[column] for column in chosen), labels[:ROWS]) > TELLS
        ]
        if telling:
            return _judged(survey, _with_double(telling, len(learner.numeric)), memberships)
    return None


def _with_double(telling: list[tuple[int, ...]], numeric: int) -> tuple[int, ...]:
    """Two label columns that each tell the clusters may be one fact, written twice."""
    labels = [chosen[0] for chosen in telling if len(chosen) == 1 and chosen[0] >= numeric]
    return tuple(labels) if len(labels) == 2 else telling[0]


def _judged(survey: Survey, columns: tuple[int, ...], chances: np.ndarray) -> Restatement | None:
    learner, weights = survey.learner, survey.sample.weights.copy()
    weights[list(columns)] = 0
    if not weights.any():
        return None  # there is nothing else that the clusters could say
    guesses = refine(replace(survey.sample, weights=weights), chances, [], 1).memberships
    labels = chances.argmax(axis=0)
    is_borne_out = _beyond_chance((guesses.argmax(axis=0) == labels).mean(), labels) > BEARS_OUT
    if is_borne_out and min(columns) < len(learner.numeric):
        return None  # real groups differ in their numbers
    return Restatement(tuple(learner.names[column] for column in sorted(columns)), is_borne_out)


def _gaps(survey: Survey, column: int) -> np.ndarray:
    """Return how far apart each two rows are in the column; NaN if a cell is empty."""
    features = survey.sample.features
    if column < features.numeric:
        values = np.where(features.is_filled[column], features.numbers[column], np.nan)[:ROWS]
        return (values[:, None] - values) ** 2
    codes = survey.learner.codes[column - features.numeric, :ROWS]
    values = np.where(codes < 0, np.nan, codes)
    return 100 * np.sign(abs(values[:, None] - values))


def _neighbours_agreement(gaps: Any, labels: np.ndarray) -> float:
    """How often are a row's nearest others, by these columns, in its cluster?"""
    filled = ~np.isnan(gaps.diagonal())
    if filled.sum() < max(2, 0.8 * len(labels)):
        return 0.0
    gaps, labels = gaps[filled][:, filled], labels[filled]
    np.fill_diagonal(gaps, np.inf)
    is_nearest = gaps == gaps.min(axis=1, keepdims=True)
    agreeing = (is_nearest & (labels[:, None] == labels)).sum(axis=1) / is_nearest.sum(axis=1)
    return _beyond_chance(agreeing.mean(), labels)


def _beyond_chance(agreement: float, labels: np.ndarray) -> float:
    chance = ((np.bincount(labels) / len(labels)) ** 2).sum()
    return float((agreement - chance) / (1 - chance)) if chance < 1 else 0.0
