"""A two-dimensional map of the rows, and how often they fall into one cluster."""

from typing import NamedTuple

import numpy as np

from mixmedoids.distances.learned.axes import centred, shared_axes
from mixmedoids.distances.learned.sample import Sample
from mixmedoids.distances.pairwise import distance_matrix
from mixmedoids.explore.candidates import Candidate
from mixmedoids.explore.choice import Choice
from mixmedoids.table.columns import Table

DRAWN_ROWS = 600
FAVOUR_OF_NUMBERS = 0.3  # an axis that no columns share had better show a number than a label


class Map(NamedTuple):
    places: np.ndarray
    labels: np.ndarray
    medoid_places: np.ndarray
    share: float  # of the positive eigenvalues, in these two dimensions


def classical_scaling(table: Table, candidate: Candidate) -> Map:
    rows = candidate.sample[:DRAWN_ROWS]
    distance = candidate.fit.model.distance
    drawn = np.concatenate([candidate.clustering.medoids, rows])
    dist = distance_matrix(distance.terms, distance.points(table.take(drawn)))
    scale = dist.max() or 1.0
    inner = -0.5 * (dist / scale) ** 2
    inner -= inner.mean(axis=0)
    inner -= inner.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(inner)
    values, vectors = values.clip(min=0)[::-1], vectors[:, :-3:-1]
    vectors *= np.sign(vectors[abs(vectors).argmax(axis=0), [0, 1]])
    places = scale * vectors * np.sqrt(values[:2])
    share = float(values[:2].sum() / values.sum()) if values.any() else 1.0
    return Map(
        places[candidate.k :], candidate.clustering.labels[rows], places[: candidate.k], share
    )


def paired_maps(choice: Choice) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return the places and clusters of the table's rows, and those of a look-alike's.

    The places owe nothing to the clusters. Under the learned distance, noise would look tidy too.
    """
    structure, learner = choice.structure, choice.survey.learner
    labels = choice.chosen.clustering.labels[choice.survey.rows]
    others = learner.fit(choice.chosen.k, structure.lookalike).memberships.argmax(axis=0)
    return [
        (_places(sample)[:DRAWN_ROWS], clusters[:DRAWN_ROWS])
        for sample, clusters in ((choice.survey.sample, labels), (structure.lookalike, others))
    ]


def _places(sample: Sample) -> np.ndarray:
    places = np.zeros((len(sample), 2))
    if len(sample.weights):
        axes = shared_axes(sample, *centred(sample), 2, FAVOUR_OF_NUMBERS)[0][::-1]
        places[:, : len(axes)] = axes.T
    return places * np.where((places**3).sum(axis=0) < 0, -1, 1)


def consensus(candidate: Candidate) -> tuple[np.ndarray, np.ndarray]:
    """Return each pair's share of subsamples that put it together, and the rows' clusters.

    Rows are ordered by cluster, and within it the firmest come first.
    """
    runs = candidate.relabelled[:, :DRAWN_ROWS]
    labels = candidate.clustering.labels[candidate.sample[:DRAWN_ROWS]]
    together = sum((run[:, None] == run).astype(np.int16) for run in runs)
    order = np.lexsort((-(together * (labels[:, None] == labels)).sum(axis=1), labels))
    return np.asarray(together)[np.ix_(order, order)] / len(runs), labels[order]
