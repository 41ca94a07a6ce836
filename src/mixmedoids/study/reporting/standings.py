"""How whole pipelines stand against each other within one scope."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.study.experiments import Pipeline
from mixmedoids.study.parts import Score, Source
from mixmedoids.study.reporting.results import Results, Scope, loss
from mixmedoids.study.statistics.estimates import Estimate, holm
from mixmedoids.study.statistics.ranks import RankTest, friedman

MOST_PAIRED = 40  # pipelines; of more, only the best is paired with each other one


class Pair(NamedTuple):
    first: Pipeline
    second: Pipeline
    difference: Estimate
    holm_p: float


class Contest(NamedTuple):
    """The best two pipelines on one source."""

    source: Source
    winners: list[Pipeline]  # several, if they tie
    mean: float
    runner_up: Pipeline | None
    lead: Estimate | None


@dataclass(frozen=True)
class Standings:
    results: Results
    scope: Scope
    score: Score

    @cached_property
    def values(self) -> pd.DataFrame:
        """A column for each pipeline, the best first."""
        values = self.results.in_scope(self.scope, self.score)
        losses = loss(values.groupby(level="data").mean().mean(), self.score)
        return values[losses.sort_values(kind="stable").index]

    @cached_property
    def pipelines(self) -> list[Pipeline]:
        by_name = {item.name: item for item in self.scope.pipelines}
        return [by_name[name] for name in self.values]

    @cached_property
    def means(self) -> list[Estimate]:
        return self.results.estimates(self.values)

    @cached_property
    def by_source(self) -> pd.DataFrame:
        return self.values.groupby(level="data", sort=False).mean()

    @cached_property
    def _blocks(self) -> pd.DataFrame:
        """Each drawn table is a data set; a real one counts once."""
        return loss(self.values if self.scope.is_drawn else self.by_source, self.score).dropna()

    @cached_property
    def mean_ranks(self) -> np.ndarray:
        return self._blocks.rank(axis=1).mean().to_numpy()

    @cached_property
    def rank_test(self) -> RankTest | None:
        return friedman(self._blocks.to_numpy()) if min(self._blocks.shape) > 1 else None

    @cached_property
    def pairs(self) -> list[Pair]:
        """The better of each pair comes first, and the pairs of the best come before all others."""
        count, pairs = len(self.pipelines), []
        for index, first in enumerate(self.pipelines[: -1 if count <= MOST_PAIRED else 1]):
            differences = self.values.iloc[:, index + 1 :].rsub(self.values[first.name], axis=0)
            seconds, estimates = self.pipelines[index + 1 :], self.results.estimates(differences)
            pairs += [(first, *pair) for pair in zip(seconds, estimates, strict=True)]
        # The best was chosen after the fact, so the pairs that are not shown count as tests too.
        p = np.ones(count * (count - 1) // 2)
        p[: len(pairs)] = [difference.p for _, _, difference in pairs]
        return [Pair(*pair, adjusted) for pair, adjusted in zip(pairs, holm(p), strict=False)]

    @cached_property
    def contests(self) -> list[Contest]:
        by_name = {item.name: item for item in self.pipelines}
        tables = dict(list(self.values.groupby(level="data", sort=False)))
        contests = []
        for source in self.scope.sources:
            means = self.by_source.loc[source.name].dropna()
            losses = loss(means, self.score).sort_values(kind="stable")
            winners = [by_name[name] for name in losses.index[losses == losses.min()]]
            runner_up = lead = None
            if len(winners) < len(losses):
                runner_up, values = by_name[losses.index[len(winners)]], tables[source.name]
                gaps = values[[winners[0].name]].sub(values[runner_up.name], axis=0)
                (lead,) = self.results.estimates(-gaps if self.score.lower_is_better else gaps)
            contests.append(Contest(source, winners, means[winners[0].name], runner_up, lead))
        return contests


def standings_of(results: Results) -> list[list[Standings]]:
    """For each scope, those by each score that can compare its pipelines."""
    by_scope = [
        [
            Standings(results, results.scored_part(scope, score), score)
            for score in results.scores_across(scope.pipelines)
        ]
        for scope in results.scopes
    ]
    with_values = ([item for item in by_score if item.pipelines] for by_score in by_scope)
    return [by_score for by_score in with_values if by_score]
