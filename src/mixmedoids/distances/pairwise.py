"""Distance matrices, from encoded rows or straight from a DataFrame."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mixmedoids.distances.gdf import Gdf
from mixmedoids.distances.kernel import Points, Terms, fill_distances, mirror
from mixmedoids.distances.metrics import Learned, fit_distance, resolve_metric
from mixmedoids.errors import InputError, Notice, check_count, quoted
from mixmedoids.machine import check_matrix_fits, in_slices
from mixmedoids.table.columns import Table
from mixmedoids.table.encoding import as_frame, find_column
from mixmedoids.table.identifiers import IDENTIFIER
from mixmedoids.table.inference import infer_table

MIRROR_COLUMNS = 30  # from here on, copying a distance is cheaper than computing it again
STRIP = 64


def pairwise_distances(
    X: Any,
    Y: Any = None,
    metric: str | Gdf = "gower",
    *,
    weights: Mapping[Any, float] | None = None,
    column_types: Mapping[Any, Any] | None = None,
    k: int | None = None,
    random_state: int = 0,
) -> np.ndarray:
    """Return the distances between the rows of X, or from the rows of X to those of Y.

    Ranges, variances and co-occurrences come from X and Y together. A row that is in both, under
    the same index label, counts once. The metric "learned" needs `k`, the number of groups that it
    is to part, and is seeded by `random_state`.
    """
    settings, frame = resolve_metric(metric, weights), as_frame(X)
    if k is None and isinstance(settings, Learned):
        raise InputError('The metric "learned" depends on the number of groups. Pass k, as in k=3.')
    k = 1 if k is None else k
    check_count("k", k)
    check_count("random_state", random_state, 0)
    size, others = len(frame), None
    if Y is not None:
        frame, others = _stacked(frame, as_frame(Y))
    check_matrix_fits(size, size if others is None else len(others), "Pass fewer rows at a time.")
    table = infer_table(frame, column_types)
    warn_of_identifiers(table)
    distance = fit_distance(table, settings, int(k), int(random_state))
    terms, points = distance.terms, distance.points(table)
    if others is None:
        return distance_matrix(terms, points)
    return distance_matrix(terms, points.take(np.arange(size)), points.take(others))


def _stacked(first: pd.DataFrame, second: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """Return the first table with the second's new rows below, and where the second's rows are."""
    if first.shape[1] != second.shape[1]:
        raise InputError(
            f"X has {first.shape[1]} columns and Y has {second.shape[1]}. Give both the same."
        )
    names = [find_column(name, list(second.columns), "Y is compared by") for name in first.columns]
    both = pd.concat([first, second[names].set_axis(first.columns, axis=1)])
    for name, dtype in first.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype) and both[name].dtype != dtype:
            levels = dtype.categories.union(pd.Index(both[name].dropna().unique()), sort=False)
            both[name] = both[name].astype(pd.CategoricalDtype(levels, dtype.ordered))
    both.attrs = first.attrs
    hashes = pd.util.hash_pandas_object(both).to_numpy()
    _, firsts, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    others = firsts[inverse[len(first) :]]
    new = others >= len(first)
    others[new] = len(first) + np.arange(new.sum())
    return both[np.concatenate([np.ones(len(first), bool), new])], others


def warn_of_identifiers(table: Table) -> None:
    for name, reason in table.left_out.items():
        if reason == IDENTIFIER:
            warnings.warn(
                f"Column {quoted(name)} is left out as {reason}. Name it in column_types to use "
                'it, or as "ignore" to silence this.',
                Notice,
                stacklevel=3,
            )


def distance_matrix(terms: Terms, left: Points, right: Points | None = None) -> np.ndarray:
    """Return the distances from each of `left` to each of `right`, or among `left`."""
    others = left if right is None else right
    rows, columns = left.size, others.size
    out = np.empty((rows, columns))
    strips = -(-rows // STRIP)

    def by_rows(begin: int, end: int) -> None:
        fill_distances(out, left, others, terms, (begin, end, 0, columns))

    def by_columns(begin: int, end: int) -> None:
        fill_distances(out, left, others, terms, (0, rows, begin, end))

    def by_halves(begin: int, end: int) -> None:
        for turn in range(begin, end):
            strip = strips - 1 - turn // 2 if turn % 2 else turn // 2  # short and long in turn
            top, bottom = strip * STRIP, min(rows, (strip + 1) * STRIP)
            fill_distances(out, left, left, terms, (top, bottom, 0, bottom))
            mirror(out, top, bottom)

    if right is None and len(left.numeric) + len(left.codes) >= MIRROR_COLUMNS:
        in_slices(by_halves, strips, out.size)
    elif rows >= columns:
        in_slices(by_rows, rows, out.size)
    else:
        in_slices(by_columns, columns, out.size)
    return out
