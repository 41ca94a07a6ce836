"""Compare numbers of clusters and distances by silhouette and by stability."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixmedoids.clustering.matrix import Matrix, nearest_medoids
from mixmedoids.clustering.methods import Clustering, Method, TooFewRowsError, cluster
from mixmedoids.clustering.ties import first_least
from mixmedoids.distances.gdf import Gdf
from mixmedoids.distances.kernel import Points
from mixmedoids.distances.pairwise import distance_matrix
from mixmedoids.model.fitting import Problem, Progress
from mixmedoids.model.prediction import TableModel
from mixmedoids.scores import ari, contingency, silhouettes
from mixmedoids.table.columns import Table

SAMPLE_ROWS = 2000
SUBSAMPLES = 20
SUBSAMPLE_SHARE = 0.8


@dataclass(frozen=True)
class Candidate:
    metric: str
    clustering: Clustering
    model: TableModel
    notice: str  # empty unless the large-table method ran
    silhouette_rows: np.ndarray
    silhouettes: np.ndarray
    sample: np.ndarray  # random rows, in random order
    sample_points: Points
    medoid_points: Points
    relabelled: np.ndarray  # the sample's labels under each subsample's medoids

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


def choose(
    table: Table,
    ks: Sequence[int],
    gdfs: Mapping[str, Gdf],
    method: Method,
    seed: int,
    max_exact_rows: int | None,
    progress: Progress,
) -> tuple[Candidate, pd.DataFrame]:
    """Take each distance's k by silhouette, and then the most stable of those.

    Silhouettes do not compare across distances: squaring one raises them on the same clusters.
    """
    rows, finalists = [], []
    for metric, gdf in gdfs.items():
        problem = Problem(table, gdf, max_exact_rows)
        judge, best = _Judge(problem, method, seed, max(ks)), None
        for k in sorted(ks, reverse=True):  # a k that is too large fails first
            progress(f"{metric}, k={k}")
            found = judge.candidate(metric, problem.fit(k, method, seed, progress))
            smallest = int(np.bincount(found.clustering.labels).min())
            rows.append(
                [metric, k, found.silhouette, found.stability, smallest, found.clustering.total]
            )
            best = (
                found
                if best is None or first_least(-np.array([found.silhouette, best.silhouette])) == 0
                else best
            )
        rows[-len(ks) :] = reversed(rows[-len(ks) :])
        finalists += [best] if best else []
        del problem, judge  # before the next matrix is made
    chosen = finalists[first_least(-np.array([found.stability for found in finalists]))]
    columns = ["metric", "k", "silhouette", "stability", "smallest cluster", "total distance"]
    comparison = pd.DataFrame(rows, columns=columns)
    comparison["chosen"] = (comparison["metric"] == chosen.metric) & (comparison["k"] == chosen.k)
    return chosen, comparison


class _Judge:
    def __init__(self, problem: Problem, method: Method, seed: int, largest_k: int) -> None:
        self.problem, self.method, self.seed = problem, method, seed
        rng, n = np.random.default_rng(seed), len(problem.table)
        self.sample = rng.choice(n, min(n, max(SAMPLE_ROWS, 3 * largest_k)), replace=False)
        self.points = problem.points.take(self.sample)
        size = int(np.ceil(SUBSAMPLE_SHARE * len(self.sample)))
        self.subsamples = [rng.permutation(len(self.sample))[:size] for _ in range(SUBSAMPLES)]

    def candidate(self, metric: str, found: Clustering) -> Candidate:
        problem = self.problem
        if problem.is_exact:
            rows, dist = np.arange(len(found.labels)), problem.matrix.values
        else:
            rows, dist = self.sample, distance_matrix(problem.terms, self.points)
        relabelled = [
            self._relabel(part, len(found.medoids), run) for run, part in enumerate(self.subsamples)
        ]
        return Candidate(
            metric,
            found,
            problem.model(found.medoids),
            "" if problem.is_exact else problem.notice,
            rows,
            silhouettes(dist, found.labels[rows]),
            self.sample,
            self.points,
            problem.points.take(found.medoids),
            np.array(relabelled),
        )

    def _relabel(self, part: np.ndarray, k: int, run: int) -> np.ndarray:
        """Cluster a part of the sample, and label the whole sample by its medoids."""
        terms, points = self.problem.terms, self.points.take(part)
        matrix = Matrix(distance_matrix(terms, points))
        try:
            medoids = cluster(matrix, k, self.method, self.seed + 1 + run).medoids
        except TooFewRowsError:
            medoids = matrix.distinct(np.arange(len(part)))
        return nearest_medoids(distance_matrix(terms, points.take(medoids), self.points))[0]
