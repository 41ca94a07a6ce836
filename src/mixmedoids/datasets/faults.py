"""What real tables suffer from, added to any generated one."""

from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np

from mixmedoids.datasets.generator import with_noise, with_outliers
from mixmedoids.datasets.labelled import Labelled
from mixmedoids.table.columns import MISSING, Column, Table

NOISE_LEVELS = ("0", "1", "2")


@dataclass(frozen=True)
class Faults:
    """They are added in this order."""

    noise: int = 0  # numeric columns that are unrelated to the classes
    noise_labels: int = 0  # such columns of labels
    skew: float = 0  # the sigma of the lognormal shape that a normal column takes
    outliers: int = 0  # further rows
    missing: float = 0  # the chance that a cell is empty

    def added_to(self, data: Labelled, rng: np.random.Generator) -> Labelled:
        table, classes = data.table, data.classes
        if self.noise:
            table = _with_noise_columns(table, self.noise, rng)
        if self.noise_labels:
            table = _with_noise_labels(table, self.noise_labels, rng)
        if self.skew:
            table = _skewed(table, self.skew)
        if self.outliers:
            table, classes = _with_outlying_rows(table, classes, self.outliers, rng)
        if self.missing:
            table = _with_empty_cells(table, self.missing, rng)
        return Labelled(table, classes, data.k)


def _new_names(table: Table, stem: str, number: int) -> list[str]:
    taken = {column.name for column in table.columns}
    names = (f"{stem}{i}" for i in count(1))
    return list(islice((name for name in names if name not in taken), number))


def _filled(table: Table) -> np.ndarray:
    """Return the quantities row by row, with a column's mean for an empty cell."""
    means = np.nanmean(table.numeric, axis=1)
    return np.where(np.isnan(table.numeric.T), means, table.numeric.T)


def _with_noise_columns(table: Table, number: int, rng: np.random.Generator) -> Table:
    like = _filled(table) if table.numeric_columns else rng.standard_normal((len(table), 1))
    columns = (Column(name, "numeric") for name in _new_names(table, "noise", number))
    return replace(
        table,
        numeric_columns=(*table.numeric_columns, *columns),
        numeric=np.vstack([table.numeric, with_noise(like, number, rng).T[-number:]]).copy("C"),
    )


def _with_noise_labels(table: Table, number: int, rng: np.random.Generator) -> Table:
    names = _new_names(table, "noise_label", number)
    columns = (Column(name, "categorical", NOISE_LEVELS) for name in names)
    codes = rng.integers(len(NOISE_LEVELS), size=(number, len(table)), dtype=np.int32)
    return replace(
        table,
        discrete_columns=(*table.discrete_columns, *columns),
        codes=np.vstack([table.codes, codes]),
    )


def _skewed(table: Table, sigma: float) -> Table:
    """Each column keeps the order of its values, its mean and its sd."""
    numeric = table.numeric.copy()
    for column, values in zip(table.numeric_columns, numeric, strict=True):
        mean, sd = np.nanmean(values), np.nanstd(values)
        if column.kind == "numeric" and sd > 0:
            bent = np.exp(sigma * (values - mean) / sd)
            values[:] = mean + sd * (bent - np.nanmean(bent)) / np.nanstd(bent)
    return replace(table, numeric=numeric)


def _with_outlying_rows(
    table: Table, classes: np.ndarray, number: int, rng: np.random.Generator
) -> tuple[Table, np.ndarray]:
    values, classes = with_outliers(_filled(table), classes, number, rng)
    numeric = values[-number:].T
    for index, column in enumerate(table.numeric_columns):
        if column.kind == "ordinal":
            levels = np.unique(table.numeric[index])
            numeric[index] = rng.choice(levels[~np.isnan(levels)], number)
    sizes = np.array([len(column.levels) for column in table.discrete_columns], np.int32)
    codes = rng.integers(sizes[:, None], size=(len(sizes), number), dtype=np.int32)
    longer = replace(
        table,
        numeric=np.hstack([table.numeric, numeric]).copy("C"),
        codes=np.hstack([table.codes, codes]),
    )
    return longer, classes


def _with_empty_cells(table: Table, chance: float, rng: np.random.Generator) -> Table:
    """No row and no column is emptied altogether."""
    width, rows = len(table.columns), len(table)
    is_empty = rng.random((width, rows)) < chance
    blank_rows = np.flatnonzero(is_empty.all(axis=0))
    is_empty[rng.integers(width, size=len(blank_rows)), blank_rows] = False
    blank_columns = np.flatnonzero(is_empty.all(axis=1))
    is_empty[blank_columns, rng.integers(rows, size=len(blank_columns))] = False
    split = len(table.numeric)
    return replace(
        table,
        numeric=np.where(is_empty[:split], np.nan, table.numeric),
        codes=np.where(is_empty[split:], MISSING, table.codes),
    )
