"""A two-dimensional map of the rows, and how often they fall into one cluster."""

from typing import NamedTuple

import numpy as np

from mixmedoids.analysis.choice import Candidate
from mixmedoids.distances.kernel import Points
from mixmedoids.distances.pairwise import distance_matrix

DRAWN_ROWS = 600


class Map(NamedTuple):
    places: np.ndarray
    labels: np.ndarray
    medoid_places: np.ndarray
    share: float  # of the positive eigenvalues, in these two dimensions


def classical_scaling(found: Candidate) -> Map:
    rows = found.sample[:DRAWN_ROWS]
    parts = zip(found.medoid_points, found.sample_points.take(np.arange(len(rows))), strict=True)
    dist = distance_matrix(found.model.terms, Points(*(np.hstack(pair) for pair in parts)))
    scale = dist.max() or 1.0
    inner = -0.5 * (dist / scale) ** 2
    inner -= inner.mean(axis=0)
    inner -= inner.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(inner)
    values, vectors = values.clip(min=0)[::-1], vectors[:, :-3:-1]
    vectors *= np.sign(vectors[abs(vectors).argmax(axis=0), [0, 1]])
    places = scale * vectors * np.sqrt(values[:2])
    share = float(values[:2].sum() / values.sum()) if values.any() else 1.0
    return Map(places[found.k :], found.clustering.labels[rows], places[: found.k], share)


def consensus(found: Candidate) -> tuple[np.ndarray, np.ndarray]:
    """Return each pair's share of subsamples that put it together, and the rows' clusters.

    Rows are ordered by cluster, and within it the firmest come first.
    """
    runs, labels = (
        found.relabelled[:, :DRAWN_ROWS],
        found.clustering.labels[found.sample[:DRAWN_ROWS]],
    )
    together = sum((run[:, None] == run).astype(np.int16) for run in runs)
    order = np.lexsort((-(together * (labels[:, None] == labels)).sum(axis=1), labels))
    return np.asarray(together)[np.ix_(order, order)] / len(runs), labels[order]
