"""An experiment is a cross of sources, distances and methods."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mixmedoids.study.distances import NO_DISTANCE
from mixmedoids.study.labels import FACTOR_LABELS
from mixmedoids.study.parts import Distance, Level, Method, Score, Source
from mixmedoids.study.runner import Subsets
from mixmedoids.study.serial import digest

ONLY_EXPERIMENT = "study"  # the name of that of a config without `experiments`


class Pipeline(NamedTuple):
    distance: Distance
    method: Method

    @property
    def name(self) -> str:
        if self.method.needs_distance:
            return f"{self.distance.name} + {self.method.name}"
        return self.method.name

    @property
    def factors(self) -> dict[str, Level]:
        return self.distance.factors | self.method.factors

    def shown(self, without: str | None = None) -> str:
        if self.method.needs_distance:
            return f"{self.distance.shown(without)} + {self.method.shown(without)}"
        return self.method.shown(without)


@dataclass(frozen=True)
class PaperReading:
    """Another way to read a paper. Its experiment names its parts as the paper's own does."""

    paper: str
    text: str
    tried: int | None = None  # readings, in the search that found it
    instead_of: str | None = None  # our own reading, if we chose that because it matches


@dataclass(frozen=True)
class Experiment:
    name: str
    label: str
    factor_labels: dict[str, str]
    sources: list[Source]
    grids: list[list[str]]  # the names of sources whose factors are fully crossed
    distances: list[Distance]
    own_distances: dict[str, list[Distance]]  # by source, in place of the above
    methods: list[Method]
    scores: list[Score]
    replications: int
    subsets: Subsets
    batch_size: int | None
    timed: bool
    compare: bool
    reading: PaperReading | None = None

    def distances_of(self, source: Source) -> list[Distance]:
        if not any(method.needs_distance for method in self.methods):
            return []
        return self.own_distances.get(source.name, self.distances)

    def pipelines_of(self, source: Source) -> list[Pipeline]:
        """A method that needs no distance is not crossed with them."""
        crossed = [
            Pipeline(distance, method)
            for distance in self.distances_of(source)
            for method in self.methods
            if method.needs_distance
        ]
        alone = [method for method in self.methods if not method.needs_distance]
        return crossed + [Pipeline(NO_DISTANCE, method) for method in alone]

    @cached_property
    def all_distances(self) -> list[Distance]:
        by_name: dict[str, Distance] = {}
        for source in self.sources:
            for distance in self.distances_of(source):
                by_name.setdefault(distance.name, distance)
        return list(by_name.values())

    @cached_property
    def varied_factors(self) -> list[str]:
        """The factors that are not the same in all the sources that have any."""
        settings = [source.factors for source in self.sources if source.factors]
        keys = dict.fromkeys(key for factors in settings for key in factors)
        return [key for key in keys if len({factors.get(key) for factors in settings}) > 1]

    @cached_property
    def fit_count(self) -> int:
        pipelines = sum(len(self.pipelines_of(source)) for source in self.sources)
        return pipelines * self.replications * self.subsets.count

    def matrix_bytes(self, rows: int, pipelines: Iterable[Pipeline]) -> int:
        """Return the most memory that the matrices of one of these pipelines take."""
        size, most = self.subsets.size(rows), 0
        for distance, method in pipelines:
            entries = distance.matrix_entries(rows, size)
            further = method.matrix_copies - 1 if method.needs_distance else 0
            if method.k_rule.makes_matrix or any(score.makes_matrix for score in self.scores):
                further += 1
            if method.k_rule.tries > 1 and method.needs_distance:
                further += 2  # the best k's so far, and the last one's
            most = max(most, entries + further * size**2)
        return 8 * most

    def factor_label(self, key: str) -> str:
        return self.factor_labels.get(key) or FACTOR_LABELS.get(key, key)

    def titled(self, title: str) -> str:
        return title if self.label == ONLY_EXPERIMENT else f"{title}: {self.label}"

    def file_name(self, stem: str) -> str:
        if self.name == ONLY_EXPERIMENT:
            return stem
        plain = re.sub(r"[^a-z0-9]+", "_", self.name.lower())[:40]
        return (
            f"{plain}_{stem}" if plain == self.name else f"{plain}_{digest(self.name)[:4]}_{stem}"
        )


@dataclass(frozen=True)
class Study:
    experiments: list[Experiment]
    seed: int
    replicate: bool


@dataclass(frozen=True)
class StageSpec:
    """What a job after the fits is given."""

    study: Study
    output: str
    inputs: str  # the digest of the fits and of the code
    title: str = ""
    config: str = ""  # as JSON
    template: str = ""  # of the page
