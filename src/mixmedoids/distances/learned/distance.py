"""A distance that has been learned: the rows' coordinates, and the terms that compare them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mixmedoids.distances.kernel import Points, Terms
from mixmedoids.distances.learned.em import Mixture
from mixmedoids.distances.learned.exact import one_blas_thread
from mixmedoids.distances.learned.features import Features, Levels
from mixmedoids.distances.learned.islands import Islands
from mixmedoids.distances.learned.taming import Taming, tame, without_spikes
from mixmedoids.distances.rows import marked_points
from mixmedoids.machine import in_slices
from mixmedoids.table.columns import Table

SHARPNESS = 4.0  # the power of the chances: all but the truly doubtful rows are of one group
BLOCK_CELLS = 250_000


class Embedding(NamedTuple):
    """What gives a row its coordinates: its chances of each group, then its tamed numbers."""

    numeric_columns: np.ndarray  # the positions of those that count, in the table's two blocks
    label_columns: np.ndarray
    taming: Taming
    levels: Levels
    mixture: Mixture
    islands: Islands  # each is a group beside the mixture's

    @property
    def components(self) -> int:
        return len(self.mixture.coefficients) + len(self.islands.centres)

    def coordinates(self, numeric: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Take the cells of the columns that count."""
        (mixed, width), k = self.mixture.coefficients.shape, self.components
        rows = numeric.shape[1]
        out, step = np.empty((k + len(numeric), rows)), max(256, BLOCK_CELLS // (k + width))

        def fill(begin: int, end: int) -> None:
            for first in range(begin, end, step):
                block = slice(first, min(end, first + step))
                out[k:, block] = tamed = tame(numeric[:, block], self.taming)
                kept = without_spikes(tamed, self.taming)
                features = Features.of(kept, codes[:, block], self.levels)
                out[:mixed, block] = self.mixture.memberships(features, SHARPNESS)[0]
                if mixed < k:
                    island = self.islands.members(numeric[:, block], self.taming)
                    out[:mixed, block] *= island < 0
                    out[mixed:k, block] = island == np.arange(k - mixed)[:, None]

        with one_blas_thread():
            in_slices(fill, rows, rows * width)
        return out


@dataclass(frozen=True)
class LearnedDistance:
    terms: Terms
    embedding: Embedding

    def points(self, table: Table) -> Points:
        numeric, codes = self.embedding.numeric_columns, self.embedding.label_columns
        return self.points_of_cells(table.numeric[numeric], table.codes[codes])

    def points_of_cells(self, numeric: np.ndarray, codes: np.ndarray) -> Points:
        return marked_points(self.embedding.coordinates(numeric, codes), codes, self.terms)
