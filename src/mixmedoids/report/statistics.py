"""Means with intervals, and the correction for multiple tests."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

NO_SPREAD = 1e-12


class Estimate(NamedTuple):
    """A mean, its 95% t interval, and the two-sided p of its being 0. NaN where undefined."""

    mean: float
    low: float
    high: float
    p: float
    units: int


def estimate(values: Any) -> Estimate:
    """For paired samples, pass their differences."""
    values = np.asarray(values, float)
    values = values[~np.isnan(values)]
    mean = float(values.mean()) if len(values) else np.nan
    mean = 0.0 if abs(mean) < NO_SPREAD else mean
    if (units := len(values)) < 2:
        return Estimate(mean, np.nan, np.nan, np.nan, units)
    if (error := float(values.std(ddof=1)) / units**0.5) < NO_SPREAD:
        return Estimate(mean, mean, mean, np.nan, units)
    reach = float(stdtrit(units - 1, 0.975)) * error
    p = 2 * float(stdtr(units - 1, -abs(mean) / error))
    return Estimate(mean, mean - reach, mean + reach, p, units)


def holm(p: np.ndarray) -> np.ndarray:
    """Return Holm's adjusted p-values; a NaN is no test."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted
