"""Tables like a given one, but without groups.

Each keeps the columns' distributions, with any second peak of a numeric column levelled, and their
correlations, through a Gaussian copula.
"""

import numpy as np

from mixmedoids.compiled import kernel
from mixmedoids.table.columns import MISSING

CALIBRATIONS = 3
OVERSHOOT = 1.3  # a latent correlation must move further than the one that it gives
AVERAGINGS = 20
STRONGEST_OF_LABELS = 0.9


class Lookalikes:
    """Draws tables as (numbers, codes). Empty cells stay where they are."""

    def __init__(self, numeric: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> None:
        self.rng, self.split = rng, len(numeric)
        self.is_filled = np.vstack([~np.isnan(numeric), codes != MISSING])
        number_scores = normal_scores(numeric)
        places = _level_places(number_scores, codes)
        self.margins = [one_peaked(np.sort(values[~np.isnan(values)]), rng) for values in numeric]
        for column, place in zip(codes, places, strict=True):
            filled = column[column != MISSING]
            self.margins.append(filled[place[filled].argsort(kind="stable")])
        ordered = [np.where(c == MISSING, np.nan, p[c]) for c, p in zip(codes, places, strict=True)]
        cells = np.vstack([numeric, *ordered])
        self._calibrate(normal_scores(cells))

    def draw(self) -> tuple[np.ndarray, np.ndarray]:
        cells = self._placed(self._latent(), self.margins)
        codes = np.nan_to_num(cells[self.split :], nan=MISSING).astype(np.int32)
        return cells[: self.split], codes

    def _calibrate(self, scores: np.ndarray) -> None:
        """Cutting into levels weakens correlations, so raise them until they come out right."""
        target = _correlations(scores)
        latent = target.copy()
        margins = [np.sort(s[f]) for s, f in zip(scores, self.is_filled, strict=True)]
        for _ in range(CALIBRATIONS):
            self._adopt(latent)
            drawn = np.hstack([self._placed(self._latent(), margins) for _ in range(2)])
            latent = latent + OVERSHOOT * (target - _correlations(np.nan_to_num(drawn)))
        self._adopt(latent)

    def _adopt(self, latent: np.ndarray) -> None:
        # Labels that always agree show groups, and not one scale that was cut in the same places.
        labels = latent[self.split :, self.split :]
        labels[:] = labels.clip(-STRONGEST_OF_LABELS, STRONGEST_OF_LABELS)
        np.fill_diagonal(labels, 1)
        variances, axes = np.linalg.eigh(latent)
        self.root = axes * np.sqrt(variances.clip(min=1e-4)) @ axes.T

    def _latent(self) -> np.ndarray:
        return self.root @ self.rng.standard_normal(self.is_filled.shape)

    def _placed(self, latent: np.ndarray, margins: list[np.ndarray]) -> np.ndarray:
        cells = np.full(latent.shape, np.nan)
        ranked = np.where(self.is_filled, latent, np.inf).argsort(axis=1)
        for column, rows, margin in zip(cells, ranked, margins, strict=True):
            column[rows[: len(margin)]] = margin
        return cells


def _correlations(scores: np.ndarray) -> np.ndarray:
    products = scores @ scores.T
    lengths = np.sqrt(products.diagonal() + 1e-12)
    correlations = products / np.outer(lengths, lengths)
    np.fill_diagonal(correlations, 1)
    return correlations


def normal_scores(cells: np.ndarray) -> np.ndarray:
    """Replace each value by the normal quantile of its rank, standardised; an empty cell by 0."""
    scores = np.zeros(cells.shape)
    for values, out in zip(cells, scores, strict=True):
        filled = ~np.isnan(values)
        _, inverse, counts = np.unique(values[filled], return_inverse=True, return_counts=True)
        if len(counts) > 1:
            share = ((counts.cumsum() - counts / 2) / counts.sum())[inverse]
            quantiles = share**0.14 - (1 - share) ** 0.14  # Tukey's approximation
            out[filled] = (quantiles - quantiles.mean()) / quantiles.std()
    return scores


def _level_places(number_scores: np.ndarray, codes: np.ndarray) -> list[np.ndarray]:
    """Order each column's levels along the table's main axis, by reciprocal averaging."""
    rows = codes.shape[1]
    axis = np.cos(np.arange(rows) ** 2.0)
    sizes = [np.bincount(column + 1, minlength=2) for column in codes]
    places: list[np.ndarray] = []
    for _ in range(AVERAGINGS):
        total, places = (number_scores @ axis / rows) @ number_scores, []
        for column, size in zip(codes, sizes, strict=True):
            means = np.bincount(column + 1, axis, len(size)) / np.maximum(size, 1)
            means[0] = 0
            places.append(means[1:].round(9) + 1e-12 * np.arange(len(size) - 1))
            total = total + means[column + 1]
        axis = (total - total.mean()) / (total.std() + 1e-12)
    return places


def one_peaked(ascending: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return as many values, over the same range, from the nearest one-peaked distribution."""
    distinct = np.unique(ascending)
    if len(distinct) < 3:
        return ascending
    step = max(np.diff(distinct).min(), 1e-9 * np.median(np.diff(distinct)))
    is_rounded = len(distinct) < len(ascending) / 2
    spread = ascending
    if is_rounded:
        spread = np.sort(ascending + step * (rng.random(len(ascending)) - 0.5))
    window = max(2, len(spread) // 6)
    # A density with one peak has gaps between its values that grow away from the peak.
    peak = int((spread[window:] - spread[:-window]).argmin()) + window // 2
    gaps = np.diff(spread)
    gaps = np.concatenate([_rising(gaps[:peak][::-1].copy())[::-1], _rising(gaps[peak:])])
    values = spread[0] + np.concatenate([[0], gaps.cumsum()])
    if is_rounded:
        values = distinct[0] + step * np.rint((values - distinct[0]) / step)
    return values.clip(distinct[0], distinct[-1])


@kernel
def _rising(values: np.ndarray) -> np.ndarray:
    """Pool neighbours into their mean until the values never fall."""
    means, counts, top = np.empty(len(values)), np.empty(len(values), np.int64), 0
    for value in values:
        means[top], counts[top] = value, 1
        while top > 0 and means[top - 1] > means[top]:
            count = counts[top - 1] + counts[top]
            means[top - 1] += (means[top] - means[top - 1]) * counts[top] / count
            counts[top - 1], top = count, top - 1
        top += 1
    pooled, at = np.empty(len(values)), 0
    for pool in range(top):
        for _ in range(counts[pool]):
            pooled[at], at = means[pool], at + 1
    return pooled
