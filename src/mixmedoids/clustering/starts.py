"""Ways to choose the first medoids. Each returns `count` starts, one to a row."""

from collections.abc import Callable

import numpy as np

from mixmedoids.clustering import swap
from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.sums import squared_deviations, weighted_sums
from mixmedoids.clustering.ties import ascending_order, first_least, tie_ranks
from mixmedoids.compiled import kernel

Start = Callable[[Matrix, int, int, int], np.ndarray]  # matrix, k, count, seed


def build(matrix: Matrix, k: int, count: int, seed: int) -> np.ndarray:
    """PAM's BUILD: add the object that lowers the total most, k times."""
    return swap.build(matrix, k)[None]


def random(matrix: Matrix, k: int, count: int, seed: int) -> np.ndarray:
    """k random objects."""
    return _pick(np.random.default_rng(seed).random((count, k)), len(matrix), -1)


def central(matrix: Matrix, k: int, count: int, seed: int) -> np.ndarray:
    """The object with the least distance sum, and k - 1 random others."""
    draws = np.random.default_rng(seed).random((count, k))
    return _pick(draws, len(matrix), first_least(matrix.sums))


def park_jun(matrix: Matrix, k: int, count: int, seed: int) -> np.ndarray:
    """The k least standardised distance sums, as both papers print SFKM's start."""
    return ascending_order(standardised_sums(matrix))[None, :k]


def least_sums(matrix: Matrix, k: int, count: int, seed: int) -> np.ndarray:
    """The k least distance sums, skipping repeated ones, as R's kmed starts SFKM."""
    return first_of_blocks(matrix, tie_ranks(matrix.sums), k)[None]


def variance_blocks(matrix: Matrix, k: int, count: int, seed: int) -> np.ndarray:
    """The first object of each of the first k blocks of equal (sd, sum) of distances."""
    return first_of_blocks(matrix, variance_block_numbers(matrix), k)[None]


STARTS: dict[str, Start] = {
    start.__name__: start
    for start in (build, random, central, park_jun, least_sums, variance_blocks)
}


def standardised_sums(matrix: Matrix) -> np.ndarray:
    inverse = np.divide(1, matrix.sums, out=np.zeros(len(matrix)), where=matrix.sums > 0)
    return weighted_sums(matrix.values, inverse)


def distance_sds(matrix: Matrix) -> np.ndarray:
    n = len(matrix)
    return np.sqrt(squared_deviations(matrix.values, matrix.sums / n) / max(1, n - 1))


def variance_block_numbers(matrix: Matrix) -> np.ndarray:
    return block_numbers(distance_sds(matrix), matrix.sums)


def block_numbers(sds: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Number the objects by sd and then by sum; those equal in both get the same number."""
    return tie_ranks(sds) * len(sums) + tie_ranks(sums)


def first_of_blocks(matrix: Matrix, blocks: np.ndarray, k: int) -> np.ndarray:
    """With fewer than k blocks, fill up with the objects farthest from those chosen."""
    chosen = np.unique(blocks, return_index=True)[1][:k]
    while len(chosen) < k:
        chosen = np.append(chosen, matrix.farthest(chosen))
    return chosen


@kernel
def _pick(draws: np.ndarray, n: int, first: int) -> np.ndarray:
    """Turn each row of uniform draws into distinct objects, led by `first` unless that is -1."""
    picks, pool = np.empty(draws.shape, np.int64), np.empty(n, np.int64)
    for start in range(len(draws)):
        for i in range(n):
            pool[i] = i
        for i in range(draws.shape[1]):
            at = first if i == 0 and first >= 0 else i + int(draws[start, i] * (n - i))
            picks[start, i], pool[at] = pool[at], pool[i]
    return picks
