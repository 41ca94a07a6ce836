"""Other readings of a paper: what each gives for the numbers that the paper prints.

A reading explains a difference, and turns no verdict: with enough tries, some reading will match.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mixmedoids.papers.printed import MEASURES, Number, numbers_of, span
from mixmedoids.papers.verdicts import Paper, Verdict
from mixmedoids.study.experiments import PaperReading
from mixmedoids.study.reporting.results import Results


class Trial(NamedTuple):
    """One published number under one reading."""

    number: Number
    reading: PaperReading
    variant: str  # the pipeline, if the reading has several for this number
    runs: list[str]
    together: str = ""  # how many runs give all the figures that some run gives

    @property
    def matches(self) -> bool:
        return self.number.published in self.runs

    def shares_fits_with(self, other: "Trial") -> bool:
        ours, theirs = (
            (
                trial.reading,
                trial.variant,
                trial.number.dataset,
                trial.number.algorithm,
                trial.number.gdf,
            )
            for trial in (self, other)
        )
        return ours == theirs

    @property
    def is_range(self) -> bool:
        return len(set(self.runs)) > 1

    @property
    def ours(self) -> str:
        if not self.is_range:
            return self.runs[0]
        hits = self.runs.count(self.number.published)
        return f"{' to '.join(span(self.runs))} ({hits} of {len(self.runs)} runs match)"

    @property
    def text(self) -> str:
        text = self.reading.text.rstrip(".")
        return f"{text}, with {self.variant}" if self.variant else text

    @property
    def statement(self) -> str:
        """The reading, and how hard we looked for it."""
        remarks = [self.together] if self.together else []
        if self.reading.tried:
            remarks.append(f"readings tried: {self.reading.tried:,}")
        elif not self.is_range:
            remarks.append("readings tried: not counted")
        return f"{self.text} ({'; '.join(remarks)})" if remarks else self.text


class Choice(NamedTuple):
    """A reading that we chose because it matches, beside another that the paper allows."""

    item: str
    published: str
    our_reading: str
    ours: str
    other_reading: str
    other: str


def trials_of(paper: Paper, readings: Sequence[Results]) -> Iterator[Trial]:
    """Yield those of the readings that were sought to explain a difference."""
    trials = [trial for trial in _trials(paper, readings) if not trial.reading.instead_of]
    for trial in trials:
        matched = [other for other in trials if other.shares_fits_with(trial) and other.matches]
        yield trial._replace(together=_together(matched))


def _together(matched: Sequence[Trial]) -> str:
    """Each figure may match in other runs than the next one does."""
    if len(matched) < 2 or not any(trial.is_range for trial in matched):
        return ""
    published = tuple(trial.number.published for trial in matched)
    runs = list(zip(*(trial.runs for trial in matched), strict=True))
    measures = " and ".join(MEASURES[trial.number.measure] for trial in matched)
    return f"runs that give {measures} at once: {runs.count(published)} of {len(runs)}"


def choices_of(
    paper: Paper, readings: Sequence[Results], verdicts: Sequence[Verdict]
) -> Iterator[Choice]:
    ours = {verdict.item: verdict.ours for verdict in verdicts}
    for trial in _trials(paper, readings):
        item, kept = trial.number.item, trial.reading.instead_of
        if kept and item in ours:
            yield Choice(item, trial.number.published, kept, ours[item], trial.text, trial.ours)


def _trials(paper: Paper, readings: Sequence[Results]) -> Iterator[Trial]:
    numbers = numbers_of(paper)
    for results in readings:
        assert results.experiment.reading is not None
        for number in numbers:
            pipelines = list(number.fits_in(results))
            for pipeline, fits in pipelines:
                variant = pipeline.shown() if len(pipelines) > 1 else ""
                yield Trial(number, results.experiment.reading, variant, number.runs(fits))
