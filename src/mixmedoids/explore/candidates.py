"""One clustering of a table, with its silhouettes and what subsamples make of it."""

from dataclasses import dataclass, replace

import numpy as np

from mixmedoids.clustering.matrix import Matrix, nearest_medoids
from mixmedoids.clustering.methods import Clustering, Method, TooFewRowsError, cluster
from mixmedoids.distances.kernel import Points
from mixmedoids.distances.learned.distance import LearnedDistance
from mixmedoids.distances.learned.learner import Learner
from mixmedoids.distances.learned.taming import tame
from mixmedoids.distances.pairwise import distance_matrix
from mixmedoids.distances.rows import marked_points
from mixmedoids.explore.evidence import Survey
from mixmedoids.explore.restating import Restatement, restatement
from mixmedoids.model.clusterer import GdfClusterer, TableFit
from mixmedoids.scores import ari, contingency, silhouettes

SAMPLE_ROWS = 2000
SAMPLE_CELLS, LEAST_ROWS = 500_000, 400  # a wide table is learned anew on fewer rows
SUBSAMPLES = 20
SUBSAMPLE_SHARE = 0.8


@dataclass(frozen=True)
class Candidate:
    metric: str
    fit: TableFit
    silhouette_rows: np.ndarray
    silhouettes: np.ndarray
    sample: np.ndarray  # random rows, in random order
    relabelled: np.ndarray  # the sample's labels after clustering each subsample
    restated: Restatement | None

    @property
    def clustering(self) -> Clustering:
        return self.fit.clustering

    @property
    def is_learned(self) -> bool:
        return isinstance(self.fit.model.distance, LearnedDistance)

    @property
    def k(self) -> int:
        return len(self.clustering.medoids)

    @property
    def silhouette(self) -> float:
        return float(self.silhouettes.mean())

    @property
    def stability(self) -> float:
        labels = self.clustering.labels[self.sample]
        return float(np.mean([ari(contingency(labels, again)) for again in self.relabelled]))

    @property
    def only_restates(self) -> bool:
        return self.restated is not None and not self.restated.is_borne_out


def gdf_candidate(
    metric: str,
    fit: TableFit,
    clusterer: GdfClusterer,
    method: Method,
    survey: Survey,
    largest_k: int,
) -> Candidate:
    clustering, terms = fit.clustering, clusterer.distance.terms
    rng, n = np.random.default_rng(clusterer.seed), len(clusterer.table)
    sample = rng.choice(n, min(n, max(SAMPLE_ROWS, 3 * largest_k)), replace=False)
    points = clusterer.points.take(sample)
    if fit.is_exact:
        rows, dist = np.arange(n), clusterer.matrix.values
    else:
        rows, dist = sample, distance_matrix(terms, points)

    def relabel(part: Points, seed: int) -> np.ndarray:
        matrix = Matrix(distance_matrix(terms, part))
        try:
            medoids = cluster(matrix, len(clustering.medoids), method, seed).medoids
        except TooFewRowsError:
            medoids = matrix.distinct(np.arange(part.size))
        return nearest_medoids(distance_matrix(terms, part.take(medoids), points))[0]

    relabelled = [
        relabel(points.take(part), clusterer.seed + 1 + run)
        for run, part in enumerate(_subsamples(len(sample), rng))
    ]
    widths = silhouettes(dist, clustering.labels[rows])
    restated = restatement(survey, clustering.labels)
    return Candidate(metric, fit, rows, widths, sample, np.array(relabelled), restated)


def learned_candidate(metric: str, fit: TableFit, learner: Learner, survey: Survey) -> Candidate:
    """The learned distance parts its own clusters by design, so neither measure may rest on it.

    Silhouettes come from the tamed columns alone, and each subsample learns its groups anew.
    """
    clustering, width = fit.clustering, len(learner.sample.features.values)
    sample = learner.sample.first(min(SAMPLE_ROWS, max(LEAST_ROWS, SAMPLE_CELLS // width)))
    first = np.arange(len(sample))
    numeric, codes = learner.numeric.take(first, 1), learner.codes.take(first, 1)
    plain = learner.terms(0, 1.0, learner.weights)._replace(omega=0.5)  # no groups, and unsquared
    dist = distance_matrix(plain, marked_points(tame(numeric, learner.taming), codes, plain))
    distance = fit.model.distance
    assert isinstance(distance, LearnedDistance)
    groups, relabelled = len(clustering.medoids) - len(distance.embedding.islands.centres), []
    for part in _subsamples(len(sample), np.random.default_rng(learner.seed)):
        subsample = replace(sample, features=learner.features_of(numeric[:, part], codes[:, part]))
        mixture = learner.fit(groups, subsample).mixture
        relabelled.append(mixture.evidence(sample.features).argmax(axis=0))
    rows = learner.order[first]
    widths = silhouettes(dist, clustering.labels[rows])
    restated = restatement(survey, clustering.labels)
    return Candidate(metric, fit, rows, widths, rows, np.array(relabelled), restated)


def _subsamples(rows: int, rng: np.random.Generator) -> list[np.ndarray]:
    size = int(np.ceil(SUBSAMPLE_SHARE * rows))
    return [rng.permutation(rows)[:size] for _ in range(SUBSAMPLES)]
