"""Rounding errors in a matrix from outside: how large they may be, and what they may decide."""

import numpy as np

from mixmedoids.clustering.ties import TIE_RTOL
from mixmedoids.compiled import kernel
from mixmedoids.errors import InputError

# Looser than the tie rule: matrices computed through dot products are symmetric only so far.
SYMMETRY_RTOL = 1e-7
# Rounding, in steps of the matrix's own precision. It is never taken for more than a small share
# of the typical distance.
ROUNDING_STEPS, LARGEST_ROUNDING = 16, 0.01
NOISE = 1e-6  # identical rows may lie this far apart, as under a cosine in float32


def rounding_of(values: np.ndarray) -> tuple[float, float]:
    """Return the relative and the absolute error that the entries may carry.

    The latter comes from differences such as 1 - correlation, and so is relative to 1 at least.
    """
    some = values[:: 1 + len(values) // 50, :: 1 + values.shape[1] // 200]
    if not (some := some[(some > 0) & (some < np.finfo(np.float32).max)]).size:
        return SYMMETRY_RTOL, 0.0
    is_single = (some.astype(np.float32) == some).all() and (some % 1 > 0).any()
    step = ROUNDING_STEPS * float(np.finfo(np.float32 if is_single else np.float64).eps)
    small, typical = np.quantile(some, [0.02, 0.5])  # most entries may be a huge marker
    return max(step, SYMMETRY_RTOL), min(step * max(1.0, small), LARGEST_ROUNDING * typical)


def check_not_drowned(dist: np.ndarray, medoids: np.ndarray) -> None:
    """Refuse a fit whose total is so large that the tie rule, not the distances, chose medoids."""
    to_medoids = dist[medoids]
    gaps = to_medoids.min(axis=0)
    if gaps.max() < to_medoids.max() or not len(positive := gaps[gaps > NOISE]):
        return  # no row is left at the largest distance, as a marker would be
    positive.partition(rank := len(positive) // 10)
    usual = positive[rank]
    if TIE_RTOL * gaps.sum() > 10 * usual:
        raise InputError(
            f"Row {gaps.argmax()} is left {gaps.max():g} from the nearest medoid, which drowns "
            f"distances of {usual:.2g} in rounding. Raise n_clusters, or mark unreachable pairs "
            "with a smaller number."
        )


@kernel
def mended(dist: np.ndarray, rtol: float, atol: float, largest: float) -> tuple[np.ndarray, int]:
    """Return the matrix without its rounding, and the first row that has a larger fault, or -1.

    Entries up to the diagonal's own error become 0, so that identical objects stay so.
    """
    n, noise = len(dist), 0.0
    out, wrong = np.empty((n, n)), n
    for i in range(n):
        noise = max(noise, abs(dist[i, i]))
        if not abs(dist[i, i]) <= atol:
            wrong = min(wrong, i)
    for top in range(0, n, 64):  # in tiles, as columns are slow to read
        for left in range(top, n, 64):
            for i in range(top, min(n, top + 64)):
                for j in range(max(i, left), min(n, left + 64)):
                    a, b = dist[i, j], dist[j, i]
                    in_range = -atol <= a <= largest and -atol <= b <= largest
                    if not (in_range and abs(a - b) <= atol + rtol * (a + b)):
                        wrong = min(wrong, i)
                    mean = 0.5 * (a + b)
                    out[i, j] = out[j, i] = mean if mean > noise else 0.0
    return out, wrong if wrong < n else -1
