"""INCKM (Yu et al. 2018): add one medoid at a time, from among the central objects."""

import numpy as np

from mixmedoids.clustering.alternate import alternate
from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.sums import squared_deviations
from mixmedoids.clustering.ties import TIE_RTOL, first_least


def inckm(matrix: Matrix, k: int, seed: int, stretch: float = 1.5) -> np.ndarray:
    """Candidates have a spread of at most `stretch` times that of the most central object."""
    spread = np.sqrt(squared_deviations(matrix.values, np.zeros(len(matrix))))
    medoids = np.array([first_least(matrix.sums)])
    candidates = spread <= stretch * spread[medoids[0]] * (1 + TIE_RTOL)
    while len(medoids) < k:
        gaps = matrix.assign(medoids)[1] * candidates
        # Once the candidates are used up, any object may be added.
        added = first_least(-gaps) if gaps.any() else matrix.farthest(medoids)
        medoids = alternate(matrix, np.append(medoids, added)[None], None)[0][0]
    return medoids
