"""The tie rule: values within a relative TIE_RTOL are equal, and the lowest index wins.

That is the first row among candidate medoids, and the first cluster among an object's medoids.
"""

import numpy as np

TIE_RTOL = 1e-10


def first_least(values: np.ndarray) -> int:
    least = values.min()
    return int((values <= least + TIE_RTOL * abs(least)).argmax())


def tie_ranks(values: np.ndarray) -> np.ndarray:
    """Number the values from 0 upwards; tied values get the same number."""
    order = values.argsort()
    ascending = values[order]
    ranks = np.zeros(len(values), np.int64)
    ranks[order[1:]] = (ascending[:-1] < ascending[1:] * (1 - TIE_RTOL)).cumsum()
    return ranks


def ascending_order(values: np.ndarray) -> np.ndarray:
    return tie_ranks(values).argsort(kind="stable")
