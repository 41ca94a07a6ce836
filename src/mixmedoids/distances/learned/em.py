"""Rounds of EM: on many starts with independent columns, or on one with correlations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mixmedoids.distances.learned.correlation import Block, add_block, estimate_block
from mixmedoids.distances.learned.exact import FINE_GRID, on_grid
from mixmedoids.distances.learned.features import Features
from mixmedoids.distances.learned.memberships import to_memberships
from mixmedoids.distances.learned.sample import Sample

PARAMETER_COST = 0.7  # in log likelihood
MOMENTUM = 0.7  # each step goes on by this share of itself, as EM's own steps are too short
SETTLED = 2e-4  # a gain in log likelihood for each row


class Mixture(NamedTuple):
    """Arrays by component, and by feature or numeric column."""

    coefficients: np.ndarray
    means: np.ndarray
    variances: np.ndarray
    blocks: tuple[Block, ...] = ()

    @property
    def block_columns(self) -> list[np.ndarray]:
        return [block.columns for block in self.blocks]

    def evidence(self, features: Features) -> np.ndarray:
        """Return each row's log density in each component."""
        evidence = self.coefficients[:, : len(features.values)] @ features.values
        for block in self.blocks:
            add_block(evidence, features, block, self.means, self.variances)
        return evidence

    def memberships(self, features: Features, sharpness: float = 1.0) -> tuple[np.ndarray, float]:
        """Return each row's chance of each component, and the log likelihood of all rows."""
        values = self.evidence(features)
        likelihood = to_memberships(values[None], sharpness, FINE_GRID)[0]
        return values, float(likelihood)


class Fit(NamedTuple):
    mixture: Mixture
    memberships: np.ndarray
    likelihood: float
    freedom: float

    @property
    def score(self) -> float:
        """Rounded, so that fits which mirror each other tie."""
        return round(self.likelihood - PARAMETER_COST * self.freedom, 4)


def advance(sample: Sample, memberships: np.ndarray, rounds: int) -> np.ndarray:
    """Advance all starts' memberships in place. Return the starts' scores."""
    values, (_, _, rows) = sample.features.values, memberships.shape
    previous, scores = None, np.full(len(memberships), -np.inf)
    for done in range(1, rounds + 1):
        components = sample.components(memberships)
        coefficients = ahead = components.coefficients[..., : len(values)]
        if previous is not None and done < rounds:
            ahead = coefficients + MOMENTUM * (coefficients - previous)
        previous = coefficients if done > 1 else None
        flat = on_grid(ahead, FINE_GRID).reshape(-1, len(values))
        np.matmul(flat, values, out=memberships.reshape(-1, rows))
        before = scores
        scores = to_memberships(memberships, 1.0, FINE_GRID) - PARAMETER_COST * components.freedom
        if abs(scores - before).max() < SETTLED * rows:
            break
    return scores.round(4)


def extended(part: Sample, memberships: np.ndarray, sample: Sample) -> np.ndarray:
    """Carry all starts' memberships over from some rows to all."""
    values = sample.features.values
    coefficients = on_grid(part.components(memberships).coefficients[..., : len(values)], FINE_GRID)
    memberships = coefficients @ values
    to_memberships(memberships, 1.0, FINE_GRID)
    return memberships


def refine(
    sample: Sample, memberships: np.ndarray, blocks: Sequence[np.ndarray], rounds: int
) -> Fit:
    """Fit one start, with correlations among the columns of each block."""
    fit = _step(sample, memberships, blocks)
    for _ in range(rounds - 1):
        before, fit = fit, _step(sample, fit.memberships, blocks)
        if abs(fit.score - before.score) < SETTLED * len(sample):
            break
    return fit


def _step(sample: Sample, memberships: np.ndarray, blocks: Sequence[np.ndarray]) -> Fit:
    coefficients, means, variances, freedom = (
        array[0] for array in sample.components(memberships[None])
    )
    correlated = []
    for columns in blocks:
        weight = float(sample.weights[columns].min())
        block, more = estimate_block(
            sample.features, columns, memberships, means, variances, weight
        )
        correlated.append(block)
        freedom += more
    mixture = Mixture(on_grid(coefficients, FINE_GRID), means, variances, tuple(correlated))
    return Fit(mixture, *mixture.memberships(sample.features), float(freedom))
