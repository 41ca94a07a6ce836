"""Search for the mixture of k components that explains a table best."""

from typing import NamedTuple

import numpy as np

from mixmedoids.distances.learned.correlation import column_blocks
from mixmedoids.distances.learned.em import Fit, advance, extended, refine
from mixmedoids.distances.learned.sample import Sample
from mixmedoids.distances.learned.starts import first_memberships, likenesses, reseated
from mixmedoids.distances.learned.whitening import whitened


class Heat(NamedTuple):
    """The best `starts` so far get up to `rounds` more rounds of EM."""

    starts: int
    rounds: int


RACE = (Heat(12, 4), Heat(3, 6), Heat(2, 6))
THOROUGH_RACE = (Heat(24, 6), Heat(6, 8), Heat(2, 10))
FEW_ROWS = 700  # up to here, more starts cost little and are needed more
SHORT_RACE = (Heat(9, 4), Heat(2, 8))
RESEATING = Heat(3, 4)
FINAL_ROUNDS, TRIAL_ROUNDS, CORRELATED_ROUNDS, LAST_ROUNDS = 8, 3, 6, 3
# Gains in log likelihood for each row.
STRONG_CORRELATION = 0.08  # from here on, the groups found may be mere slices of it
CLEARLY_BETTER = 0.08  # groups beneath a correlation must be this much likelier to be preferred
HOPELESS = 0.03  # a rival this far behind is given up
LIGHT = 0.45  # a column that weighs less would weaken its block's correlations too much
ALIKE, SAME = 0.3, 0.9  # cosines between memberships: merge if the score allows; merge anyway


def best_mixture(sample: Sample, k: int, rng: np.random.Generator) -> Fit:
    """Search on the first rows, which are in random order, and fit the winner to all."""
    part = sample.first(max(1000, 60 * k, len(sample) // 3))
    fit = _search(part, k, rng)
    if part is sample:
        return fit
    memberships = fit.mixture.memberships(sample.features)[0]
    return refine(sample, memberships, fit.mixture.block_columns, LAST_ROUNDS)


def without_twins(sample: Sample, fit: Fit) -> Fit:
    """Merge components that claim the same rows, as happens if k exceeds the groups there are.

    What little tells them apart is chance, and a worse guide than the columns themselves.
    """
    while (cosines := likenesses(fit.memberships)).max() > ALIKE:
        kept, twin = divmod(int(cosines.argmax()), len(cosines))
        memberships = np.delete(fit.memberships, twin, axis=0)
        memberships[kept] += fit.memberships[twin]
        merged = refine(sample, memberships, fit.mixture.block_columns, 1)
        if cosines.max() < SAME and merged.score < fit.score:
            break
        fit = merged
    return fit


def _search(sample: Sample, k: int, rng: np.random.Generator) -> Fit:
    finalists = _race(sample, k, THOROUGH_RACE if len(sample) <= FEW_ROWS else RACE, rng)
    if k > 2:
        finalists = _with_rival(sample, finalists)
    independent = refine(sample, finalists[0], [], 1)
    numbers = sample.features.numbers
    blocks = column_blocks(numbers, np.flatnonzero(sample.weights[: len(numbers)] >= LIGHT))
    if not blocks:
        return independent
    fit = refine(sample, finalists[0], blocks, 1)
    gain = (fit.score - independent.score) / len(sample)
    if gain <= 0:
        return independent
    if gain > STRONG_CORRELATION and k > 1:
        fit = _best_of(sample, finalists, blocks)
        beneath = _best_of(sample, _race(whitened(sample, blocks), k, SHORT_RACE, rng), blocks)
        if beneath.score > fit.score + CLEARLY_BETTER * len(sample):
            fit = beneath
    return refine(sample, fit.memberships, blocks, CORRELATED_ROUNDS)


def _race(sample: Sample, k: int, heats: tuple[Heat, ...], rng: np.random.Generator) -> np.ndarray:
    """Return the last heat's memberships, the best first. The first heat sees half the rows."""
    if k == 1:
        return np.ones((1, 1, len(sample)))
    half = max(500, 30 * k, len(sample) // 2)
    part = sample if len(sample) <= FEW_ROWS else sample.first(half)
    memberships = first_memberships(part, k, heats[0].starts, rng)
    scores = advance(part, memberships, heats[0].rounds)
    for heat in heats[1:]:
        memberships = _ranked(memberships, scores, heat.starts)
        if part is not sample:
            memberships, part = extended(part, memberships, sample), sample
        scores = advance(sample, memberships, heat.rounds)
    return _ranked(memberships, scores, 2)


def _with_rival(sample: Sample, finalists: np.ndarray) -> np.ndarray:
    """Let the best reseating of the winner compete with it."""
    starts = np.concatenate([finalists[:1], reseated(sample, finalists[0], RESEATING.starts)])
    scores = advance(sample, starts, RESEATING.rounds)
    if scores[1:].max() < scores[0] - HOPELESS * len(sample):
        return np.array([starts[0], finalists[1]])
    pair = _ranked(starts, scores, 2)
    return _ranked(pair, advance(sample, pair, FINAL_ROUNDS), 2)


def _ranked(memberships: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    return memberships[(-scores).argsort(kind="stable")[:count]]


def _best_of(sample: Sample, starts: np.ndarray, blocks: list[np.ndarray]) -> Fit:
    fits = (refine(sample, start, blocks, TRIAL_ROUNDS) for start in starts)
    return max(fits, key=lambda fit: fit.score)
