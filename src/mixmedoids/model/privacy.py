"""Keep rare labels, such as names and addresses, out of a saved model."""

import hashlib
from dataclasses import replace

import numpy as np

from mixmedoids.distances.learned.distance import LearnedDistance
from mixmedoids.distances.metrics import Distance
from mixmedoids.model.prediction import TableModel
from mixmedoids.table.columns import Column, Withheld
from mixmedoids.table.labels import label_digest, loosely

LEAST_ROWS = 5


def columns_to_store(model: TableModel) -> list[Column]:
    """Name only the levels that enough rows share, or that a medoid has."""
    table = model.medoids
    if model.level_counts is None:  # it was loaded, and names no more than it did then
        return list(table.columns)
    columns = list(table.numeric_columns)
    for index, column in enumerate(table.discrete_columns):
        is_rare = model.level_counts[index] < LEAST_ROWS
        is_rare[table.codes[index][table.codes[index] >= 0]] = False
        is_rare[0] &= column.levels[0] != ""
        if is_rare.any():
            column = _withholding(column, is_rare, _levels_that_count(model.distance, index))
        columns.append(column)
    return columns


def _levels_that_count(distance: Distance, index: int) -> np.ndarray:
    """Return a label column's levels that the distance tells from one that it never saw."""
    if not isinstance(distance, LearnedDistance):
        return np.arange(distance.terms.lookup_levels[index])
    codes, bounds = distance.embedding.levels
    columns = distance.embedding.label_columns.tolist()
    if index not in columns:
        return codes[:0]
    return codes[bounds[columns.index(index)] : bounds[columns.index(index) + 1]]


def _withholding(column: Column, is_rare: np.ndarray, counting: np.ndarray) -> Column:
    levels = [str(level) for level in column.levels]
    # Drawn from all levels, the salt is the same for the same fit, and no other model has it.
    salt = hashlib.sha256(repr(levels).encode()).hexdigest()[:32]
    spellings = [loosely(level) for level in levels]
    is_loose = len(set(spellings)) == len(levels)
    keys = spellings if is_loose else levels
    codes = {label_digest(keys[code], salt): code for code in counting[is_rare[counting]].tolist()}
    named = tuple(None if rare else level for level, rare in zip(levels, is_rare, strict=True))
    return replace(column, levels=named, withheld=Withheld(salt, is_loose, codes))
