"""Put a config's parts together into experiments."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from mixmedoids.errors import InputError, quoted, suggestion
from mixmedoids.study.experiments import ONLY_EXPERIMENT, Experiment, PaperReading, Study
from mixmedoids.study.parts import Distance, Part, Place, Score, Source
from mixmedoids.study.runner import Subsets
from mixmedoids.study.spec.config import Config
from mixmedoids.study.spec.datasets import dataset_of
from mixmedoids.study.spec.factor_names import TAKEN_NAMES, with_named_factors
from mixmedoids.study.spec.grids import settings_of
from mixmedoids.study.spec.k_rules import k_rule_of
from mixmedoids.study.spec.models import DatasetEntry, Grid, NamedExperimentEntry
from mixmedoids.study.spec.pipelines import distances_of, methods_of
from mixmedoids.study.spec.scores import score_of

P = TypeVar("P", bound=Part)


def study_of(config: Config) -> Study:
    """Top-level keys are the one experiment, or the defaults of those under `experiments`."""
    entry = config.entry
    if entry.experiments is None:
        only = NamedExperimentEntry(label=entry.label)
        experiments = [_Assembler(config, only, ()).experiment(ONLY_EXPERIMENT)]
    elif entry.label:
        with config.at("label"):
            raise InputError("It names one experiment. Move it into that, or use `title`.")
    else:
        experiments = [
            _Assembler(config, own, ("experiments", name)).experiment(name)
            for name, own in entry.experiments.items()
        ]
    scores = {score.name for item in experiments for score in item.scores}
    experiments = [with_named_factors(item, scores) for item in experiments]
    _check_factor_labels(experiments, config)
    labels = [item.label for item in experiments]
    if twice := [item for item in experiments if labels.count(item.label) > 1]:
        with config.at("experiments", twice[-1].name):
            raise InputError(
                f"Another experiment is called {quoted(twice[-1].label)}. Change a `label`."
            )
    return Study(experiments, entry.seed, entry.replicate)


def _check_factor_labels(experiments: list[Experiment], config: Config) -> None:
    parts = [
        part for item in experiments for part in (*item.sources, *item.all_distances, *item.methods)
    ]
    known = dict.fromkeys(["data", "distance", *(key for part in parts for key in part.factors)])
    if unknown := [key for item in experiments for key in item.factor_labels if key not in known]:
        with config.at("factor_labels"):
            raise InputError(
                f"There is no factor {quoted(unknown[0])}. {suggestion(unknown[0], known)}"
            )


class _Assembler:
    def __init__(self, config: Config, own: NamedExperimentEntry, root: Place) -> None:
        self.config, self.folders, self.root = config, config.folders, root
        self.own_keys, self.own_label = own.model_fields_set - {"reading"}, own.label
        self.reading = PaperReading(**own.reading.given()) if own.reading else None
        self.entry = config.entry.model_copy(update={k: v for k, v in own if k in self.own_keys})

    def place(self, key: str) -> Place:
        return (*self.root, key) if key in self.own_keys else (key,)

    def experiment(self, name: str) -> Experiment:
        entry = self.entry
        with self.config.at(*self.place("choose_k")):
            k_rule_of(entry.choose_k, self.folders)
        methods = self.parts(
            entry.methods,
            self.place("methods"),
            lambda item: methods_of(item, self.folders, entry.choose_k),
        )
        needs_k = any(method.k_rule.largest_k is None for method in methods)
        grids = self.grids()
        settings = [setting for grid in grids for setting in grid]
        datasets, own_distances = self.datasets(needs_k)
        if not settings and not datasets:
            with self.config.at(*self.root):
                raise InputError("There is nothing to cluster. Add `simulated` or `datasets`.")
        return Experiment(
            name=name,
            label=self.own_label or name,
            factor_labels=self.config.entry.factor_labels | entry.factor_labels,
            sources=self.distinct([*_without_repeats(settings), *datasets]),
            grids=[[setting.name for setting in grid] for grid in grids],
            distances=self.distances(entry.distances, self.place("distances")),
            own_distances=own_distances,
            methods=methods,
            scores=self.scores(),
            replications=entry.replications,
            subsets=Subsets(entry.subsets.count, entry.subsets.fraction),
            batch_size=entry.batch_size,
            timed=entry.timed,
            compare=entry.compare,
            reading=self.reading,
        )

    def made(self, place: Place, make: Callable[[Any], Iterable[P]], entry: Any) -> list[P]:
        with self.config.at(*place):
            return [replace(part, place=place) for part in make(entry)]

    def parts(
        self, entries: Sequence[Any], place: Place, make: Callable[[Any], Iterable[P]]
    ) -> list[P]:
        made = [self.made((*place, index), make, entry) for index, entry in enumerate(entries)]
        return self.distinct([part for parts in made for part in parts])

    def distinct(self, parts: list[P]) -> list[P]:
        seen = set()
        for part in parts:
            if part.name in seen:
                with self.config.at(*part.place):
                    raise InputError(
                        f"{quoted(part.name)} is there twice. Remove one, or give it a `name`."
                    )
            seen.add(part.name)
        return parts

    def distances(self, entries: Sequence[Any], place: Place) -> list[Distance]:
        return self.parts(entries, place, lambda item: distances_of(item, self.folders))

    def grids(self) -> list[list[Source]]:
        written, place = self.entry.simulated or [], self.place("simulated")
        if isinstance(written, Grid):
            grids = {place: written}
        else:
            grids = {(*place, index): grid for index, grid in enumerate(written)}
        return [
            self.distinct(self.made(where, lambda item: settings_of(item, self.folders), grid))
            for where, grid in grids.items()
        ]

    def datasets(self, needs_k: bool) -> tuple[list[Source], dict[str, list[Distance]]]:
        sources, own_distances = [], {}
        for index, written in enumerate(self.entry.datasets or []):
            place = (*self.place("datasets"), index)
            entry = DatasetEntry(base=written) if isinstance(written, str) else written
            sources += self.made(
                place, lambda item: [dataset_of(item, self.config, needs_k)], entry
            )
            if entry.distances:
                distances = self.distances(entry.distances, (*place, "distances"))
                own_distances[sources[-1].name] = distances
        return sources, own_distances

    def scores(self) -> list[Score]:
        scores: list[Score] = []
        for index, entry in enumerate(self.entry.scores):
            place = (*self.place("scores"), index)
            scores += self.made(place, lambda item: [score_of(item, self.folders)], entry)
            if (name := scores[-1].name) in TAKEN_NAMES - {"score"}:
                with self.config.at(*place):
                    raise InputError(
                        f"The results have a column {quoted(name)}. Set another `name`."
                    )
        return self.distinct(_without_repeats(scores))


def _without_repeats(parts: list[P]) -> list[P]:
    """Grids may share a baseline."""
    firsts: dict[str, P] = {}
    return [
        part
        for part in parts
        if firsts.setdefault(part.name, part) is part or firsts[part.name] != part
    ]
