"""From log densities to each row's chances of the components."""

import numpy as np

from mixmedoids.compiled import kernel


@kernel
def to_memberships(evidence: np.ndarray, sharpness: float, grid: float) -> np.ndarray:
    """Turn log densities (start x component x row) into memberships, in place.

    Return each start's log likelihood, if the sharpness is 1.
    """
    starts, k, rows = evidence.shape
    top, total, likelihoods = np.empty(rows), np.empty(rows), np.zeros(starts)
    for start in range(starts):
        for i in range(rows):
            top[i], total[i] = -np.inf, 0.0
        for component in range(k):
            values = evidence[start, component]
            for i in range(rows):
                top[i] = values[i] if values[i] > top[i] else top[i]
        for component in range(k):
            values = evidence[start, component]
            for i in range(rows):
                values[i] = _exp(sharpness * (values[i] - top[i]))
                total[i] += values[i]
        likelihood, product = 0.0, 1.0
        for i in range(rows):
            likelihood, product = likelihood + top[i], product * total[i]
            if product > 1e200:  # one logarithm serves many rows
                likelihood, product = likelihood + np.log(product), 1.0
        likelihoods[start] = likelihood + np.log(product)
        for i in range(rows):
            total[i] = grid / total[i]
        for component in range(k):
            values, step = evidence[start, component], 1.0 / grid
            for i in range(rows):
                values[i] = np.rint(values[i] * total[i]) * step
    return likelihoods


@kernel
def _exp(x: float) -> float:
    """exp(x) for x <= 0, to within 1e-4. Unlike the library's, it vectorises and never varies."""
    t = (x if x > -24.0 else -24.0) * (1 / 32)
    y = 1.0 + t * (1.0 + t * (1 / 2 + t * (1 / 6)))
    y *= y
    y *= y
    y *= y
    y *= y
    return y * y
