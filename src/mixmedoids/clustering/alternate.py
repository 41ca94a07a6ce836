"""The alternating refinement: assign objects, then move each medoid to its cluster's centre.

Each object's sum of distances to its own cluster is kept, and corrected only for the objects that
change cluster. All starts advance together, so that a matrix row is fetched once for all of them.
"""

from typing import NamedTuple

import numpy as np

from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.swap import REFRESH_SHARE
from mixmedoids.clustering.tie_rules import TiedMatrix
from mixmedoids.clustering.ties import TIE_RTOL
from mixmedoids.compiled import kernel
from mixmedoids.machine import in_slices

DEFAULT_ROUNDS = 100
STARTS_AT_ONCE = 32  # their sums should stay in cache


class _Run(NamedTuple):
    """The state of all starts; every array has one row per start."""

    labels: np.ndarray  # by object
    previous: np.ndarray  # labels of the round before; -1 at first
    place: np.ndarray  # each object's position in `members`
    members: np.ndarray  # objects by cluster: those that stayed, then those that joined
    sums: np.ndarray  # by position
    peaks: np.ndarray  # by object: its largest sum since that was last computed afresh
    begin: np.ndarray  # by cluster: its first position
    joined: np.ndarray  # by cluster: the position of the first object that joined


def alternate(
    matrix: Matrix, starts: np.ndarray, max_iter: int | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Refine each row of `starts`. Return each one's medoids, total and rounds."""
    most_rounds = max_iter or DEFAULT_ROUNDS
    if isinstance(matrix, TiedMatrix):
        ends = [matrix.alternate(start, most_rounds) for start in starts]
        medoids, totals, rounds = map(np.array, zip(*ends, strict=True))
        return medoids, totals, rounds
    medoids = np.array(starts, np.int64, order="C")
    totals, rounds = np.empty(len(starts)), np.zeros(len(starts), np.int64)
    limits = (most_rounds, TIE_RTOL, REFRESH_SHARE)

    def refine(begin: int, end: int) -> None:
        for first in range(begin, end, STARTS_AT_ONCE):
            part = slice(first, min(end, first + STARTS_AT_ONCE))
            _alternate(matrix.values, medoids[part], totals[part], rounds[part], *limits)

    in_slices(refine, len(starts), matrix.values.size * len(starts) // starts.shape[1])
    return medoids, totals, rounds


@kernel
def _alternate(
    dist: np.ndarray,
    medoids: np.ndarray,
    totals: np.ndarray,
    rounds: np.ndarray,
    max_iter: int,
    tie_rtol: float,
    refresh_share: float,
) -> None:
    (count, k), n = medoids.shape, len(dist)
    run = _Run(
        np.empty((count, n), np.int32), np.empty((count, n), np.int32),
        np.empty((count, n), np.uint32), np.empty((count, n), np.uint32),
        np.empty((count, n)), np.empty((count, n)),
        np.empty((count, k + 1), np.uint32), np.empty((count, k), np.uint32),
    )  # fmt: skip
    run.labels[:] = -1
    active, moved = np.empty(count, np.int64), np.empty(count, np.bool_)
    moved[:] = True
    for done in range(max_iter + 1):
        running = 0
        for start in range(count):
            if moved[start]:
                totals[start] = _assign(dist, medoids[start], run, start, tie_rtol)
                active[running] = start
                running += 1
        if running == 0 or done == max_iter:
            break
        for start in active[:running]:
            _regroup(run, start)
        _correct_sums(dist, run, active[:running])
        for start in active[:running]:
            moved[start] = _recentre(dist, medoids[start], run, start, tie_rtol, refresh_share)
            rounds[start] += 1


@kernel
def _assign(dist: np.ndarray, medoids: np.ndarray, run: _Run, start: int, tie_rtol: float) -> float:
    """Label the objects and return the total. On a tie the first cluster wins."""
    labels, previous = run.labels[start], run.previous[start]
    least = np.empty(len(labels))
    for i in range(len(labels)):
        previous[i], least[i] = labels[i], np.inf
    for cluster in range(len(medoids)):
        row, label = dist[medoids[cluster]], np.int32(cluster)
        for i in range(len(row)):
            nearer = row[i] < least[i] * (1.0 - tie_rtol)
            labels[i] = label if nearer else labels[i]
            least[i] = row[i] if nearer else least[i]
    for cluster in range(len(medoids)):
        labels[medoids[cluster]] = cluster
    total = 0.0
    for value in least:
        total += value
    return total


@kernel
def _regroup(run: _Run, start: int) -> None:
    """Lay the objects out by their new clusters; one that stayed takes its sum along."""
    labels, previous, place = run.labels[start], run.previous[start], run.place[start]
    sums, peaks, members = run.sums[start], run.peaks[start], run.members[start]
    k = run.joined.shape[1]
    cursor, old_sums = np.zeros(2 * k + 1, np.int64), sums.copy()
    for i in range(len(labels)):
        cursor[2 * labels[i] + (labels[i] != previous[i]) + 1] += 1
    for cluster in range(k):
        cursor[2 * cluster + 1] += cursor[2 * cluster]
        cursor[2 * cluster + 2] += cursor[2 * cluster + 1]
        run.begin[start, cluster] = cursor[2 * cluster]
        run.joined[start, cluster] = cursor[2 * cluster + 1]
    run.begin[start, k] = len(labels)
    for i in range(len(labels)):
        changed = labels[i] != previous[i]
        group = np.uint64(2 * labels[i] + changed)
        position = np.uint64(cursor[group])
        cursor[group] += 1
        sums[position] = 0.0 if changed else old_sums[place[i]]
        peaks[i] = 0.0 if changed else max(peaks[i], sums[position])
        members[position], place[i] = i, position


@kernel
def _correct_sums(dist: np.ndarray, run: _Run, active: np.ndarray) -> None:
    members, sums, begin = run.members, run.sums, run.begin
    one, two = np.uint64(1), np.uint64(2)  # unsigned indices need no check for a minus sign
    for row in range(len(dist)):
        for signed_start in active:
            start = np.uint64(signed_start)
            left, entered = run.previous[start, row], run.labels[start, row]
            if left == entered:
                continue
            if left >= 0:
                for i in range(np.uint64(begin[start, left]), np.uint64(run.joined[start, left])):
                    sums[start, i] -= dist[row, members[start, i]]
            # Each pair is met once, by the member that comes later in the layout.
            at, own = np.uint64(begin[start, entered]), np.uint64(run.place[start, row])
            even = odd = 0.0
            while at + one < own:
                a, b = dist[row, members[start, at]], dist[row, members[start, at + one]]
                sums[start, at] += a
                sums[start, at + one] += b
                even, odd, at = even + a, odd + b, at + two
            if at < own:
                even += dist[row, members[start, at]]
                sums[start, at] += dist[row, members[start, at]]
            sums[start, own] = even + odd


@kernel
def _recentre(
    dist: np.ndarray,
    medoids: np.ndarray,
    run: _Run,
    start: int,
    tie_rtol: float,
    refresh_share: float,
) -> bool:
    """Make each cluster's most central member its medoid, the lowest on a tie. Did one move?"""
    moved = False
    for cluster in range(len(medoids)):
        first, last = run.begin[start, cluster], run.begin[start, cluster + 1]
        members, sums = run.members[start, first:last], run.sums[start, first:last]
        least = _least(sums)
        if sums[least] < refresh_share * run.peaks[start, members[least]]:
            for i in range(len(members)):
                sums[i] = run.peaks[start, members[i]] = 0.0
                for other in members:
                    sums[i] += dist[members[i], other]
            least = _least(sums)
        limit, best = sums[least] * (1.0 + tie_rtol), members[least]
        for i in range(len(members)):
            if sums[i] <= limit and members[i] < best:
                best = members[i]
        moved |= best != medoids[cluster]
        medoids[cluster] = best
    return moved


@kernel
def _least(values: np.ndarray) -> int:
    best, least = 0, values[0]
    for i in range(1, len(values)):
        if values[i] < least:
            best, least = i, values[i]
    return best
