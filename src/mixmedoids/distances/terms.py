"""Fit a GDF to a table: its ranges, variances and co-occurrences become the kernel's terms."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mixmedoids.distances.cooccurrence import level_distances
from mixmedoids.distances.gdf import NUMERIC_PARTS, Gdf
from mixmedoids.distances.kernel import Terms
from mixmedoids.distances.missing import mean_discrete_term, mean_numeric_term
from mixmedoids.errors import InputError, quoted
from mixmedoids.table.columns import Table
from mixmedoids.table.encoding import find_column


def fit_terms(table: Table, gdf: Gdf, for_new_rows: bool = False) -> Terms:
    """With `for_new_rows`, complete columns too learn what an empty cell contributes."""
    weights = column_weights(table, gdf.weights)
    split = len(table.numeric_columns)
    has_gaps = np.isnan(table.numeric).any(axis=1)
    needs_sd = gdf.scale == "sd" or "mean_sd" in (gdf.alpha, gdf.beta, gdf.gamma)
    sd = _standard_deviations(table.numeric, has_gaps) if needs_sd else np.ones(split)
    counted = sd[weights[:split] > 0]

    def block_weight(rule: float | str, size: float) -> float:
        if not isinstance(rule, str):
            return float(rule)
        mean_sd = counted.mean() if counted.any() else 1.0
        by_rule = {"1/p": 1 / weights.sum(), "block/p": size / weights.sum(), "block": size}
        return float(by_rule.get(rule, mean_sd))

    alpha = block_weight(gdf.alpha, weights[:split].sum())
    numeric_weight = weights[:split] * _numeric_factors(table, gdf, sd)
    numeric_weight *= alpha**2 if gdf.numeric == "euclidean" else alpha
    numeric_missing = np.zeros(split)
    for index in np.flatnonzero(has_gaps | for_new_rows):
        numeric_missing[index] = mean_numeric_term(table.numeric[index], gdf.numeric)

    discrete_weight = weights[split:].copy()
    tables: list[np.ndarray | None] = [None] * len(discrete_weight)
    binary = np.array([column.kind == "binary" for column in table.discrete_columns], bool)
    binary &= not gdf.pooled
    for block, part, rule in (
        (binary, gdf.binary, gdf.beta),
        (~binary, gdf.categorical, gdf.gamma),
    ):
        members = np.flatnonzero(block & (weights[split:] > 0))
        if len(members) == 0:
            continue
        size = discrete_weight[members].sum()
        discrete_weight[members] *= block_weight(rule, size) / (size if part == "matching" else 1)
        if part == "cooccurrence" and len(members) > 1:
            columns = [table.discrete_columns[index] for index in members]
            for index, lookup in zip(
                members, level_distances(table.codes[members], columns), strict=True
            ):
                tables[index] = lookup
    discrete_missing = np.zeros(len(tables))
    for index in np.flatnonzero((table.codes < 0).any(axis=1) | for_new_rows):
        discrete_missing[index] = mean_discrete_term(table.codes[index], tables[index])

    lookups = [
        weight * lookup.ravel()
        for weight, lookup in zip(discrete_weight, tables, strict=True)
        if lookup is not None
    ]
    return Terms(
        part=NUMERIC_PARTS.index(gdf.numeric),
        omega=float(gdf.omega),
        square_discrete=bool(gdf.pooled),
        numeric_weight=numeric_weight,
        numeric_missing=numeric_weight * numeric_missing,
        discrete_weight=discrete_weight,
        discrete_missing=discrete_weight * discrete_missing,
        lookup_levels=np.array(
            [0 if lookup is None else len(lookup) for lookup in tables], np.int64
        ),
        lookup=np.concatenate([np.zeros(0), *lookups]),
    )


def column_weights(table: Table, asked: Mapping[Any, float]) -> np.ndarray:
    names = [column.name for column in table.columns]
    given = {
        find_column(name, [*names, *table.left_out], "A weight is given for"): weight
        for name, weight in asked.items()
    }
    for name, reason in table.left_out.items():
        if given.get(name):
            raise InputError(
                f"Column {quoted(name)} has a weight, but is left out ({reason}). "
                "Declare its type to use it, or remove the weight."
            )
    weights = np.array([given.get(name, 1) for name in names], np.float64)
    if not weights.any():
        raise InputError("Every column has weight 0. Give at least one a positive weight.")
    return weights


def _standard_deviations(numeric: np.ndarray, has_gaps: np.ndarray) -> np.ndarray:
    sd = np.zeros(len(numeric))
    for index, values in enumerate(numeric):
        filled = values[~np.isnan(values)] if has_gaps[index] else values
        if len(filled) > 1:
            sd[index] = (filled - filled[0]).std(ddof=1)  # exactly 0 for a constant such as 0.1
    return sd


def _numeric_factors(table: Table, gdf: Gdf, sd: np.ndarray) -> np.ndarray | float:
    if gdf.scale == "none" or gdf.numeric == "canberra":  # a scale cancels in Canberra's ratio
        return 1.0
    spread = sd
    if gdf.scale == "range":
        spread = np.fmax.reduce(table.numeric, axis=1) - np.fmin.reduce(table.numeric, axis=1)
    spread = spread if gdf.numeric == "manhattan" else spread * spread
    return np.divide(1, spread, out=np.zeros(len(spread)), where=spread > 1e-300)
