"""A method is a start, a refinement and a number of restarts. The named ones are data."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mixmedoids.clustering.alternate import alternate
from mixmedoids.clustering.inckm import inckm
from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.ranked import ranked
from mixmedoids.clustering.starts import STARTS
from mixmedoids.clustering.swap import swap
from mixmedoids.clustering.ties import first_least
from mixmedoids.errors import InputError, check_choice, check_count, quoted

REFINEMENTS = ("swap", "alternate", "none")
# Searches choose medoids in a way of their own, with parameters; they serve as starts too.
SEARCHES: dict[str, Callable[..., np.ndarray]] = {"inckm": inckm, "ranked": ranked}
START_NAMES = (*STARTS, *SEARCHES)


@dataclass(frozen=True)
class Method:
    """`start` is a name, or a function (distances, k, rng, **params) that returns k row numbers.

    Of several restarts, the first with the least total is kept. `max_iter` limits the swaps
    (default: none) or the alternating rounds (default: 100).
    """

    start: str | Callable[..., Any]
    refinement: str = "alternate"
    restarts: int = 1
    max_iter: int | None = None
    params: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_choice("refinement", self.refinement, REFINEMENTS)
        check_count("restarts", self.restarts)
        if self.max_iter is not None:
            check_count("max_iter", self.max_iter)
        if isinstance(self.start, str):
            check_choice("start", self.start, START_NAMES)
            _check_params(self.start, self.params)


@dataclass(frozen=True)
class GivenStart:
    """A start at rows that the caller chose."""

    rows: np.ndarray

    def __call__(self, distances: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
        return self.rows


def _check_params(start: str, params: Mapping[str, Any]) -> None:
    known = search_defaults(start)
    for name, value in params.items():
        if not known:
            raise InputError(f"Start {quoted(start)} takes no parameters. Remove {quoted(name)}.")
        check_choice("A parameter", name, known)
        if isinstance(known[name], int):
            check_count(name, value)
        elif not isinstance(value, Real) or not float(value) > 0:
            raise InputError(f"{name} is {value!r}. Use a positive number.")


def search_defaults(start: str) -> dict[str, Any]:
    parameters = inspect.signature(SEARCHES[start]).parameters if start in SEARCHES else {}
    return {name: item.default for name, item in list(parameters.items())[3:]}


METHODS = {
    "pam": Method("build", "swap"),
    "km": Method("random"),
    "sfkm": Method("park_jun"),
    "skm": Method("central", restarts=20),
    "varkm": Method("variance_blocks"),
    "inckm": Method("inckm", "none"),
    "ranked": Method("ranked", "none"),
}


class Clustering(NamedTuple):
    """Cluster j belongs to medoids[j]."""

    medoids: np.ndarray
    labels: np.ndarray
    total: float
    iterations: int
    identical_start: bool = False  # the start that was kept held identical objects
    repaired: bool = False  # identical medoids were left, and had to be replaced


class TooFewRowsError(InputError):
    def __init__(self, k: int, distinct: int) -> None:
        rows = "row" if distinct == 1 else "rows"
        super().__init__(
            f"k={k} clusters are asked for, but the table has only {distinct} distinct "
            f"{rows} under this distance. Use n_clusters (-k) <= {distinct}."
        )
        self.counts = (k, distinct)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.counts


def resolve_method(method: str | Method, **changes: Any) -> Method:
    """Return the method that a name stands for, with the changes that are not None."""
    if not isinstance(method, Method):
        check_choice("method", method, METHODS)
        method = METHODS[method]
    changes = {name: value for name, value in changes.items() if value is not None}
    return replace(method, **changes) if changes else method


def cluster(matrix: Matrix, k: int, method: Method, seed: int = 0) -> Clustering:
    """Return k non-empty clusters in which identical objects stay together."""
    if k > len(matrix):
        raise TooFewRowsError(k, len(matrix.distinct(np.arange(len(matrix)))))
    starts = _starts(matrix, k, method, seed)
    best, medoids, iterations = _refine(matrix, starts, method)
    identical_start = len(matrix.distinct(starts[best])) < k
    repaired = False
    while (distinct := matrix.distinct(medoids)).size < k:
        # A twin of another medoid has no objects of its own. Each round lowers the total.
        while len(distinct) < k:
            if not matrix.assign(distinct)[1].any():
                raise TooFewRowsError(k, len(distinct))
            distinct = np.append(distinct, matrix.farthest(distinct))
        medoids, repaired = _refine(matrix, distinct[None], method)[1], True
    labels, distances = matrix.assign(medoids)
    return Clustering(
        medoids, labels, float(distances.sum()), iterations, identical_start, repaired
    )


def _starts(matrix: Matrix, k: int, method: Method, seed: int) -> np.ndarray:
    start, count = method.start, method.restarts
    if not isinstance(start, str):
        rng, values = np.random.default_rng(seed), matrix.values.view()
        values.flags.writeable = False
        drawn = [start(values, k, rng, **method.params) for _ in range(count)]
        return np.array([checked_medoids(medoids, k, len(matrix)) for medoids in drawn])
    if start in SEARCHES:
        return np.array(
            [SEARCHES[start](matrix, k, seed + i, **method.params) for i in range(count)]
        )
    return STARTS[start](matrix, k, count, seed)


def _refine(matrix: Matrix, starts: np.ndarray, method: Method) -> tuple[int, np.ndarray, int]:
    """Return which start ends best, its medoids and its iterations."""
    if method.refinement == "alternate":
        ends, totals, rounds = alternate(matrix, starts, method.max_iter)
        best = first_least(totals)
        return best, ends[best], int(rounds[best])
    runs = [
        swap(matrix, start, method.max_iter) if method.refinement == "swap" else (start, 0)
        for start in starts
    ]
    best = 0
    if len(runs) > 1:
        best = first_least(np.array([matrix.assign(end)[1].sum() for end, _ in runs]))
    return best, runs[best][0], runs[best][1]


def checked_medoids(given: Any, k: int, n: int) -> np.ndarray:
    try:
        medoids = np.asarray(given)
    except ValueError:
        medoids = np.asarray(given, object)
    if medoids.shape != (k,) or medoids.dtype.kind not in ("i", "u"):
        what = f"have shape {medoids.shape} and type {medoids.dtype}"
    elif len(set(medoids.tolist())) < k or medoids.min() < 0 or medoids.max() >= n:
        what = f"are {quoted(medoids.tolist())}"
    else:
        return medoids.astype(np.int64)
    raise InputError(f"The medoids {what}. Give {k} different row numbers from 0 to {n - 1}.")
