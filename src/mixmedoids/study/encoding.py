"""A mixed table as numbers alone, for methods that take nothing else."""

import numpy as np

from mixmedoids.table.columns import MISSING, Table


def encoded(table: Table) -> np.ndarray:
    """Return standardised quantities, and a 0/1 column for each level. Empty cells get the mean."""
    return np.hstack([standardised(table.numeric.T), indicators(table.codes.T)])


def standardised(values: np.ndarray) -> np.ndarray:
    is_known = ~np.isnan(values)
    counts = is_known.sum(axis=0).clip(min=1)
    centred = np.where(is_known, values - np.nansum(values, axis=0) / counts, 0)
    varies = np.fmin.reduce(values, axis=0) < np.fmax.reduce(values, axis=0)
    return centred / np.where(varies, np.sqrt((centred**2).sum(axis=0) / counts), np.inf)


def indicators(codes: np.ndarray) -> np.ndarray:
    blocks = [np.empty((len(codes), 0))]
    for column in codes.T:
        is_known = column != MISSING
        block = (column[:, None] == np.unique(column[is_known])).astype(float)
        block[~is_known] = block.sum(axis=0) / max(1, is_known.sum())
        blocks.append(block)
    return np.hstack(blocks)
