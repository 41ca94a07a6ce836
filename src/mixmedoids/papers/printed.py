"""Our scores on real data, written as the papers print them."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from mixmedoids.papers.verdicts import Paper, decimals
from mixmedoids.study.experiments import Pipeline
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

    def fits_in(self, results: Results | None) -> Iterator[tuple[Pipeline, pd.DataFrame]]:
        """Yield the fits that stand for this number; a sweep has several such pipelines."""
        if results is None or not results.has_score(self.measure):
            return
        fits = results.of_data([self.dataset])
        for pipeline in results.pipelines:
            distance, method = pipeline
            if method.family == self.algorithm and self.gdf in ("", distance.family):
                own = fits[(fits["method"] == method.name) & (fits["distance"] == distance.name)]
                if len(own):
                    yield pipeline, own


def numbers_of(paper: Paper) -> list[Number]:
    return [Number(**row) for row in paper.published("real_data").to_dict("records")]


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
