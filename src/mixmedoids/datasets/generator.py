"""Random clusters with a set degree of separation (Qiu and Joe 2006), as mixed data."""

from collections.abc import Sequence
from numbers import Real

import numpy as np
import pandas as pd

from mixmedoids.datasets.labelled import UNSCORED
from mixmedoids.datasets.separation import separate
from mixmedoids.errors import InputError, check_choice, check_count


def generate_clusters(
    n: int = 200,
    k: int = 4,
    *,
    numeric: int = 4,
    binary: int = 2,
    categorical: int = 2,
    levels: int = 3,
    separation: float = 0.2,
    sizes: str | Sequence[float] = "random",
    noise: int = 0,
    outliers: int = 0,
    random_state: int | np.random.Generator | None = 0,
) -> tuple[pd.DataFrame, np.ndarray]:
    """Return a typed table of n + outliers rows, and each row's true cluster (-1: an outlier).

    `separation` runs from -1 (complete overlap) through 0 (touching) towards 1. `sizes` is
    "random" (each row's cluster is drawn uniformly), "equal", or k proportions. Binary and
    categorical columns are Gaussian ones cut at their quantiles. `noise` adds numeric columns
    that are unrelated to the clusters.
    """
    for name, value, least in (
        ("k", k, 2), ("n", n, k), ("numeric", numeric, 0), ("binary", binary, 0),
        ("categorical", categorical, 0), ("levels", levels, 2), ("noise", noise, 0),
        ("outliers", outliers, 0),
    ):  # fmt: skip
        check_count(name, value, least)
    p = numeric + binary + categorical
    check_count("numeric + binary + categorical", p, 2)
    if not isinstance(separation, Real) or not -1 < float(separation) < 1:
        raise InputError(f"separation is {separation!r}. Use a number between -1 and 1.")
    rng = np.random.default_rng(random_state)
    centres, covariances = cluster_shapes(k, p, separation, rng)
    classes = draw_classes(n, k, sizes, rng)
    values = rng.standard_normal((n, p))
    for cluster, root in enumerate(np.linalg.cholesky(covariances)):
        rows = classes == cluster
        values[rows] = values[rows] @ root.T + centres[cluster]
    values, classes = with_outliers(with_noise(values, noise, rng), classes, outliers, rng)
    columns: dict[str, object] = {f"n{i + 1}": values[:, i] for i in range(numeric)}
    columns |= {f"b{i + 1}": categorize(values[:, numeric + i], 2) for i in range(binary)}
    columns |= {
        f"c{i + 1}": categorize(values[:, numeric + binary + i], levels) for i in range(categorical)
    }
    columns |= {f"noise{i + 1}": values[:, p + i] for i in range(noise)}
    return pd.DataFrame(columns), classes


def categorize(values: np.ndarray, levels: int) -> pd.Categorical:
    """A value's level is the number of quantiles (1/levels, 2/levels, ...) strictly below it."""
    cuts = np.quantile(values, np.arange(1, levels) / levels)
    return pd.Categorical.from_codes(np.searchsorted(cuts, values), pd.RangeIndex(levels))


def cluster_shapes(
    k: int, p: int, separation: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return k centres and covariance matrices."""
    axes = np.array([_reflection(p, rng) for _ in range(k)])
    covariances = axes * rng.uniform(1, 10, (k, 1, p)) @ axes.mT
    centres, covariances = separate(_simplex(k, p), covariances, separation)
    turn = _reflection(p, rng)[rng.permutation(p)]
    return centres @ turn.T, turn @ covariances @ turn.T


def _reflection(p: int, rng: np.random.Generator) -> np.ndarray:
    """An orthogonal matrix near a signed identity: a few columns carry most of the structure."""
    u = rng.random(p)
    h = np.eye(p)[0] + u / np.linalg.norm(u)
    return 2 * np.outer(h, h) / (h @ h) - np.eye(p)


def _simplex(k: int, p: int) -> np.ndarray:
    """The vertices of a regular simplex of edge 2, repeated along the first axis if k > p + 1."""
    vertices = np.zeros((k, p))
    vertices[:2, 0] = -1, 1
    for index in range(2, k):
        if index <= p:
            vertices[index] = vertices[:index].mean(axis=0)
            vertices[index, index - 1] = np.sqrt(2 * (index + 1) / index)
        else:
            vertices[index] = vertices[index - p] + 2 * np.eye(p)[0]
    return vertices


def draw_classes(
    n: int, k: int, sizes: str | Sequence[float], rng: np.random.Generator
) -> np.ndarray:
    if isinstance(sizes, str):
        check_choice("sizes", sizes, ("random", "equal"))
        if sizes == "random":
            for _ in range(100):
                if np.bincount(classes := rng.integers(k, size=n), minlength=k).all():
                    return classes
        sizes = [1] * k  # also where n is so near k that random draws leave a cluster empty
    shares = np.asarray(sizes, float)
    if shares.shape != (k,) or not (np.isfinite(shares) & (shares > 0)).all():
        raise InputError(f"sizes is {list(sizes)}. Give k={k} positive proportions.")
    counts = np.diff(np.round(shares.cumsum() / shares.sum() * n), prepend=0).astype(int)
    while not counts.all():
        counts[[counts.argmin(), counts.argmax()]] += 1, -1
    return rng.permutation(np.repeat(np.arange(k), counts))


def with_noise(values: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Add Gaussian columns whose mean and sd lie within those of the others."""
    means, sds = values.mean(axis=0), values.std(axis=0)
    mean, sd = (rng.uniform(known.min(), known.max(), count) for known in (means, sds))
    return np.hstack([values, rng.normal(mean, sd, (len(values), count))])


def with_outliers(
    values: np.ndarray, classes: np.ndarray, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Append rows drawn uniformly within four sds of each column's mean."""
    extra = values.mean(axis=0) + values.std(axis=0) * rng.uniform(-4, 4, (count, values.shape[1]))
    return np.vstack([values, extra]), np.append(classes, np.full(count, UNSCORED))
