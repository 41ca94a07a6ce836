"""Qiu and Joe's degree of separation between Gaussian clusters.

For a direction a, let r = |a'(m2 - m1)| / (sqrt(a'S1 a) + sqrt(a'S2 a)). The separation is
(r - z) / (r + z) at the best direction, where r^2 = max over t of d' (S1/t + S2/(1-t))^-1 d.
In the basis that makes both covariances diagonal, that is a sum of scalars.
"""

import numpy as np

from mixmedoids.compiled import kernel

Z = 1.959963984540054  # the normal 0.975 quantile
REACHED_RTOL = 1e-9


def separation(
    mean1: np.ndarray, mean2: np.ndarray, cov1: np.ndarray, cov2: np.ndarray
) -> tuple[float, np.ndarray]:
    """Return the separation of two clusters, and the unit direction that shows it."""
    gap = mean2 - mean1
    weights, ratios = _diagonalise(gap[None], cov1[None], cov2[None])
    r, t = _best_ratio(weights[0], ratios[0], 1.0, 1.0)
    direction = np.linalg.solve(cov1 / t + cov2 / (1 - t), gap)
    return (r - Z) / (r + Z), direction / np.linalg.norm(direction)


def separate(
    vertices: np.ndarray, covariances: np.ndarray, target: float
) -> tuple[np.ndarray, np.ndarray]:
    """Spread the vertices and inflate the covariances, until each cluster has the target
    separation from the closest of its adjacent ones. Return centres and covariances."""
    lengths = np.linalg.norm(vertices[:, None] - vertices, axis=2)
    pairs = np.argwhere(np.triu(abs(lengths - 2) < 1e-9))
    first, second = pairs.T
    weights, ratios = _diagonalise(
        vertices[second] - vertices[first], covariances[first], covariances[second]
    )
    scales = np.ones(len(vertices))
    least = _inflate(scales, np.ascontiguousarray(pairs), weights, ratios)
    return vertices * (Z * (1 + target) / (1 - target) / least), covariances * scales[:, None, None]


def _diagonalise(
    gaps: np.ndarray, cov1: np.ndarray, cov2: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the squared gaps and cov2's variances, in the basis where cov1 is the identity."""
    whiten = np.linalg.inv(np.linalg.cholesky(cov1))
    ratios, axes = np.linalg.eigh(whiten @ cov2 @ whiten.mT)
    return (axes.mT @ whiten @ gaps[..., None])[..., 0] ** 2, ratios


@kernel
def _best_ratio(
    weights: np.ndarray, ratios: np.ndarray, scale1: float, scale2: float
) -> tuple[float, float]:
    """Return r and the best t, by bisection on the slope of the concave r^2."""
    low, high, t, value = 0.0, 1.0, 0.5, 0.0
    for _ in range(40):
        t, slope, value = (low + high) / 2, 0.0, 0.0
        for i in range(len(weights)):
            first, second = scale1 * (1 - t), scale2 * ratios[i] * t
            inverse = 1 / (first + second)
            value += weights[i] * t * (1 - t) * inverse
            slope += weights[i] * (first * (1 - t) - second * t) * inverse * inverse
        low, high = (t, high) if slope > 0 else (low, t)
    return np.sqrt(value), t


@kernel
def _closest(
    cluster: int, scales: np.ndarray, pairs: np.ndarray, weights: np.ndarray, ratios: np.ndarray
) -> float:
    least = np.inf
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        if cluster in (first, second):
            r = _best_ratio(weights[pair], ratios[pair], scales[first], scales[second])[0]
            least = min(least, r)
    return least


@kernel
def _inflate(
    scales: np.ndarray, pairs: np.ndarray, weights: np.ndarray, ratios: np.ndarray
) -> float:
    """Scale up the most isolated cluster, the first on a tie, until all share the least r."""
    target = np.inf
    for cluster in range(len(scales)):
        target = min(target, _closest(cluster, scales, pairs, weights, ratios))
    for _ in range(len(scales)):
        chosen, widest = -1, target
        for cluster in range(len(scales)):
            r = _closest(cluster, scales, pairs, weights, ratios)
            if r > widest * (1 + REACHED_RTOL):
                chosen, widest = cluster, r
        if chosen < 0:
            break
        low, high = 1.0, np.inf
        while low < high * (1 - 1e-12):
            scales[chosen] = min(2 * low, (low + high) / 2)
            if _closest(chosen, scales, pairs, weights, ratios) > target:
                low = scales[chosen]
            else:
                high = scales[chosen]
    return target
