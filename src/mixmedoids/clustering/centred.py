"""PAM's medoids without the matrix, for a distance that is a sum of squares and mismatches.

Under such a distance, a row's total to the members of a cluster follows from the cluster's sums and
counts. So PAM need only place the medoids on a sample, and each then moves to the most central of
all its cluster's rows.
"""

import numpy as np

from mixmedoids.clustering.methods import Clustering, Method
from mixmedoids.clustering.sampled import cluster_rows, label_rows
from mixmedoids.clustering.ties import TIE_RTOL
from mixmedoids.compiled import kernel
from mixmedoids.distances.kernel import Points, Terms

MOST_ROUNDS = 10
LEAST_GAIN = 1e-3


def cluster_centred(
    terms: Terms, points: Points, sample: np.ndarray, k: int, method: Method, seed: int
) -> Clustering:
    draft = cluster_rows(terms, points, sample, k, method, seed)
    medoids = draft.medoids
    labels, gaps = label_rows(terms, points.take(medoids), points)
    for _ in range(MOST_ROUNDS):
        moved = _central_rows(_totals(points, terms, labels, k), labels, medoids, TIE_RTOL)
        if np.array_equal(moved, medoids):
            break
        before, total = labels, gaps.sum()
        medoids, (labels, gaps) = moved, label_rows(terms, points.take(moved), points)
        if np.array_equal(labels, before) or total - gaps.sum() < LEAST_GAIN * total:
            break
    return Clustering(medoids, labels, float(gaps.sum()), draft.iterations)


@kernel
def _totals(points: Points, terms: Terms, labels: np.ndarray, k: int) -> np.ndarray:
    """Return each row's total distance to its cluster, less what is the same for all members."""
    totals = np.zeros(len(labels))
    for column in range(len(points.numeric)):
        values, weight = points.numeric[column], terms.numeric_weight[column]
        counts, means, spreads = np.zeros(k), np.zeros(k), np.zeros(k)
        for i in range(len(labels)):
            if values[i] == values[i]:
                counts[labels[i]] += 1.0
                means[labels[i]] += values[i]
                spreads[labels[i]] += values[i] * values[i]
        for cluster in range(k):
            means[cluster] /= max(counts[cluster], 1.0)
            spreads[cluster] = max(0.0, spreads[cluster] - counts[cluster] * means[cluster] ** 2)
        for i in range(len(labels)):
            own = labels[i]
            filled = weight * (counts[own] * (values[i] - means[own]) ** 2 + spreads[own])
            totals[i] += filled if filled == filled else counts[own] * terms.numeric_missing[column]
    for column in range(len(points.codes)):
        codes, weight, levels = points.codes[column], terms.discrete_weight[column], 0
        for code in codes:
            levels = max(levels, code + 1)
        counts, alike = np.zeros(k), np.zeros((k, levels), np.int32)
        for i in range(len(labels)):
            if codes[i] >= 0:
                counts[labels[i]] += 1.0
                alike[labels[i], codes[i]] += 1
        for i in range(len(labels)):
            if codes[i] >= 0:
                totals[i] += weight * (counts[labels[i]] - alike[labels[i], codes[i]])
            else:
                totals[i] += counts[labels[i]] * terms.discrete_missing[column]
    return totals


@kernel
def _central_rows(
    totals: np.ndarray, labels: np.ndarray, medoids: np.ndarray, tie_rtol: float
) -> np.ndarray:
    """Return each cluster's member with the least total; on a tie its medoid, or else the first."""
    best = medoids.copy()
    for row in range(len(labels)):
        if totals[row] < totals[best[labels[row]]] * (1.0 - tie_rtol):
            best[labels[row]] = row
    return best
