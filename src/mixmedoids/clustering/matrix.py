"""A distance matrix as the algorithms see it, and the checks on one from outside."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NoReturn

import numpy as np

from mixmedoids.clustering.rounding import SYMMETRY_RTOL, mended, rounding_of
from mixmedoids.clustering.sums import column_sums
from mixmedoids.clustering.ties import TIE_RTOL, first_least
from mixmedoids.compiled import kernel
from mixmedoids.errors import CellTypeError, InputError

LARGEST_DISTANCE = 1e150  # squares and sums of anything smaller stay finite


class Matrix:
    """Distances from objects (rows) to candidate medoids (columns), usually the same objects."""

    def __init__(self, values: np.ndarray, square: bool = True) -> None:
        self.values = values
        self.by_candidate = values if square else values.T
        self.last_build: tuple[np.ndarray, np.ndarray, np.ndarray, float] | None = None

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def sums(self) -> np.ndarray:
        return column_sums(self.values)

    def assign(self, medoids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each object's cluster and distance to it. A medoid keeps its own label."""
        labels, distances = nearest_medoids(self.values[medoids])
        labels[medoids] = np.arange(len(medoids))
        return labels, distances

    def farthest(self, medoids: np.ndarray) -> int:
        """Return the other object that lies farthest from its nearest medoid."""
        gaps = self.assign(medoids)[1]
        gaps[medoids] = -1
        return first_least(-gaps)

    def distinct(self, objects: np.ndarray, enough: int | None = None) -> np.ndarray:
        """Drop each object that is at distance 0 from an earlier one."""
        return _distinct(self.values, objects, enough or len(objects))


