"""The rivals that a study can name. Each runs its own library, and is written as a plug-in is.

To add one, write its function and list it in BASELINES.
"""

import logging
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.errors import InputError, check_choice, check_count
from mixmedoids.study.encoding import indicators, standardised
from mixmedoids.study.tasks import Input

LINKAGES = ("average", "complete", "single", "weighted", "ward")
TIE_STEP = 2.0**-36  # a whole table's steps are far less than one mismatch
log = logging.getLogger(__name__)


def onehot_kmeans(
    frame: pd.DataFrame, k: int, rng: np.random.Generator, restarts: int = 10
) -> np.ndarray:
    """k-means on standardised numbers and a 0/1 column for each level (scikit-learn)"""
    numbers, codes = _numbers_and_codes(frame)
    return _kmeans(np.hstack([numbers, indicators(codes)]), k, rng, restarts)


def famd_kmeans(
    frame: pd.DataFrame,
    k: int,
    rng: np.random.Generator,
    axes: int | None = None,
    restarts: int = 10,
) -> np.ndarray:
    """k-means on the first k - 1 axes of a factor analysis of mixed data (scikit-learn)"""
    from sklearn.decomposition import PCA

    axes = max(1, k - 1) if axes is None else axes
    check_count("axes", axes)
    numbers, codes = _numbers_and_codes(frame)
    levels = indicators(codes)
    values = np.hstack([numbers, levels / np.sqrt(levels.mean(axis=0))])
    projected = PCA(min(axes, *values.shape), svd_solver="full").fit_transform(values)
    return _kmeans(projected, k, rng, restarts)


def hierarchical(
    matrix: np.ndarray, k: int, rng: np.random.Generator, linkage: str = "average"
) -> np.ndarray:
    """agglomerative clustering under each distance (SciPy)"""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    check_choice("linkage", linkage, LINKAGES)
    tree = hierarchy.linkage(squareform(matrix, checks=False), linkage)
    # Cut by the order of the merges, as equal heights would give fewer than k clusters.
    return hierarchy.fcluster(
        tree, k, "maxclust_monocrit", monocrit=np.arange(len(tree), dtype=float)
    )


def kprototypes(
    frame: pd.DataFrame,
    k: int,
    rng: np.random.Generator,
    restarts: int = 5,
    gamma: float | None = None,
    scale: str = "sd",
) -> np.ndarray | None:
    """Huang's k-prototypes on numbers divided by their sd or range (kmodes)"""
    from kmodes.kmodes import KModes
    from kmodes.kprototypes import KPrototypes

    check_count("restarts", restarts)
    if gamma is not None and not (isinstance(gamma, int | float) and gamma >= 0):
        raise InputError(f"gamma is {gamma!r}. Use a number of at least 0.")
    check_choice("scale", scale, ("sd", "range"))
    numbers, codes = _numbers_and_codes(frame)
    if scale == "range":
        spans = np.ptp(numbers, axis=0)
        numbers /= np.where(spans > 0, spans, 1)
    if not codes.size:
        return _kmeans(numbers, k, rng, restarts)
    if not numbers.size:
        modes = KModes(
            k, cat_dissim=_untied_mismatches, init="Huang", n_init=restarts, random_state=_seed(rng)
        )
        return modes.fit_predict(codes)
    model = KPrototypes(k, n_init=restarts, gamma=gamma, random_state=_seed(rng))
    values = np.hstack([numbers, codes])
    try:
        return model.fit_predict(values, categorical=list(range(numbers.shape[1], values.shape[1])))
    except ValueError as error:
        if "could not initialize" not in str(error):
            raise
        log.info("kprototypes failed: %s", error)
        return None


def latent_classes(
    frame: pd.DataFrame, k: int, rng: np.random.Generator, restarts: int = 5
) -> np.ndarray:
    """a mixture whose columns are independent within each class (stepmix)"""
    from stepmix.stepmix import StepMix

    check_count("restarts", restarts)
    numbers, codes = _numbers_and_codes(frame)
    is_empty = np.hstack([frame.select_dtypes("number").isna(), codes < 0])
    suffix = "_nan" if is_empty.any() else ""
    widths = {"gaussian_diag": numbers.shape[1], "categorical": codes.shape[1]}
    measurement = {
        model: {"model": model + suffix, "n_columns": width}
        for model, width in widths.items()
        if width
    }
    values = np.where(is_empty, np.nan, np.hstack([numbers, codes]))
    mixture = StepMix(
        k, measurement=measurement, n_init=restarts, random_state=_seed(rng), progress_bar=0
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # of its own calls to scikit-learn
        return mixture.fit(values).predict(values)


def _numbers_and_codes(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    labels = frame.select_dtypes("category")
    codes = np.array([cells.cat.codes for _, cells in labels.items()], int)
    numbers = standardised(frame.select_dtypes("number").to_numpy(float))
    return numbers, codes.reshape(labels.shape[::-1]).T


def _untied_mismatches(rows: np.ndarray, row: np.ndarray, **_: Any) -> np.ndarray:
    """The first row wins a tie. kmodes sorts these, and the order of ties varies by processor."""
    return (rows != row).sum(axis=1) + TIE_STEP * np.arange(len(rows))


def _kmeans(values: np.ndarray, k: int, rng: np.random.Generator, restarts: int) -> np.ndarray:
    from sklearn.cluster import KMeans

    check_count("restarts", restarts)
    return KMeans(k, n_init=restarts, random_state=_seed(rng)).fit_predict(values)


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))


class Baseline(NamedTuple):
    function: Callable[..., Any]
    label: str
    input: Input
    libraries: list[str]


BASELINES = {
    baseline.function.__name__: baseline
    for baseline in (
        Baseline(onehot_kmeans, "one-hot k-means", "table", ["sklearn.cluster"]),
        Baseline(famd_kmeans, "FAMD + k-means", "table", ["sklearn.cluster"]),
        Baseline(hierarchical, "hierarchical", "matrix", ["scipy.cluster.hierarchy"]),
        Baseline(kprototypes, "k-prototypes", "table", ["kmodes.kprototypes"]),
        Baseline(latent_classes, "latent classes", "table", ["stepmix.stepmix"]),
    )
}
