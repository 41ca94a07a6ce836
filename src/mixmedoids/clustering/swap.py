"""PAM: the BUILD start and the best-swap refinement.

With d1 and d2 an object's distances to its nearest and second medoid, the total after adding
candidate c is added[c] = sum of min(d, d1). Removing medoid m as well costs a further
removal[m, c] = sum over m's objects of min(d, d2) - min(d, d1). Both are kept, and corrected only
for the objects that a step affects. The steps are exactly PAM's.
"""

import numpy as np

from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.sums import add_bands
from mixmedoids.clustering.ties import TIE_RTOL
from mixmedoids.compiled import kernel

# Corrections carry the rounding error of the larger, earlier sums. Once a total has fallen to
# this share of them, the error could decide a tie, so the sums are computed afresh.
REFRESH_SHARE = 1e-3


def build(matrix: Matrix, k: int) -> np.ndarray:
    """Add, k times, the candidate that lowers the total most."""
    medoids = np.full(k, -1)
    added, near = matrix.sums[None].copy(), np.full(len(matrix), np.inf)
    fresh_total = 0.0
    for step in range(k):
        if added.min() < REFRESH_SHARE * fresh_total:
            where, band, fresh_total = _take_addition(added, near, near, 0.0)
            add_bands(added, matrix.values, where, band)
        medoids[step] = _best_addition(added[0], medoids[:step], TIE_RTOL)
        if step == k - 1:
            break
        to_medoid = np.ascontiguousarray(matrix.by_candidate[medoids[step]])
        where, band, fresh_total = _take_addition(added, near, to_medoid, fresh_total)
        add_bands(added, matrix.values, where, band)
    if k > 1:
        matrix.last_build = medoids.copy(), added[0], near, fresh_total
    return medoids


def swap(matrix: Matrix, medoids: np.ndarray, max_iter: int | None) -> tuple[np.ndarray, int]:
    """Make the best swap until none gains. Return the sorted medoids and the number of swaps."""
    medoids = medoids.copy()
    k, n = len(medoids), len(matrix)
    to_medoids = np.ascontiguousarray(matrix.by_candidate[medoids])
    sums = np.zeros((k + 1, matrix.values.shape[1]))  # `removal`, then `added` as the last row
    ranked, gaps = np.zeros((n, 2), np.int64), np.zeros((n, 2))
    slot, fresh_total, last_total, swaps = -1, np.inf, np.inf, 0
    if matrix.last_build and np.array_equal(matrix.last_build[0], medoids):
        # BUILD's sums lack only its last medoid, so correcting them saves a pass.
        _, sums[k], gaps.T[:], fresh_total = matrix.last_build
    while swaps != max_iter:
        where, band, total, fresh_total = _take_swap(
            sums, ranked, gaps, to_medoids, slot, fresh_total
        )
        if not 0 < total < last_total:
            break
        add_bands(sums, matrix.values, where, band)
        slot, candidate, least = _best_swap(sums, medoids, total, TIE_RTOL)
        if least < REFRESH_SHARE * fresh_total:
            where, band, _, fresh_total = _take_swap(sums, ranked, gaps, to_medoids, -1, np.inf)
            add_bands(sums, matrix.values, where, band)
            slot, candidate, _ = _best_swap(sums, medoids, total, TIE_RTOL)
        if slot < 0:
            break
        medoids[slot], to_medoids[slot] = candidate, matrix.by_candidate[candidate]
        last_total, swaps = total, swaps + 1
    return np.sort(medoids), swaps


@kernel
def _best_addition(added: np.ndarray, medoids: np.ndarray, tie_rtol: float) -> int:
    """Return the candidate with the least total that is no medoid; the first on a tie."""
    added = added.copy()
    for medoid in medoids:
        added[medoid] = np.inf
    least = np.inf
    for total in added:
        least = min(least, total)
    limit = least * (1.0 + tie_rtol)
    for candidate in range(len(added)):
        if added[candidate] <= limit:
            return candidate
    return 0


