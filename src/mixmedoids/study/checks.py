"""Checks that open data files and import plugins. They run once, before any job."""

import sys

from mixmedoids.datasets.catalogue import snapshot
from mixmedoids.datasets.preparation import prepare
from mixmedoids.distances.terms import column_weights
from mixmedoids.errors import InputError, printable, quoted
from mixmedoids.machine import free_memory
from mixmedoids.scores import SCORES
from mixmedoids.study.entries import metric_of
from mixmedoids.study.fitting import subset_size
from mixmedoids.study.grid import Data, Experiment
from mixmedoids.study.jobs import Study, matrix_bytes
from mixmedoids.study.plugins import check_signature
from mixmedoids.study.results import check_output
from mixmedoids.table.encoding import find_column


def check_study(study: Study) -> None:
    config = study.config
    with config.at("output"):
        check_output(study.output, study.stamps)
    memory = config.values.get("memory_gb", 0) * 1e9 or free_memory()
    for experiment in study.experiments.values():
        for spec in experiment.methods:
            if "plugin" in spec:
                with config.at(*config.place_of(spec["plugin"])):
                    params = spec["method"]["params"]
                    check_signature(spec["plugin"], config.folders, "distances k rng", params)
        for data in experiment.data:
            for spec in data.distances:
                if "plugin" in spec:
                    with config.at(*config.place_of(spec["plugin"])):
                        check_signature(spec["plugin"], config.folders, "frame", spec["params"])
            if "uci" not in data.spec:  # known only once it is fetched
                with config.at(*data.place):
                    _check_data(data, experiment, memory)


def _check_data(data: Data, experiment: Experiment, memory: float) -> None:
    metrics = [metric_of(spec) for spec in data.distances if "plugin" not in spec]
    if setting := data.spec.get("simulated"):
        n, k = setting["n"] + setting["outliers"], setting["k"]
        counts = {kind[0]: count for kind, count in setting["columns"].items()}
        counts["noise"] = setting["noise"]
        names = [f"{stem}{i + 1}" for stem, count in counts.items() for i in range(count)]
        for column in {column for metric in metrics for column in metric.weights}:
            find_column(column, names, "A weight is given for")
    else:
        table, classes, k = prepare(data.spec.get("path") or snapshot(data.spec["base"]), data.spec)
        n = len(table)
        for rows in table.skipped:
            print(f"{printable(data.name)}: skipped {rows}.", file=sys.stderr)
        if classes.max() < 0 and (needy := [name for name in experiment.scores if name in SCORES]):
            raise InputError(
                f"{quoted(data.name)} has no class column, which {quoted(needy[0])} needs. "
                "Name it with `class`, or use `scores: [silhouette]`."
            )
        for metric in metrics:
            column_weights(table, metric.weights)
    size = subset_size(n, experiment.subsets)
    if k > size:
        raise InputError(
            f"{quoted(data.name)} has k={k}, but only {size} rows are clustered at a time. Lower k."
        )
    if (needed := matrix_bytes(n, experiment, data.distances)) > memory:
        raise InputError(
            f"{quoted(data.name)} needs {needed / 1e9:,.1f} GB for its distance matrix, but "
            f"{memory / 1e9:,.1f} GB is at hand. Use fewer rows or `subsets`; on a cluster, set "
            "`memory_gb` to a node's memory."
        )
