"""A start from blocks of the rows' own values. It is our guess at that of Flexible-KM.

We could not read that method's paper (Kariyam et al. 2022, Mathematics and Statistics 10).
"""

from dataclasses import dataclass, replace

import numpy as np

from mixmedoids.clustering import methods as k_medoids
from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.starts import block_numbers, first_of_blocks
from mixmedoids.study.methods import MedoidMethod
from mixmedoids.study.tasks import Task
from mixmedoids.table.columns import MISSING, Table

VALUE_BLOCKS = "value_blocks"
DECIMALS = 10  # ties are relative, so rounding noise around an sd of 0 would part its block


@dataclass(frozen=True, kw_only=True)
class ValueBlocksMethod(MedoidMethod):
    """The first row of each of the first k blocks of equal (sd, sum) of scaled values."""

    def settings_for(self, task: Task, matrix: Matrix) -> k_medoids.Method:
        blocks = block_numbers(*sds_and_sums(scaled_values(task.rows.table)))
        start = k_medoids.GivenStart(first_of_blocks(matrix, blocks, task.k))
        return replace(self.settings, start=start)


def sds_and_sums(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of each object; `values` has a row for each column of the table."""
    return values.std(axis=0).round(DECIMALS), values.sum(axis=0)


def scaled_values(table: Table) -> np.ndarray:
    """Map each column to 0 ... 1, a label by its level's number. Empty cells get the mean."""
    values = np.vstack([table.numeric, np.where(table.codes == MISSING, np.nan, table.codes)])
    is_known = ~np.isnan(values)
    values -= np.fmin.reduce(values, axis=1, keepdims=True)
    spans = np.fmax.reduce(values, axis=1, keepdims=True)
    values /= np.where(spans > 0, spans, 1)
    means = np.nansum(values, axis=1, keepdims=True) / is_known.sum(axis=1, keepdims=True).clip(1)
    return np.where(is_known, values, means)