def nearest_medoids(to_medoids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the least row of each column, the first on a tie, and its value."""
    return _nearest(to_medoids, TIE_RTOL)


@kernel
def _nearest(to_medoids: np.ndarray, tie_rtol: float) -> tuple[np.ndarray, np.ndarray]:
    labels, least = np.zeros(to_medoids.shape[1], np.int64), to_medoids[0].copy()
    for medoid in range(1, len(to_medoids)):
        row = to_medoids[medoid]
        for i in range(len(row)):
            nearer = row[i] < least[i] * (1.0 - tie_rtol)
            labels[i] = medoid if nearer else labels[i]
            least[i] = row[i] if nearer else least[i]
    return labels, least


@kernel
def _distinct(dist: np.ndarray, objects: np.ndarray, enough: int) -> np.ndarray:
    kept, count = np.empty(len(objects), np.int64), 0
    for candidate in objects:
        is_new = True
        for i in range(count):
            is_new &= dist[candidate, kept[i]] != 0.0
        kept[count] = candidate
        count += is_new
        if count == enough:
            break
    return kept[:count]


def float_matrix(values: Any) -> np.ndarray:
    if hasattr(values, "toarray"):
        raise InputError("A sparse distance matrix is not supported. Pass X.toarray().")
    try:
        if np.iscomplexobj(values := np.asarray(values)):
            raise ValueError("Complex data not supported")
        return values.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise CellTypeError(f"The distance matrix must hold numbers only: {error}.") from None


def check_distances(values: np.ndarray, place: Callable[[int], str], rounding: float) -> None:
    if (wrong := ~((values >= -rounding) & (values <= LARGEST_DISTANCE))).any():
        value = values.flat[wrong.argmax()]
        kind = "Negative values in data" if value < 0 else "NaN or inf"
        raise InputError(
            f"{kind}: the distance matrix holds "
            f"{value} at {place(int(wrong.argmax()))}. Distances must be finite and non-negative."
        )


def checked_matrix(values: Any) -> Matrix:
    """Accept only a square, finite matrix that is, up to its own rounding, symmetric and
    non-negative with a zero diagonal. Such rounding is cleared in a copy."""
    dist = float_matrix(values)
    if dist.ndim != 2 or dist.shape[0] != dist.shape[1] or dist.size == 0:
        raise InputError(
            f"The distance matrix has shape {dist.shape}, but must be square. "
            "Expand a condensed one with scipy.spatial.distance.squareform."
        )
    rows = np.ascontiguousarray(dist.T if dist.flags.f_contiguous else dist)
    suspect, sums = _survey(rows, _salt(len(rows)), np.float64(LARGEST_DISTANCE).view(np.uint64))
    if dist.diagonal().any() or not _is_sound(dist, np.flatnonzero(suspect)):
        rtol, atol = rounding_of(dist)
        rows, wrong_row = mended(rows, rtol, atol, LARGEST_DISTANCE)
        if wrong_row >= 0:
            _refuse_row(dist, wrong_row, rtol, atol)
        return Matrix(rows)
    matrix = Matrix(rows)
    matrix.sums = sums
    return matrix


def _is_sound(dist: np.ndarray, suspects: np.ndarray) -> bool:
    """Faint asymmetry does no harm, and is not worth a copy of the matrix."""
    for row in suspects:
        across, down = dist[row], dist[:, row]
        if not ((across >= 0) & (across <= LARGEST_DISTANCE)).all():
            return False
        if not (abs(across - down) <= SYMMETRY_RTOL * (across + down)).all():
            return False
    return True


@lru_cache(1)
def _salt(length: int) -> np.ndarray:
    return np.random.default_rng(0).integers(2**64, size=length, dtype=np.uint64) | np.uint64(1)


def _refuse_row(dist: np.ndarray, row: int, rtol: float, atol: float) -> NoReturn:
    across, down = dist[row], dist[:, row]
    check_distances(across, lambda other: f"[{row}, {other}]", atol)
    check_distances(down, lambda other: f"[{other}, {row}]", atol)
    if abs(across[row]) > atol:
        raise InputError(
            f"The distance matrix holds {across[row]} at [{row}, {row}], but its diagonal must be "
            "zero. Turn similarities into distances."
        )
    other = (abs(across - down) > atol + rtol * (across + down)).argmax()
    raise InputError(
        f"The distance matrix is not symmetric: [{row}, {other}] is {across[other]} and "
        f"[{other}, {row}] is {down[other]}. Use (D + D.T) / 2 if that is meant."
    )


@kernel
def _survey(
    dist: np.ndarray, salt: np.ndarray, largest: np.uint64
) -> tuple[np.ndarray, np.ndarray]:
    """Flag rows with an entry out of range, or whose checksum differs from their column's.

    Reading a column is slow; checksums find asymmetry in one pass along the rows. They cover
    the leading 24 bits of each mantissa, so rounding noise seldom raises a flag. The same pass
    gives the column sums, which nearly every method needs.
    """
    n, bits, sums = len(dist), dist.view(np.uint64), np.zeros(len(dist))
    across, down, suspect = np.zeros(n, np.uint64), np.zeros(n, np.uint64), np.zeros(n, np.bool_)
    # Four rows at once keep the memory bus busy; one that is repeated to fill up counts nothing.
    for a in range(0, n, 4):
        b, c, d = min(a + 1, n - 1), min(a + 2, n - 1), min(a + 3, n - 1)
        row_a, row_b, row_c, row_d = bits[a], bits[b], bits[c], bits[d]
        salt_b, salt_c = salt[b] * np.uint64(b > a), salt[c] * np.uint64(c > b)
        salt_a, salt_d = salt[a], salt[d] * np.uint64(d > c)
        sum_a = sum_b = sum_c = sum_d = highest = np.uint64(0)
        for i in range(n):
            w, x, y, z = row_a[i], row_b[i], row_c[i], row_d[i]
            highest = max(highest, w, x, y, z)  # as integers, negatives and NaN are the largest
            w, x, y, z = _leading(w), _leading(x), _leading(y), _leading(z)
            sum_a, sum_b = sum_a + w * salt[i], sum_b + x * salt[i]
            sum_c, sum_d = sum_c + y * salt[i], sum_d + z * salt[i]
            down[i] += w * salt_a + x * salt_b + y * salt_c + z * salt_d
        across[a], across[b], across[c], across[d] = sum_a, sum_b, sum_c, sum_d
        suspect[a : a + 4] = highest > largest
        share_b, share_c, share_d = 1.0 * (b > a), 1.0 * (c > b), 1.0 * (d > c)
        for i in range(np.uint64(n)):
            sums[i] += (dist[a, i] + share_b * dist[b, i]) + (
                share_c * dist[c, i] + share_d * dist[d, i]
            )
    for index in range(n):
        suspect[index] |= across[index] != down[index]
    return suspect, sums


@kernel
def _leading(bits: np.uint64) -> np.uint64:
    return (bits + np.uint64(1 << 27)) >> np.uint64(28)
