"""Our scores on real data, written as the papers print them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from mixmedoids.papers.verdicts import Paper, decimals
from mixmedoids.study.experiments import Experiment, Pipeline

if TYPE_CHECKING:
    from mixmedoids.study.reporting.results import Results

FAIL = "fail"
MEASURES = {"ari": "ARI", "accuracy": "accuracy", "purity": "purity", "f_measure": "F-measure"}


class Number(NamedTuple):
    """A row of a paper's published/real_data.csv. `gdf` is empty if a set has one distance."""

    table: str
    dataset: str
    algorithm: str
    gdf: str
    measure: str
    published: str

    @property
    def item(self) -> str:
        return " ".join(filter(None, (self.dataset, self.algorithm, self.gdf, self.measure)))

    def runs(self, fits: pd.DataFrame) -> list[str]:
        """Return each fit's score with as many digits as this number has."""
        digits = None if self.published == FAIL else decimals(self.published)
        return printed_runs(fits, self.measure, digits)

    def pipelines_in(self, experiment: Experiment) -> list[Pipeline]:
        """Return those that stand for this number; a sweep has several."""
        if all(score.name != self.measure for score in experiment.scores):
            return []
        return [
            pipeline
            for source in experiment.sources
            if source.name == self.dataset
            for pipeline in experiment.pipelines_of(source)
            if pipeline.method.family == self.algorithm
            and self.gdf in ("", pipeline.distance.family)
        ]

    def fits_in(self, results: "Results") -> Iterator[tuple[Pipeline, pd.DataFrame]]:
        for pipeline in self.pipelines_in(results.experiment):
            distance, method = pipeline
            fits = results.of_data([self.dataset])
            own = fits[(fits["method"] == method.name) & (fits["distance"] == distance.name)]
            if len(own):
                yield pipeline, own


def numbers_of(paper: Paper) -> list[Number]:
    return [Number(**row) for row in paper.published("real_data").to_dict("records")]


def rivals_of(paper: Paper) -> list[tuple[Number, str]]:
    """Return the quoted figures for which we have a method, each with its algorithm's name."""
    return [
        (Number("", row.dataset, row.method, "", row.measure, row.quoted), row.source)
        for row in paper.published("quoted").query("method != ''").itertuples()
    ]


def printed(value: float, measure: str, digits: int | None = None) -> str:
    """Accuracy is in per cent."""
    factor, usual = (100, 1) if measure == "accuracy" else (1, 3)
    return f"{factor * value:.{usual if digits is None else digits}f}"


def printed_runs(fits: pd.DataFrame, measure: str, digits: int | None = None) -> list[str]:
    return [
        FAIL if outcome == FAIL else printed(value, measure, digits)
        for outcome, value in zip(fits["outcome"], fits[measure], strict=True)
    ]


def span(texts: list[str]) -> tuple[str, str]:
    numbers = sorted((text for text in texts if text != FAIL), key=float)
    return (numbers[0], numbers[-1]) if numbers else ("", "")