@kernel
def _take_addition(
    added: np.ndarray, near: np.ndarray, to_medoid: np.ndarray, fresh_total: float
) -> tuple[np.ndarray, np.ndarray, float]:
    """Update `near` for a new medoid, and list the corrections that `added` needs."""
    where, band = np.zeros((len(near), 2), np.int64), np.empty((len(near), 2))
    total = 0.0
    for row in range(len(near)):
        total += min(near[row], to_medoid[row])
    afresh = fresh_total == 0.0 or total < REFRESH_SHARE * fresh_total
    if afresh:
        added[:] = 0.0
    count = 0
    for row in range(len(near)):
        nearer = min(near[row], to_medoid[row])
        where[count, 1], band[count, 0], band[count, 1] = row, 0.0 if afresh else near[row], nearer
        count += band[count, 0] != nearer
        near[row] = nearer
    return where[:count], band[:count], total if afresh else fresh_total


@kernel
def _take_swap(
    sums: np.ndarray,
    ranked: np.ndarray,
    gaps: np.ndarray,
    to_medoids: np.ndarray,
    slot: int,
    fresh_total: float,
) -> tuple[np.ndarray, np.ndarray, float, float]:
    """Update each object's two nearest medoids after a swap in `slot` (-1 at the start).

    Return the corrections that `sums` needs, the total, and the total at the last refresh.
    """
    k, n = to_medoids.shape
    owners, old = ranked[:, 0].copy(), gaps.copy()
    total = 0.0
    for row in range(n):
        lost = slot < 0 or ranked[row, 0] == slot or ranked[row, 1] == slot
        if lost:
            gaps[row, 0] = gaps[row, 1] = np.inf
        for medoid in range(0 if lost else slot, k if lost else slot + 1):
            value = to_medoids[medoid, row]
            if value < gaps[row, 0]:
                ranked[row, 1], gaps[row, 1] = ranked[row, 0], gaps[row, 0]
                ranked[row, 0], gaps[row, 0] = medoid, value
            elif value < gaps[row, 1]:
                ranked[row, 1], gaps[row, 1] = medoid, value
        total += gaps[row, 0]
    afresh = total < REFRESH_SHARE * fresh_total
    if afresh:
        sums[:] = 0.0
        old[:] = 0.0
    if slot >= 0:
        sums[slot] = 0.0  # cheaper to rebuild than to correct
    # No swap that leaves an object this far from its medoid can gain. Cut there, a huge distance,
    # such as one that marks "unreachable", leaves no rounding error behind in the sums.
    fresh_total = total if afresh else fresh_total
    cut = 2.0 * fresh_total
    where, band = np.empty((3 * n, 2), np.int64), np.empty((3 * n, 2))
    count = 0
    for row in range(n):
        owner, near, second = ranked[row, 0], gaps[row, 0], min(gaps[row, 1], cut)
        old[row, 1] = min(old[row, 1], cut)
        count = _list(where, band, count, k, row, old[row, 0], near)
        if owner == owners[row] and owner != slot and near == old[row, 0] and not afresh:
            count = _list(where, band, count, owner, row, old[row, 1], second)
            continue
        if owners[row] != slot:
            count = _list(where, band, count, owners[row], row, old[row, 1], old[row, 0])
        count = _list(where, band, count, owner, row, near, second)
    return where[:count], band[:count], total, fresh_total


@kernel
def _list(
    where: np.ndarray, band: np.ndarray, count: int, target: int, row: int, low: float, high: float
) -> int:
    where[count, 0], where[count, 1], band[count, 0], band[count, 1] = target, row, low, high
    return count + (low != high)


@kernel
def _best_swap(
    sums: np.ndarray, medoids: np.ndarray, total: float, tie_rtol: float
) -> tuple[int, int, float]:
    """Return the slot and the candidate of the best swap, or -1s if none gains; and its total.

    On a tie the lowest candidate wins, and then the lowest medoid.
    """
    k, width = len(medoids), sums.shape[1]
    added, removal = sums[k], sums[0].copy()
    for slot in range(1, k):
        row = sums[slot]
        for i in range(width):
            removal[i] = row[i] if row[i] < removal[i] else removal[i]
    least = np.inf
    for i in range(width):
        least = min(least, added[i] + removal[i])
    if least >= total * (1.0 - 2.0 * tie_rtol):
        return -1, -1, least
    limit, candidate, best = least + tie_rtol * abs(least), 0, -1
    while added[candidate] + removal[candidate] > limit:
        candidate += 1
    for slot in range(k):
        tied = added[candidate] + sums[slot, candidate] <= limit
        if tied and (best < 0 or medoids[slot] < medoids[best]):
            best = slot
    return best, candidate, least
