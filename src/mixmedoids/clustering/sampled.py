"""k-medoids past n x n: no step holds more than a fixed number of distances.

The method is run on a few samples. Their medoids, the most central members of their clusters among
all rows, and the centres of the farthest rows form a pool of candidates. PAM's swaps choose among
those on a rectangular matrix. Pool and swaps are renewed while the total over all rows falls.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mixmedoids.clustering.matrix import Matrix, nearest_medoids
from mixmedoids.clustering.methods import Clustering, GivenStart, Method, TooFewRowsError, cluster
from mixmedoids.clustering.sums import column_sums
from mixmedoids.clustering.swap import build, swap
from mixmedoids.clustering.ties import ascending_order, first_least
from mixmedoids.distances.kernel import Points, Terms
from mixmedoids.distances.pairwise import distance_matrix
from mixmedoids.errors import InputError

MOST_CLUSTERS = 1000
SAMPLES = 4
SAMPLE_ROWS = 1500
POOL_ENTRIES = 12_000_000  # of the rectangular matrix
CONTENDERS = 100_000  # rows that compete for the pool in one round
FAR_ROWS = 1000  # the farthest rows, among which candidates for rare groups are sought
ROUNDS = 8
LEAST_GAIN = 2e-4
BLOCK_ENTRIES = 4_000_000


def label_rows(terms: Terms, medoids: Points, points: Points) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's nearest medoid and its distance to it, a block of rows at a time."""
    labels, distances = np.empty(points.size, np.int64), np.empty(points.size)
    step = max(1, BLOCK_ENTRIES // medoids.size)
    for begin in range(0, points.size, step):
        rows = slice(begin, begin + step)
        block = Points(*(np.ascontiguousarray(array[..., rows]) for array in points))
        labels[rows], distances[rows] = nearest_medoids(distance_matrix(terms, medoids, block))
    return labels, distances


def cluster_rows(
    terms: Terms, points: Points, rows: np.ndarray, k: int, method: Method, seed: int
) -> Clustering:
    """Cluster a sample, enlarged if it has too few distinct rows. Medoids count among all rows."""
    matrix = Matrix(distance_matrix(terms, points.take(rows)))
    distinct = rows[matrix.distinct(np.arange(len(rows)), k)]
    if len(distinct) < k:
        rows = np.union1d(rows, _spread_out(terms, points, distinct, k))
        matrix = Matrix(distance_matrix(terms, points.take(rows)))
    clustering = cluster(matrix, k, method, seed)
    return clustering._replace(medoids=rows[clustering.medoids])


def _spread_out(terms: Terms, points: Points, rows: np.ndarray, k: int) -> np.ndarray:
    """Add the farthest row until there are k."""
    gaps = label_rows(terms, points.take(rows), points)[1]
    while len(rows) < k:
        if not gaps.any():
            raise TooFewRowsError(k, len(rows))
        rows = np.append(rows, first_least(-gaps))
        gaps = np.minimum(gaps, label_rows(terms, points.take(rows[-1:]), points)[1])
    return rows


def cluster_sampled(
    terms: Terms,
    points: Points,
    k: int,
    method: Method,
    seed: int,
    progress: Callable[[str], None] = lambda step: None,
) -> Clustering:
    if k > MOST_CLUSTERS:
        raise InputError(
            f"k={k:,} is too many for the large-table method. Use at most {MOST_CLUSTERS:,}, or "
            "raise max_exact_rows (--max-exact-rows) above the number of rows."
        )
    search = _Search(terms, points, k, np.random.default_rng(seed))
    progress("clustering samples")
    if isinstance(method.start, GivenStart):
        drafts = [
            search.labelled(_spread_out(terms, points, search.distinct(method.start.rows), k))
        ]
    else:
        drafts = [search.draft(method) for _ in range(SAMPLES)]
    best = min(drafts, key=lambda draft: draft.total)
    pool = np.concatenate([search.central_members(draft, 2, SAMPLES) for draft in drafts])
    pool = np.append(pool, search.greedy_medoids())
    for done in range(1, ROUNDS + 1):
        progress(f"refining on all rows, round {done}")
        swapped = search.swap_within(pool, best, drafts if done == 1 else [])
        gain = best.total - swapped.total
        best = swapped if gain > 0 else best
        if done > 1 and gain <= LEAST_GAIN * best.total:
            break
        pool = search.central_members(best, 8, 1)
    return Clustering(best.medoids, best.labels, best.total, done)


class _Assignment(NamedTuple):
    medoids: np.ndarray
    labels: np.ndarray
    gaps: np.ndarray  # each row's distance to its medoid
    total: float


class _Search:
    def __init__(self, terms: Terms, points: Points, k: int, rng: np.random.Generator) -> None:
        self.terms, self.points, self.k, self.rng = terms, points, k, rng

    def between(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        return distance_matrix(self.terms, self.points.take(rows), self.points.take(others))

    def some(self, rows: np.ndarray | int, count: int) -> np.ndarray:
        available = rows if isinstance(rows, int) else len(rows)
        return np.sort(self.rng.choice(rows, min(count, available), replace=False, shuffle=False))

    def labelled(self, medoids: np.ndarray) -> _Assignment:
        medoids = np.sort(medoids)
        labels, gaps = label_rows(self.terms, self.points.take(medoids), self.points)
        return _Assignment(medoids, labels, gaps, float(gaps.sum()))

    def draft(self, method: Method) -> _Assignment:
        rows = self.some(self.points.size, max(SAMPLE_ROWS, 5 * self.k))
        seed = int(self.rng.integers(2**62))
        clustering = cluster_rows(self.terms, self.points, rows, self.k, method, seed)
        return self.labelled(clustering.medoids)

    def distinct(self, rows: np.ndarray) -> np.ndarray:
        return rows[Matrix(self.between(rows, rows)).distinct(np.arange(len(rows)))]

    def central_members(self, assignment: _Assignment, keep: int, rivals: int) -> np.ndarray:
        """Thin each cluster out by distance sums, against more members as fewer contend."""
        contenders = self.some(self.points.size, CONTENDERS // rivals)
        winners = [assignment.medoids]
        by_cluster = contenders[assignment.labels[contenders].argsort(kind="stable")]
        ends = np.bincount(assignment.labels[contenders], minlength=self.k).cumsum()
        for members in np.split(by_cluster, ends[:-1]):
            rows, judges = members, 24
            while len(rows) > keep:
                sums = column_sums(self.between(self.some(members, judges), rows))
                count = keep if judges >= len(members) else max(keep, len(rows) // 5)
                rows, judges = np.sort(rows[ascending_order(sums)[:count]]), 4 * judges
            winners.append(rows)
        return np.concatenate(winners)

    def greedy_medoids(self) -> np.ndarray:
        """Return BUILD's medoids. Its first are centres of whole groups, which the drafts divide.

        Only with those can the swaps free a medoid for a rare group.
        """
        rows = self.some(self.points.size, SAMPLE_ROWS)
        return rows[build(Matrix(self.between(rows, rows)), min(self.k, len(rows)))]

    def far_centres(self, assignment: _Assignment) -> np.ndarray:
        """Return those of the farthest rows that would bring the others nearest to a medoid."""
        count = min(FAR_ROWS, self.points.size)
        rows = np.flatnonzero(assignment.gaps >= np.partition(assignment.gaps, -count)[-count])
        rows = np.sort(rows[(-assignment.gaps[rows]).argsort(kind="stable")[:count]])
        values = np.minimum(self.between(rows, rows), assignment.gaps[rows, None])
        return rows[build(Matrix(values, square=False), min(count, self.k + 8))]

    def swap_within(
        self, pool: np.ndarray, start: _Assignment, rivals: list[_Assignment]
    ) -> _Assignment:
        """Swap on a sample that favours far rows, weighted so that its totals stay unbiased."""
        if start.total == 0:
            return start
        n = self.points.size
        share = 0.5 / n + 0.5 * start.gaps / start.total
        drawn = self.rng.choice(n, 64, p=share)
        pool = np.unique(np.concatenate([pool, start.medoids, drawn, self.far_centres(start)]))
        chance = np.minimum(1, share * POOL_ENTRIES / len(pool))
        objects = np.flatnonzero(self.rng.random(n) < chance)
        values = self.between(objects, pool)
        values /= chance[objects, None]
        matrix = Matrix(values, square=False)
        starts = [np.searchsorted(pool, rival.medoids) for rival in rivals or [start]]
        if rivals:
            starts.append(build(matrix, self.k))
        ends = {tuple(pool[swap(matrix, medoids, None)[0]]) for medoids in starts}
        return min(
            (self.labelled(np.array(end)) for end in sorted(ends)), key=lambda end: end.total
        )
