"""A column's mean dissimilarity over pairs of filled cells: what an empty cell contributes."""

import numpy as np

CANBERRA_VALUES = 1000  # Canberra has no shortcut, so a longer column is read at its quantiles


def mean_numeric_term(values: np.ndarray, part: str) -> float:
    filled = values[~np.isnan(values)]
    if (n := len(filled)) < 2:
        return 0.0
    if part in ("squared", "euclidean"):
        return 2 * float(filled.var(ddof=1))
    filled.sort()
    if part == "manhattan":
        below = np.arange(1.0, n)  # the gap after this many values lies between below x above pairs
        return float((np.diff(filled) * below * (n - below)).sum()) * 2 / (n * (n - 1))
    if n > CANBERRA_VALUES:
        filled = filled[((np.arange(CANBERRA_VALUES) + 0.5) * n / CANBERRA_VALUES).astype(int)]
        n = CANBERRA_VALUES
    sizes = np.add.outer(abs(filled), abs(filled))
    terms = abs(np.subtract.outer(filled, filled)) / np.where(sizes == 0, 1, sizes)
    return float(terms.sum()) / (n * (n - 1))


def mean_discrete_term(codes: np.ndarray, table: np.ndarray | None) -> float:
    """`table` holds the distances between levels; without one, a mismatch is 1."""
    counts = np.bincount(codes[codes >= 0], minlength=0 if table is None else len(table))
    if (n := int(counts.sum())) < 2:
        return 0.0
    if table is None:
        return float((counts * (n - counts)).sum()) / (n * (n - 1))
    return float((table * np.outer(counts, counts)).sum()) / (n * (n - 1))
