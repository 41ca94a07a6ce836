"""What each column was read as, and what is typical of each cluster in it."""

from typing import Any

import numpy as np
import pandas as pd

from mixmedoids.table.cells import as_text
from mixmedoids.table.columns import MISSING, Column, Table

LONGEST_NUMBER = 9


def describe_columns(frame: pd.DataFrame, table: Table) -> pd.DataFrame:
    empty = [*np.isnan(table.numeric).sum(axis=1), *(table.codes == MISSING).sum(axis=1)]
    rows = {name: ("left out", reason) for name, reason in table.left_out.items()}
    for column, cells, count in zip(
        table.columns, [*table.numeric, *table.codes], empty, strict=True
    ):
        filled = cells[cells != MISSING] if cells.dtype.kind == "i" else cells[~np.isnan(cells)]
        notes = [
            f"{len(column.levels):,} levels" if len(column.levels) > 2 else "",
            table.remarks.get(column.name, ""),
            "the same in every filled row" if filled.min() == filled.max() else "",
            f"{count:,} empty" if count else "",
        ]
        rows[column.name] = (column.kind, ", ".join(filter(None, notes)))
    return pd.DataFrame(
        [(name, *rows[name]) for name in frame], columns=["column", "used as", "note"]
    )


def profile_clusters(frame: pd.DataFrame, table: Table, labels: np.ndarray) -> pd.DataFrame:
    """Return a row for each column, those that the clusters explain best first.

    Quartiles and levels are shown by a cell that holds them, and so in the user's own spelling.
    """
    members = np.split(labels.argsort(kind="stable"), np.bincount(labels).cumsum()[:-1])
    rows = []
    for column, cells in zip(table.columns, [*table.numeric, *table.codes], strict=True):
        is_quantity = cells.dtype.kind == "f"
        filled = ~np.isnan(cells) if is_quantity else cells != MISSING
        typical, written = _quartiles if is_quantity else _commonest, frame[column.name].array
        groups = [group[filled[group]] for group in members]
        texts = [typical(column, written, cells, group) if len(group) else "" for group in groups]
        rows.append([column.name, _explained(cells[filled], labels[filled]), *texts])
    names = [f"cluster {label}" for label in range(len(members))]
    profiles = pd.DataFrame(rows, columns=["column", "explained", *names])
    return profiles.sort_values("explained", ascending=False, kind="stable", ignore_index=True)


def _quartiles(column: Column, written: Any, values: np.ndarray, group: np.ndarray) -> str:
    ranks = np.ceil(np.array([0.25, 0.5, 0.75]) * len(group)).astype(int) - 1
    texts = []
    for row in group[values[group].argpartition(ranks)[ranks]]:
        text = as_text(written[row]).strip()
        is_long = column.kind == "numeric" and len(text) > LONGEST_NUMBER and text[-1].isdigit()
        texts.append(f"{values[row]:.5g}" if is_long and abs(values[row]) < 1e3 else text)
    low, middle, high = texts
    return middle if low == high else f"{middle} ({low} to {high})"


def _commonest(column: Column, written: Any, codes: np.ndarray, group: np.ndarray) -> str:
    counts = np.bincount(group_codes := codes[group])
    shares = {level: counts[level] / len(group) for level in (-counts).argsort(kind="stable")[:2]}

    def spelled(level: int) -> str:
        return as_text(written[group[(group_codes == level).argmax()]]).strip()

    return ", ".join(
        f"{spelled(level) if column.levels[level] else 'blank'} {share:.0%}"
        for place, (level, share) in enumerate(shares.items())
        if place == 0 or (share >= 0.2 and len(column.levels) > 2)
    )


def _explained(cells: np.ndarray, labels: np.ndarray) -> float:
    """The share of the column's variance, or of its Gini impurity, that lies between clusters."""
    sizes = np.maximum(1, np.bincount(labels))
    if cells.min() == cells.max():
        return 0.0
    if cells.dtype.kind == "f":
        centred = cells - cells.mean()
        centred /= abs(centred).max()
        return float((np.bincount(labels, centred) ** 2 / sizes).sum() / (centred**2).sum())
    pairs = pd.Series(cells.astype(np.int64) * len(sizes) + labels).value_counts(sort=False)
    by_chance = float((np.bincount(cells) ** 2).sum()) / len(cells)
    within = (pairs.to_numpy() ** 2 / sizes[pairs.index.to_numpy() % len(sizes)]).sum()
    return max(0.0, float(within - by_chance) / (len(cells) - by_chance))
