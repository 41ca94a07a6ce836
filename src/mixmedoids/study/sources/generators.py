"""The generators that a study can name. Each is written as a plug-in is.

To add one, write its function and list it in GENERATORS. Its parameters become factors.
"""

from collections.abc import Callable, Mapping, Sequence
from numbers import Real

import numpy as np
import pandas as pd

from mixmedoids.datasets.generator import draw_classes, generate_clusters
from mixmedoids.errors import InputError, check_count

Drawn = tuple[pd.DataFrame, np.ndarray, dict[str, str]]
COLUMNS: Mapping[str, int] = {"numeric": 4, "binary": 2, "categorical": 2}
_KINDS = {"n": "numeric", "b": "binary", "c": "categorical"}


def gaussian(
    rng: np.random.Generator,
    n: int = 200,
    k: int = 4,
    columns: Mapping[str, int] = COLUMNS,
    levels: int = 3,
    separation: float = 0.2,
    sizes: str | Sequence[float] = "random",
    noise: int = 0,
    outliers: int = 0,
) -> Drawn:
    """Gaussian clusters with a set separation, some of whose columns are cut into levels"""
    frame, classes = generate_clusters(
        n,
        k,
        numeric=columns["numeric"],
        binary=columns["binary"],
        categorical=columns["categorical"],
        levels=levels,
        separation=separation,
        sizes=sizes,
        noise=noise,
        outliers=outliers,
        random_state=rng,
    )
    return frame, classes, _types(frame)


def latent(
    rng: np.random.Generator,
    n: int = 200,
    k: int = 4,
    columns: Mapping[str, int] = COLUMNS,
    levels: int = 3,
    sizes: str | Sequence[float] = "random",
    strength: float = 1.5,
) -> Drawn:
    """latent classes, within each of which the columns are independent"""
    check_count("k", k, 2)
    check_count("n", n, k)
    if not isinstance(strength, Real) or not 0 <= float(strength) < np.inf:
        raise InputError(f"strength is {strength!r}. Use a number of at least 0.")
    classes, cells = draw_classes(n, k, sizes, rng), {}
    for index in range(columns["numeric"]):
        cells[f"n{index + 1}"] = rng.normal(rng.normal(0, strength, k)[classes])
    for kind, count in (("binary", 2), ("categorical", levels)):
        for index in range(columns[kind]):
            log_odds = rng.normal(0, strength, (k, count))[classes]
            # The largest of these sums falls on each level with its softmax probability.
            codes = (log_odds + rng.gumbel(size=(n, count))).argmax(axis=1)
            cells[f"{kind[0]}{index + 1}"] = pd.Categorical.from_codes(codes, pd.RangeIndex(count))
    frame = pd.DataFrame(cells)
    return frame, classes, _types(frame)


def _types(frame: pd.DataFrame) -> dict[str, str]:
    return {name: _KINDS[name[0]] for name in frame}


GENERATORS: dict[str, Callable[..., Drawn]] = {"gaussian": gaussian, "latent": latent}
DEFAULT_GENERATOR = "gaussian"
