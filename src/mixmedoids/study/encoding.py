"""A mixed table as numbers alone, for methods that take nothing else."""

import numpy as np

from mixmedoids.table.columns import MISSING, Table


def encoded(table: Table) -> np.ndarray:
    """Return standardised quantities, and a 0/1 column for each level. Empty cells get the mean."""
    return np.hstack([standardised(table.numeric.T), indicators(table.codes.T)])


def standardised(values: np.ndarray) -> np.ndarray:
    known = np.ma.masked_invalid(values)
    return ((known - known.mean(axis=0)) / known.std(axis=0)).filled(0)


def indicators(codes: np.ndarray) -> np.ndarray:
    blocks = [np.empty((len(codes), 0))]
    for column in codes.T:
        is_known = column != MISSING
        block = (column[:, None] == np.unique(column[is_known])).astype(float)
        block[~is_known] = block.sum(axis=0) / max(1, is_known.sum())
        blocks.append(block)
    return np.hstack(blocks)
