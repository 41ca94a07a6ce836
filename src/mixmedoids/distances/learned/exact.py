"""Matrix products that are the same on every processor.

Their factors are rounded to a binary grid so coarse that no product or sum is rounded again. The
order in which the BLAS adds, and whether it fuses a multiplication, then make no difference.
"""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

CELL_GRID = 2.0**8  # steps in one standard deviation of a column
FINE_GRID = 2.0**14  # steps in one unit of a membership or a coefficient


def on_grid(values: np.ndarray, grid: float) -> np.ndarray:
    scaled = values * grid
    np.rint(scaled, out=scaled)
    scaled *= 1 / grid
    return scaled


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[Any]:
    """The products are small, so further threads would only wait for one another."""
    return _controller().limit(limits=1, user_api="blas")
