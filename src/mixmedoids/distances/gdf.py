"""The settings of the generalized distance function (GDF), and the named ones."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from mixmedoids.errors import InputError, check_choice, quoted

NUMERIC_PARTS = ("manhattan", "squared", "euclidean", "canberra")
SCALES = ("none", "range", "sd")
DISCRETE_PARTS = ("hamming", "matching", "cooccurrence")
WEIGHT_RULES = ("1/p", "block/p", "block", "mean_sd")


@dataclass(frozen=True)
class Gdf:
    """d = (alpha * numeric + beta * binary + gamma * categorical) ** omega.

    `scale` divides each numeric difference. A block's weight is a number or a rule: "1/p" and
    "block/p" divide by the number of columns, "block" is the number in the block, and "mean_sd"
    the numeric columns' mean standard deviation. `weights` multiplies single columns; one of
    weight 2 counts as two columns. `pooled` puts the binary columns into the categorical block
    and squares that block, as Ahmad and Dey do.
    """

    numeric: str = "manhattan"
    scale: str = "none"
    binary: str = "hamming"
    categorical: str = "hamming"
    alpha: float | str = 1
    beta: float | str = 1
    gamma: float | str = 1
    omega: float = 1
    pooled: bool = False
    weights: Mapping[Any, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_choice("numeric", self.numeric, NUMERIC_PARTS)
        check_choice("scale", self.scale, SCALES)
        check_choice("binary", self.binary, DISCRETE_PARTS)
        check_choice("categorical", self.categorical, DISCRETE_PARTS)
        for name, weight in (("alpha", self.alpha), ("beta", self.beta), ("gamma", self.gamma)):
            if isinstance(weight, str):
                check_choice(name, weight, WEIGHT_RULES)
            else:
                _check_weight(name, weight)
        check_weights(self.weights)
        if self.pooled and self.numeric == "euclidean":
            raise InputError('pooled does not go with numeric "euclidean". Use "squared".')
        if not isinstance(self.omega, Real) or not 0 < self.omega <= 10:
            raise InputError(f"omega is {self.omega!r}. Use a number above 0 and up to 10.")


def check_weights(weights: Mapping[Any, float]) -> None:
    for column, weight in weights.items():
        _check_weight(f"The weight of column {quoted(column)}", weight)


def _check_weight(place: str, weight: Any) -> None:
    if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
        raise InputError(f"{place} is {weight!r}. Use a finite number of at least 0.")


METRICS = {
    "gower": Gdf("manhattan", "range", "matching", "matching", "1/p", "block/p", "block/p"),
    "wishart": Gdf("squared", "sd", "matching", "matching", "1/p", "block/p", "block/p", 0.5),
    "podani": Gdf("squared", "range", "matching", "matching", 1, "block", "block", 0.5),
    "huang": Gdf("squared", beta="mean_sd", gamma="mean_sd"),
    "harikumar": Gdf("manhattan", categorical="cooccurrence"),
    "esimma": Gdf("euclidean", binary="matching", categorical="matching"),
    "marweco": Gdf("manhattan", "range", "cooccurrence", "cooccurrence"),
    "canberra": Gdf("canberra"),
    "ahmad": Gdf("squared", binary="cooccurrence", categorical="cooccurrence", pooled=True),
    "euclidean": Gdf("squared", omega=0.5),
    "manhattan": Gdf("manhattan"),
}
