"""Tell whether clusters say no more than one or two of the columns do."""

from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from mixmedoids.distances.learned.em import refine
from mixmedoids.distances.learned.learner import explained
from mixmedoids.explore.evidence import Survey

ROWS = 500
SUSPECTS = 5
# Agreement with the clusters beyond chance: the least of the suspects, and the most of the rest.
WHOLLY, MOSTLY = (0.93, 0.7), (0.6, 0.4)


class Restatement(NamedTuple):
    """Columns that tell most rows' clusters."""

    columns: tuple[Any, ...]
    tells_nearly_all: bool  # rather than just most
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
    for size in (1, 2):
        tells = {
            chosen: _neighbours_agreement(sum(gaps[column] for column in chosen), labels[:ROWS])
            for chosen in combinations(suspects, size)
        }
        if not tells or max(tells.values()) < MOSTLY[0]:
            continue
        columns = _likeliest(tells, len(learner.numeric))
        if len(columns) == len(learner.names):
            return None  # there is nothing else that the clusters could say
        tells_nearly_all = max(tells.values()) >= WHOLLY[0]
        is_borne_out = _agreement_without(columns, survey, memberships) > (
            WHOLLY[1] if tells_nearly_all else MOSTLY[1]
        )
        # Real groups are bound to differ in their numbers, so that alone is no news.
        if not is_borne_out or (tells_nearly_all and min(columns) >= len(learner.numeric)):
            names = tuple(learner.names[column] for column in sorted(columns))
            return Restatement(names, tells_nearly_all, is_borne_out)
        if tells_nearly_all:
            break
    return None


def _likeliest(tells: dict[tuple[int, ...], float], numeric: int) -> tuple[int, ...]:
    """Label columns go first: they are the likelier cause, and the plainer explanation."""
    labels = [chosen for chosen in tells if min(chosen) >= numeric and tells[chosen] >= WHOLLY[0]]
    if len(labels) == 2 and len(labels[0]) == 1:  # perhaps one fact, written twice
        return labels[0] + labels[1]
    return max(labels or tells, key=lambda chosen: tells[chosen])


def _agreement_without(columns: tuple[int, ...], survey: Survey, memberships: np.ndarray) -> float:
    """How often do the other columns together give a row's cluster?"""
    weights = survey.sample.weights.copy()
    weights[list(columns)] = 0
    guesses = refine(replace(survey.sample, weights=weights), memberships, [], 1).memberships
    labels = memberships.argmax(axis=0)
    return _beyond_chance((guesses.argmax(axis=0) == labels).mean(), labels)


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
