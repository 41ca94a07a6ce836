"""The job that fits one batch of replications, with a row of output for each fit."""

import csv
import hashlib
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from mixmedoids.clustering.matrix import Matrix, checked_matrix
from mixmedoids.clustering.methods import Clustering, Method, TooFewRowsError, cluster
from mixmedoids.datasets.generator import generate_clusters
from mixmedoids.datasets.preparation import Labelled, prepare
from mixmedoids.distances.metrics import fit_distance
from mixmedoids.distances.pairwise import distance_matrix
from mixmedoids.errors import InputError, quoted
from mixmedoids.machine import check_matrix_fits, limited_threads
from mixmedoids.output import atomic_write
from mixmedoids.scores import SCORES, contingency, silhouettes
from mixmedoids.study.digests import files_digest, to_json
from mixmedoids.study.entries import Spec, method_of, metric_of
from mixmedoids.study.plugins import load_plugin
from mixmedoids.study.watching import recording_reads
from mixmedoids.table.inference import infer_table

COLUMNS = (
    "experiment", "data", "replication", "subset", "seed", "distance", "method", "n", "k",
    "outcome", "iterations", "total_distance", "seconds",
)  # fmt: skip
PROGRESS_SECONDS = 20


def seed_of(*names: Any) -> int:
    """Draw a seed from names, never from a position. It is short enough for a spreadsheet."""
    return int.from_bytes(hashlib.sha256(to_json(names).encode()).digest()[:6])


def subset_size(n: int, subsets: Spec) -> int:
    return round(n * subsets["fraction"])


def fit_batch(spec: Spec, data_file: list[str], path: str, threads: int) -> None:
    with (
        limited_threads(1 if spec["timed"] else threads),
        atomic_write(path) as partial_path,
        partial_path.open("w", encoding="utf-8", newline="") as file,
        recording_reads(spec, path, data_file),
    ):
        writer = csv.writer(file)
        writer.writerow([*COLUMNS, *spec["scores"]])
        writer.writerows(fits(spec, data_file))


def fits(spec: Spec, data_file: list[str]) -> Iterator[list[Any]]:
    data, (first, last) = spec["data"], spec["replications"]
    fixed = None if "simulated" in data else _read(data, data_file)
    methods = [(item, method_of(item, spec.get("folders", []))) for item in spec["methods"]]
    _warm_up([method for _, method in methods])
    shown = perf_counter()
    for replication in range(first, last):
        names = (spec["seed"], data["name"], replication)
        labelled = fixed or _simulate(data["simulated"], seed_of(*names))
        yield from _replication(spec, labelled, names, methods)
        if perf_counter() - shown > PROGRESS_SECONDS:
            shown, done = perf_counter(), replication + 1 - first
            print(f"{data['name']}: {done} of {last - first} replications", file=sys.stderr)


def _read(data: Spec, data_file: list[str]) -> Labelled:
    if "path" in data and files_digest([Path(data["path"])]) != data["content"]:
        raise InputError(f"{data['path']} was edited during the run. Run again.")
    if "uci" in data:
        data = data | {"shipped_types": json.loads(Path(data_file[1]).read_text()), "header": 1}
    return prepare(data.get("path") or data_file[0], data)


def _simulate(setting: Spec, seed: int) -> Labelled:
    options = {key: value for key, value in setting.items() if key != "columns"}
    frame, classes = generate_clusters(**options, **setting["columns"], random_state=seed)
    kinds = {"n": "numeric", "b": "binary", "c": "categorical"}
    table = infer_table(frame, {name: kinds[name[0]] for name in frame})
    return Labelled(table, classes, setting["k"])


def _warm_up(methods: list[Method]) -> None:
    """Compile or load the kernels, so that no fit's time includes that."""
    line = np.arange(12.0) ** 2
    for method in methods:
        ours = method if isinstance(method.start, str) else Method("random", method.refinement)
        cluster(Matrix(abs(line[:, None] - line)), 3, ours)


