"""Means with intervals, and the correction for multiple tests."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

NO_SPREAD = 1e-12
TAILS = [0.025, 0.975]


class Estimate(NamedTuple):
    """A mean, its 95% t interval, and the two-sided p of its being 0. NaN where undefined."""

    mean: float
    low: float
    high: float
    p: float
    units: int
    is_spread: bool = False  # low and high span the central 95% of one table's replications


def estimate(values: Any) -> Estimate:
    """Of independent values. For paired samples, pass their differences."""
    values = np.asarray(values, float)
    values = values[~np.isnan(values)]
    mean = values.mean() if len(values) else np.nan
    variance = values.var(ddof=1) / len(values) if len(values) > 1 else np.nan
    return _with_interval(mean, variance, len(values) - 1, len(values))


def pooled_estimates(values: pd.DataFrame, drawn: Collection[str]) -> list[Estimate]:
    """Estimate each column's mean over its data. The index is (data, replication).

    The `drawn` data are settings that the researcher fixed, so only the differences between their
    replications are chance. The others are tables: each counts once, however often it is clustered,
    and one alone supports no test.
    """
    groups = values.groupby(level="data", sort=False)
    means, counts = groups.mean(), groups.count().to_numpy()
    is_drawn = means.index.isin(list(drawn))[:, None] & (counts > 1)
    is_table = (counts > 0) & ~is_drawn
    tables, settings = is_table.sum(axis=0), is_drawn.sum(axis=0)
    # The variances of the sum of the settings' means, and of the sum of the tables' means.
    of_settings = np.where(is_drawn, groups.var().to_numpy() / counts.clip(min=1), 0)
    of_tables = np.where(tables > 1, tables * means.where(is_table).var().to_numpy(), 0)
    total = of_settings.sum(axis=0) + of_tables
    squares = (of_settings**2 / (counts - 1).clip(min=1)).sum(axis=0)
    squares += of_tables**2 / (tables - 1).clip(min=1)
    freedom = total**2 / np.where(squares > 0, squares, 1)  # Welch and Satterthwaite's
    variance = total / (tables + settings).clip(min=1) ** 2
    units = tables + (counts * is_drawn).sum(axis=0)
    estimates = []
    for index, mean in enumerate(means.mean()):
        if units[index] > 1:
            estimates.append(_with_interval(mean, variance[index], freedom[index], units[index]))
        else:
            estimates.append(_with_spread(mean, values.iloc[:, index].dropna().to_numpy()))
    return estimates


def pooled_estimate(values: pd.Series, drawn: Collection[str]) -> Estimate:
    return pooled_estimates(values.to_frame(), drawn)[0]


def _with_interval(mean: float, variance: float, freedom: float, units: int) -> Estimate:
    mean, error = _cleaned(mean), float(np.sqrt(variance))
    if error < NO_SPREAD:
        return Estimate(mean, mean, mean, np.nan, int(units))
    reach = float(stdtrit(freedom, TAILS[1])) * error
    p = 2 * float(stdtr(freedom, -abs(mean) / error))
    return Estimate(mean, mean - reach, mean + reach, p, int(units))


def _with_spread(mean: float, values: np.ndarray) -> Estimate:
    low, high = np.quantile(values, TAILS) if len(values) > 1 else (np.nan, np.nan)
    units = min(1, len(values))
    return Estimate(_cleaned(mean), _cleaned(low), _cleaned(high), np.nan, units, is_spread=True)


def _cleaned(value: float) -> float:
    return 0.0 if abs(value) < NO_SPREAD else float(value)


def holm(p: np.ndarray) -> np.ndarray:
    """Return Holm's adjusted p-values; a NaN is no test."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted
