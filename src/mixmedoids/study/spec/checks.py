"""Checks that open data files and import plug-ins. They run once, before any job."""

import sys
from pathlib import Path

import numpy as np

from mixmedoids.datasets.labelled import Labelled
from mixmedoids.distances.terms import column_weights
from mixmedoids.errors import InputError, printable, quoted
from mixmedoids.machine import free_memory
from mixmedoids.study.experiments import Experiment, Study
from mixmedoids.study.parts import Source
from mixmedoids.study.sources.files import NotDownloadedError
from mixmedoids.study.spec.config import Config


def check_study(study: Study, config: Config, downloads: Path) -> None:
    memory = (config.entry.memory_gb or 0) * 1e9 or free_memory()
    for experiment in study.experiments:
        own = [item for distances in experiment.own_distances.values() for item in distances]
        for part in (*experiment.methods, *experiment.distances, *own, *experiment.scores):
            with config.at(*part.place):
                part.check()
        for source in experiment.sources:
            with config.at(*source.place):
                source.check()
                _check_source(source, experiment, memory, downloads)


def _check_source(source: Source, experiment: Experiment, memory: float, downloads: Path) -> None:
    """A generator is run only if a distance names its columns."""
    weights = [item.weights for item in experiment.distances_of(source) if item.weights]
    if source.is_random:
        _check_memory(source, source.rows, experiment, memory)
    if source.is_random and not weights:
        if "n" in source.factors:
            _check_k(source, source.rows, source.factors.get("k"), experiment)
        return
    try:
        data = source.draw(np.random.default_rng(0), downloads)
    except NotDownloadedError:
        return
    _check_data(source, data, experiment)
    for asked in weights:
        column_weights(data.table, asked)
    _check_k(source, len(data.table), data.k, experiment)
    _check_memory(source, len(data.table), experiment, memory)


def _check_data(source: Source, data: Labelled, experiment: Experiment) -> None:
    for rows in data.table.skipped:
        print(f"{printable(source.name)}: skipped {rows}.", file=sys.stderr)
    needy = [score.name for score in experiment.scores if score.needs_classes]
    if needy and data.classes.max() < 0:
        raise InputError(
            f"{quoted(source.name)} has no class column, which {quoted(needy[0])} needs. "
            "Name it with `class`, or use `scores: [gower_silhouette]`."
        )


def _check_k(source: Source, rows: int, own_k: object, experiment: Experiment) -> None:
    size = experiment.subsets.size(rows)
    for method in experiment.methods:
        k = method.k_rule.largest_k or own_k
        if isinstance(k, int) and k > size:
            raise InputError(
                f"{quoted(source.name)} has k={k}, but only {size} rows are clustered at a time. "
                "Lower k."
            )


def _check_memory(source: Source, rows: int, experiment: Experiment, memory: float) -> None:
    if (needed := experiment.matrix_bytes(rows, experiment.pipelines_of(source))) > memory:
        raise InputError(
            f"{quoted(source.name)} needs {needed / 1e9:,.1f} GB for its distance matrix, but "
            f"{memory / 1e9:,.1f} GB is at hand. Use fewer rows or `subsets`; on a cluster, set "
            "`memory_gb` to a node's memory."
        )
