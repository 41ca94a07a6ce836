"""The rivals that a paper quotes from other work, beside our own runs of them."""

from collections.abc import Iterator
from typing import NamedTuple

from mixmedoids.papers.evidence import Evidence
from mixmedoids.papers.printed import MEASURES, printed, printed_runs, rivals_of, span
from mixmedoids.papers.verdicts import Paper


class Comparator(NamedTuple):
    algorithm: str
    dataset: str
    measure: str
    quoted: str
    mean: str
    low: str
    high: str
    seeds: int
    reading: str  # empty for the data as that paper prepares it


def quoted_figures(paper: Paper, dataset: str, measure: str) -> str:
    rows = paper.published("quoted").query("dataset == @dataset and measure == @measure")
    return "; ".join(f"{row.quoted} {row.source}" for row in rows.itertuples())


def comparators(paper: Paper, evidence: Evidence) -> Iterator[Comparator]:
    stated = [match.results for match in evidence.matches.values() if match.results]
    for number, source in sorted(rivals_of(paper), key=lambda rival: rival[1]):
        for results in (*stated, *evidence.readings):
            reading = results.experiment.reading
            for pipeline, fits in number.fits_in(results):
                name = pipeline.method.shown()
                yield Comparator(
                    name if name == source else f"{name}, for {source}",
                    number.dataset,
                    MEASURES[number.measure],
                    number.published,
                    printed(fits[number.measure].mean(), number.measure),
                    *span(printed_runs(fits, number.measure)),
                    len(fits),
                    reading.text if reading else "",
                )
