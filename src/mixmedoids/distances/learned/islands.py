"""Islands: small, tight groups of rows far from all others.

A sample of a long table holds too few of their rows for the mixture, and taming draws them all in
to the same edge. So they are sought among all rows, on the columns' scales before that.
"""

from typing import NamedTuple

import numpy as np

from mixmedoids.distances.learned.taming import FAR, Taming, stretches

# In units of the width of a column's central 90%, in the column that differs most.
RADIUS, MOAT = 1.25, 2.5
LEAST_ROWS = 10  # fewer stray rows lie together by chance
MOST_IN_MOAT = 0.1  # as a share of the island's rows; a long tail has far more
MOST_FAR_ROWS, MOST_CELLS = 2000, 20_000
BLOCK_ROWS = 100_000


class Islands(NamedTuple):
    centres: np.ndarray  # by island, the largest first, and numeric column; as `stretches` gives

    def members(self, numeric: np.ndarray, taming: Taming) -> np.ndarray:
        """Return each row's island, or -1."""
        island = np.full(numeric.shape[1], -1)
        if len(self.centres):
            values = stretches(numeric, taming)
            far = np.flatnonzero(_is_far(values))
            gaps = _gaps(self.centres, values[:, far])
            island[far] = np.where(gaps.min(axis=0) <= MOAT, gaps.argmin(axis=0), -1)
        return island


def find_islands(numeric: np.ndarray, taming: Taming) -> Islands:
    """The rows are in random order, so of many far rows the first are a sample."""
    blocks = [np.zeros((len(numeric), 0))]
    for begin in range(0, numeric.shape[1] if len(numeric) else 0, BLOCK_ROWS):
        values = stretches(numeric[:, begin : begin + BLOCK_ROWS], taming)
        blocks.append(values[:, _is_far(values)])
    most = min(MOST_FAR_ROWS, max(200, MOST_CELLS // max(1, len(numeric))))
    far = np.concatenate(blocks, axis=1)[:, :most]
    gaps = _gaps(far.T, far)
    near, around = (gaps <= RADIUS).sum(axis=1), (gaps <= MOAT).sum(axis=1)
    is_centre = (near >= LEAST_ROWS) & (around - near <= MOST_IN_MOAT * near)
    reach = np.fmax.reduce(abs(far), axis=0, initial=0)
    is_centre &= ~np.isnan(far).any(axis=0) & (reach > 0.5 + FAR + RADIUS / 2)
    # Far out, a thin tail has chance clumps with an empty moat. More of it lies around those.
    is_stray = ~(gaps[is_centre] <= MOAT).any(axis=0)
    is_centre &= (gaps[:, is_stray] <= reach[:, None] / 4).sum(axis=1) < near
    centres = []
    for row in (-near).argsort(kind="stable"):
        if is_centre[row]:
            centres.append(np.nanmedian(far[:, gaps[row] <= RADIUS], axis=1))
            is_centre &= gaps[row] > MOAT
    return Islands(np.reshape(centres, (len(centres), len(numeric))))


def _is_far(values: np.ndarray) -> np.ndarray:
    return np.any(abs(values) > 0.5 + FAR, axis=0)


def _gaps(centres: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the largest difference in any column that both have filled."""
    gaps = np.zeros((len(centres), values.shape[1]))
    for centre, cells in zip(centres.T, values, strict=True):
        np.fmax(gaps, abs(centre[:, None] - cells), out=gaps)
    return gaps