def _replication(
    spec: Spec, labelled: Labelled, names: tuple[Any, ...], methods: list[tuple[Spec, Method]]
) -> Iterator[list[Any]]:
    n, k = len(labelled.table), labelled.k
    size = subset_size(n, spec["subsets"])
    check_matrix_fits(size, size, "Use fewer rows, or `subsets`.")
    subsets = [
        np.sort(np.random.default_rng(seed_of(*names, subset)).permutation(n)[:size])
        for subset in range(spec["subsets"]["count"])
    ]
    seeds = [
        [seed_of(*names, subset, item["name"]) for item, _ in methods]
        for subset in range(len(subsets))
    ]
    for distance in spec["distances"]:
        with _blamed("Distance", distance, names, seed_of(*names)):
            matrix_of = _distances(distance, labelled, spec.get("folders", []), seed_of(*names))
        for subset, rows in enumerate(subsets):
            values, classes = matrix_of(rows), labelled.classes[rows]
            for (item, method), seed in zip(methods, seeds[subset], strict=True):
                with _blamed("Method", item, names, seed, distance["name"]):
                    found, seconds = _fit(values, k, method, seed)
                row = [spec["experiment"], *names[1:], subset, seed, distance["name"], item["name"]]
                if found is None or (item["fails"] and found.identical_start):
                    yield [*row, size, k, "fail", *[None] * (3 + len(spec["scores"]))]
                    continue
                outcome = "repaired" if found.repaired else "ok"
                scores = _scores(spec["scores"], values, classes, found)
                yield [*row, size, k, outcome, found.iterations, found.total, seconds, *scores]
            del values  # before the next matrix is made


def _fit(values: np.ndarray, k: int, method: Method, seed: int) -> tuple[Clustering | None, float]:
    began = perf_counter()
    try:
        return cluster(Matrix(values), k, method, seed), perf_counter() - began
    except TooFewRowsError:
        return None, 0.0


def _distances(
    distance: Spec, labelled: Labelled, folders: list[str], seed: int
) -> Callable[[np.ndarray], np.ndarray]:
    """Fit the distance to the whole data set; return what gives the matrix of some rows."""
    table = labelled.table
    if "plugin" not in distance:
        fitted = fit_distance(table, metric_of(distance), labelled.k, seed)
        points = fitted.points(table)
        return lambda rows: distance_matrix(fitted.terms, points.take(rows))
    found = load_plugin(distance["plugin"], folders)(table.to_frame(), **distance["params"])
    if np.shape(found) != (len(table), len(table)):
        raise InputError(
            f"It returned shape {np.shape(found)}. Return {len(table)} x {len(table)}."
        )
    return partial(_submatrix, checked_matrix(found).values)


def _submatrix(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return values if len(rows) == len(values) else values[np.ix_(rows, rows)]


@contextmanager
def _blamed(
    kind: str, item: Spec, names: tuple[Any, ...], seed: int, distance: str = ""
) -> Iterator[None]:
    """Name the setting and the seed at which something went wrong."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if not isinstance(error, InputError) and "plugin" not in item:
            raise
        cause = error if isinstance(error, InputError) else f"It raised {error!r}. Correct it."
        under = f", distance {quoted(distance)}" if distance else ""
        raise InputError(
            f"{kind} {quoted(item['name'])} failed on {quoted(names[1])}, replication {names[2]}"
            f"{under}, seed {seed}. {cause}"
        ) from error


def _scores(
    names: list[str], values: np.ndarray, classes: np.ndarray, found: Clustering
) -> list[float]:
    scored, labels = classes >= 0, found.labels
    table = contingency(classes[scored], labels[scored]) if scored.any() else None
    scores = []
    for name in names:
        if name == "silhouette":
            scores.append(float(silhouettes(values, labels).mean()))
        elif name == "mean_distance":
            scores.append(found.total / len(labels))
        elif name == "split":  # objects that are not with the first of their identical ones
            scores.append(float((labels != labels[values.argmin(axis=1)]).sum()))
        else:
            scores.append(np.nan if table is None else SCORES[name](table))
    return scores
