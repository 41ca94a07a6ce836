"""Effect sizes in a fully crossed design with repeated measures.

In such a design the sums of squares follow from marginal means, so no model matrix is needed.
"""

from collections.abc import Collection, Sequence
from itertools import combinations
from math import prod
from typing import NamedTuple

import numpy as np

NO_VARIANCE = 1e-20  # for each value


class Effect(NamedTuple):
    term: str
    freedom: int
    eta_squared: float  # its share of all the variance
    partial_eta_squared: float  # its share of itself and its own error


def effect_sizes(values: np.ndarray, between: Sequence[str], within: Sequence[str]) -> list[Effect]:
    """Return the main effects and those of pairs, largest first, and then the rest.

    The axes of `values` are the factors of the data (`between`), the replications, and the factors
    that are all tried on each replication (`within`).
    """
    replications = len(between)
    names = dict(enumerate(between)) | dict(enumerate(within, replications + 1))
    names = {axis: name for axis, name in names.items() if values.shape[axis] > 1}
    total = _squares(values - values.mean(), values.size)
    if not total:
        return []
    effects = []
    for axes in (*combinations(names, 1), *combinations(names, 2)):
        own = _squares(_centred(values, kept=axes, centred=axes), values.size)
        repeated = [axis for axis in axes if axis > replications]
        kept = [*range(replications + 1), *repeated]
        error = _squares(_centred(values, kept, [replications, *repeated]), values.size)
        effects.append(
            Effect(
                " × ".join(names[axis] for axis in axes),
                prod(values.shape[axis] - 1 for axis in axes),
                own / total,
                own / (own + error) if error else np.nan,
            )
        )
    effects.sort(key=lambda effect: -round(effect.eta_squared, 10))
    cells = values.size // values.shape[replications]
    noise = _squares(values - values.mean(axis=replications, keepdims=True), values.size) / total
    if freedom := cells - 1 - sum(effect.freedom for effect in effects):
        rest = max(0.0, 1 - noise - sum(effect.eta_squared for effect in effects))
        effects.append(Effect("higher interactions", freedom, round(rest, 12), np.nan))
    if values.size > cells:
        effects.append(Effect("replications", values.size - cells, noise, np.nan))
    return effects


def _centred(values: np.ndarray, kept: Collection[int], centred: Collection[int]) -> np.ndarray:
    others = tuple(axis for axis in range(values.ndim) if axis not in kept)
    part = values.mean(axis=others, keepdims=True)
    for axis in centred:
        part = part - part.mean(axis=axis, keepdims=True)
    return part


def _squares(part: np.ndarray, count: int) -> float:
    """Return the sum of squares that the part has when it is spread over `count` values."""
    mean_square = float((part**2).mean())
    return mean_square * count if mean_square > NO_VARIANCE else 0.0
