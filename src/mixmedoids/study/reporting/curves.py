"""Mean scores over the levels of one factor or sweep. Each makes a table and a figure."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from mixmedoids.report.sheets import Sheet
from mixmedoids.study.parts import Level, Score
from mixmedoids.study.reporting.cells import best_of, estimate_text, note_on
from mixmedoids.study.reporting.factors import are_numbers
from mixmedoids.study.statistics.estimates import Estimate

MOST_COLUMNS = 6


class Step(NamedTuple):
    """One level, with a value for each series."""

    level: Level
    label: str
    estimates: dict[str, list[Estimate]]  # by score
    failed_shares: list[float]


@dataclass(frozen=True)
class Curves:
    name: str
    section: str
    title: str
    key: str
    words: str  # the factor's label
    kind: str  # of the series: "method" or "pipeline"
    series: dict[str, str]  # their names and labels
    scores: list[Score]
    steps: list[Step]
    remark: str
    flat_series: Collection[str] = ()  # in a sweep, those that do not have its parameter

    @property
    def note(self) -> str:
        estimates = [x for step in self.steps for column in step.estimates.values() for x in column]
        return f"{note_on(estimates)}{self.remark}".strip()

    def sheet(self) -> Sheet:
        """The series run along the rows, or down the columns if they are many."""
        is_turned = len(self.series) > max(MOST_COLUMNS, len(self.steps))
        levels, series = [step.label for step in self.steps], list(self.series.values())
        stubs, headings = (series, levels) if is_turned else (levels, series)
        shown: list[list[str]] = []
        bold = []
        for score in self.scores:
            texts = []
            for index, step in enumerate(self.steps):
                estimates = step.estimates[score.name]
                texts.append(list(map(estimate_text, estimates, step.failed_shares)))
                for best in best_of([estimate.mean for estimate in estimates], score):
                    row, column = (best, index) if is_turned else (index, best)
                    bold.append((len(shown) + row, 2 + column))
            if is_turned:
                texts = [list(cells) for cells in zip(*texts, strict=True)]
            shown += [[score.label, stub, *cells] for stub, cells in zip(stubs, texts, strict=True)]
        if is_turned and are_numbers([step.level for step in self.steps]):
            headings = [f"{self.words} {level}" for level in levels]
        table = pd.DataFrame(
            shown, columns=["score", self.kind if is_turned else self.words, *headings]
        )
        return Sheet(
            self.name,
            self.section,
            self.title,
            table,
            self.note,
            self._numbers(),
            bold,
            key_columns=2,
        )

    def _numbers(self) -> pd.DataFrame:
        rows = [
            [score.name, step.level, name, *estimate[:3]]
            for score in self.scores
            for step in self.steps
            for name, estimate in zip(self.series, step.estimates[score.name], strict=True)
        ]
        return pd.DataFrame(rows, columns=["score", self.key, self.kind, "mean", "low", "high"])
