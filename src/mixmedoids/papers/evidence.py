"""What a paper's replication is given: a run, seen beside the experiments that the paper states."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from mixmedoids.papers.stated import Match
from mixmedoids.study.reporting.results import Results


@dataclass(frozen=True)
class Evidence:
    seed: int
    as_run: Mapping[str, Results]  # edits and all: to describe, and never to judge
    matches: Mapping[str, Match]  # for each experiment that the paper states
    readings: list[Results]  # the experiments that read this paper in another way

    def stated(self, experiment: str) -> Results | None:
        """Return the fits that have the paper's values."""
        return self.matches[experiment].results

    def whole(
        self, experiment: str, score: str, *methods: str, without: Collection[str] = ()
    ) -> Results | None:
        """The same, but only if these methods lack no fit."""
        return self.matches[experiment].whole(score, *methods, without=without)
