"""One experiment's fits, arranged so that like is compared with like."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from mixmedoids.study.experiments import Experiment, Pipeline, StageSpec
from mixmedoids.study.parts import Score, Source
from mixmedoids.study.paths import downloads_in
from mixmedoids.study.statistics.estimates import Estimate, pooled_estimates

UNIT = ["data", "replication"]  # the subsets and pipelines of one replication are not independent
BEHIND_THE_WORST = 1e-8  # enough to break a tie
SECTIONS = WINNERS, PIPELINES, FACTORS, APART, DETAILS = (
    "Who won",
    "Pipelines",
    "Factors",
    "Methods and distances apart",
    "Details",
)


@dataclass(frozen=True)
class Scope:
    """Sources of one kind that share their pipelines."""

    name: str
    sources: list[Source]
    pipelines: list[Pipeline]
    is_drawn: bool

    @property
    def names(self) -> list[str]:
        return [source.name for source in self.sources]

    @property
    def words(self) -> str:
        if len(self.sources) == 1:
            return (
                f"the setting {self.sources[0].label}" if self.is_drawn else self.sources[0].label
            )
        return f"{len(self.sources)} {'simulated settings' if self.is_drawn else 'real data sets'}"


@dataclass(frozen=True)
class Results:
    experiment: Experiment
    fits: pd.DataFrame
    downloads: Path = Path()
    _by_pipeline: dict[str, pd.DataFrame] = field(default_factory=dict, init=False)

    def section(self, title: str) -> str:
        return self.experiment.titled(title)

    def has_score(self, name: str) -> bool:
        return any(score.name == name for score in self.experiment.scores)

    def of_data(self, names: Iterable[str]) -> pd.DataFrame:
        return self.fits[self.fits["data"].isin(list(names))]

    @cached_property
    def drawn(self) -> set[str]:
        """The sources whose replications are new tables. A generator may ignore its `rng`."""
        tables = self.fits.groupby("data")["data_checksum"].nunique()
        return {
            source.name
            for source in self.experiment.sources
            if source.is_random and (tables[source.name] > 1 or self.experiment.replications == 1)
        }

    def estimates(self, values: pd.DataFrame) -> list[Estimate]:
        return pooled_estimates(values, self.drawn)

    @cached_property
    def scopes(self) -> list[Scope]:
        groups = defaultdict(list)
        for source in self.experiment.sources:
            groups[source.name in self.drawn, self._distance_names(source)].append(source)
        has_other_distances = len([key for key in groups if not key[0]]) > 1
        scopes = []
        for (is_drawn, _), sources in groups.items():
            name = "simulated" if is_drawn else "across data sets"
            if not is_drawn and (has_other_distances or len(sources) == 1):
                name = ", ".join(source.name for source in sources)
            scopes.append(Scope(name, sources, self.experiment.pipelines_of(sources[0]), is_drawn))
        return scopes

    @cached_property
    def distance_groups(self) -> list[list[Source]]:
        """Sources that share several distances; only those compare with each other."""
        groups = defaultdict(list)
        for source in self.experiment.sources:
            groups[self._distance_names(source)].append(source)
        return [sources for names, sources in groups.items() if len(names) > 1]

    def _distance_names(self, source: Source) -> frozenset[str]:
        return frozenset(item.name for item in self.experiment.distances_of(source))

    def scores_across(self, pipelines: Iterable[Pipeline]) -> list[Score]:
        """Return the scores by which these pipelines can be compared."""
        distances = {item.distance.name for item in pipelines if item.method.needs_distance}
        return [
            score
            for score in self.experiment.scores
            if score.compares_distances or len(distances) < 2
        ]

    @cached_property
    def pipelines(self) -> list[Pipeline]:
        by_name = {item.name: item for scope in self.scopes for item in scope.pipelines}
        return list(by_name.values())

    @cached_property
    def pipeline_names(self) -> pd.Series:
        """That of each fit."""
        pairs = [(item.distance.name, item.method.name) for item in self.pipelines]
        positions = pd.MultiIndex.from_tuples(pairs).get_indexer(
            pd.MultiIndex.from_frame(self.fits[["distance", "method"]])
        )
        names = pd.Index([item.name for item in self.pipelines])
        return pd.Series(names[positions], self.fits.index, name="pipeline")

    @cached_property
    def failed(self) -> pd.Series:
        return self.fits["outcome"] == "fail"

    def gaps(self, score: Score) -> pd.Series:
        """Mark the fits that lack a score which their pipeline and their source have elsewhere."""
        is_known = self.fits[score.name].notna()
        of_pipeline = is_known.groupby(self.pipeline_names).transform("any")
        of_source = is_known.groupby(self.fits["data"]).transform("any")
        if not score.lower_is_better:  # 0 serves where there is no worst score
            of_source |= self.failed.groupby(self.fits["data"]).transform("all")
        return ~is_known & of_pipeline & of_source

    @cached_property
    def has_gaps(self) -> bool:
        return any(self.gaps(score).any() for score in self.experiment.scores)

    def by_pipeline(self, score: Score) -> pd.DataFrame:
        """Return a row for each replication of each source, and a column for each pipeline.

        Giving no result must not pay, so it counts as the worst score on its source; as 0, if
        that is worse still. A pipeline or a source that never has the score is left without.
        """
        if score.name not in self._by_pipeline:
            values = self.fits[score.name]
            groups = values.groupby(self.fits["data"])
            if score.lower_is_better:
                worst = groups.transform("max") + BEHIND_THE_WORST
            else:
                worst = groups.transform("min").fillna(0).clip(upper=0) - BEHIND_THE_WORST
            keys = [*(self.fits[key] for key in UNIT), self.pipeline_names]
            means = values.mask(self.gaps(score), worst).groupby(keys, sort=False).mean()
            self._by_pipeline[score.name] = means.unstack("pipeline", sort=False)
        return self._by_pipeline[score.name]

    def scored_sources(self, score: Score) -> set[str]:
        return set(self.by_pipeline(score).dropna(how="all").index.unique("data"))

    def scored_part(self, scope: Scope, score: Score) -> Scope:
        """Return the scope without the sources on which no pipeline has the score."""
        scored = self.scored_sources(score)
        return replace(scope, sources=[item for item in scope.sources if item.name in scored])

    def in_scope(self, scope: Scope, score: Score) -> pd.DataFrame:
        """The same, for the scope's sources and the pipelines for which the score is defined."""
        values = rows_of(self.by_pipeline(score), scope.names)
        return values[[item.name for item in scope.pipelines]].dropna(axis=1, how="all")


def rows_of(values: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    return values[values.index.isin(list(names), level="data")]


def loss(values: pd.DataFrame | pd.Series | np.ndarray, score: Score) -> pd.DataFrame:
    """Return the values so that the lowest is the best, without rounding errors to break ties."""
    return np.round(values if score.lower_is_better else -values, 10)


def results_of(spec: StageSpec, fits_path: str) -> dict[str, Results]:
    fits = pd.read_parquet(fits_path)
    return {
        item.name: Results(item, fits[fits["experiment"] == item.name], downloads_in(spec.output))
        for item in spec.study.experiments
    }
