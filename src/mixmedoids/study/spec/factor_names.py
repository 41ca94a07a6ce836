"""Give the factors of a study their columns and their labels."""

from collections import Counter
from dataclasses import replace
from typing import TypeVar

from mixmedoids.study.experiments import Experiment
from mixmedoids.study.parts import Part, Source, telling_keys
from mixmedoids.study.runner import Record

P = TypeVar("P", bound=Part)
TABLE_COLUMNS = ("pipeline", "score", "mean", "low", "high", "fits", "failed")
TAKEN_NAMES = {*Record._fields, *TABLE_COLUMNS}


def with_named_factors(experiment: Experiment, scores: set[str]) -> Experiment:
    """Factors become columns. One whose name is taken gets the kind of its part before it."""
    labels, taken = experiment.factor_labels, TAKEN_NAMES | scores
    sources = _renamed(experiment.sources, "setting", taken - {"n", "k"}, labels)
    taken |= {key for source in sources for key in source.factors}
    methods = _renamed(experiment.methods, "method", taken, labels)
    taken |= {key for method in methods for key in method.factors}
    return replace(
        experiment,
        sources=_told_apart(_labelled(sources, labels)),
        methods=_told_apart(methods),
        distances=_told_apart(_renamed(experiment.distances, "distance", taken, labels)),
        own_distances={
            name: _told_apart(_renamed(distances, "distance", taken, labels))
            for name, distances in experiment.own_distances.items()
        },
    )


def _renamed(parts: list[P], prefix: str, taken: set[str], labels: dict[str, str]) -> list[P]:
    renamed = []
    for part in parts:
        factors = {f"{prefix}_{key}" if key in taken else key: x for key, x in part.factors.items()}
        own_labels = {key: labels[key] for key in factors if key in labels}
        renamed.append(replace(part, factors=factors, factor_labels=own_labels))
    return renamed


def _told_apart(parts: list[P]) -> list[P]:
    """Parts that would be shown alike are shown by their names."""
    counts = Counter(part.shown() for part in parts)
    return [
        part if counts[part.shown()] == 1 else replace(part, label=part.family) for part in parts
    ]


def _labelled(sources: list[Source], labels: dict[str, str]) -> list[Source]:
    """A setting without a label is shown by the factors that tell it from the others."""
    keys, labelled = telling_keys(sources), []
    for source in sources:
        own = [key for key in keys if key in source.factors]
        levels = ", ".join(f"{labels.get(key, key)} {source.factors[key]}" for key in own)
        labelled.append(replace(source, label=source.label or levels or source.name))
    return labelled
