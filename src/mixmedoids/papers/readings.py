"""Other readings of a paper: what each gives for the numbers that the paper prints.

A reading explains a difference, and turns no verdict: with enough tries, some reading will match.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mixmedoids.errors import InputError, quoted, suggestion
from mixmedoids.papers.printed import MEASURES, Number, numbers_of, rivals_of, span
from mixmedoids.papers.verdicts import Paper, Verdict
from mixmedoids.study.experiments import Experiment, PaperReading

if TYPE_CHECKING:  # planning imports this file, and needs no statistics
    from mixmedoids.study.reporting.results import Results


class Trial(NamedTuple):
    """One published number under one reading."""

    number: Number
    reading: PaperReading
    variant: str  # the pipeline, if the reading has several for this number
    runs: list[str]
    siblings: Sequence[tuple[Number, list[str]]]  # all numbers of these fits, with their runs

    @property
    def matches(self) -> bool:
        return self.number.published in self.runs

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
    def missed(self) -> list[str]:
        """The measures whose published value no run of these fits gives."""
        return [
            MEASURES[item.measure] for item, runs in self.siblings if item.published not in runs
        ]

    @property
    def together(self) -> str:
        """One figure may match in other runs than the next one does."""
        hits = {
            MEASURES[item.measure]: [run == item.published for run in runs]
            for item, runs in self.siblings
            if item.published in runs
        }
        if len(hits) < 2 or all(map(all, hits.values())):
            return ""
        count = sum(map(all, zip(*hits.values(), strict=True)))
        return f"runs that give {' and '.join(hits)} at once: {count} of {len(self.runs)}"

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


def check_names(paper: Paper, reading: Experiment) -> None:
    """Refuse a reading whose fits would stand beside no figure of the paper."""
    numbers = [*numbers_of(paper), *(number for number, _ in rivals_of(paper))]
    for source in reading.sources:
        own = [number for number in numbers if number.dataset == source.name]
        if not own:
            raise InputError(
                f"{paper.key} prints no figure for the data {quoted(source.name)}. "
                + suggestion(source.name, list(dict.fromkeys(item.dataset for item in numbers)))
            )
        used = {pipeline.name for number in own for pipeline in number.pipelines_in(reading)}
        for pipeline in reading.pipelines_of(source):
            if pipeline.name not in used:
                raise InputError(
                    f"{paper.key} prints no figure for {quoted(pipeline.name)} on "
                    f"{quoted(source.name)} with these scores. Keep the names of verdicts.csv, "
                    f"as in {quoted(own[0].item)}; to try several settings, use `sweep`."
                )


def trials_of(paper: Paper, readings: Sequence["Results"]) -> Iterator[Trial]:
    """Yield those of the readings that were sought to explain a difference."""
    return (trial for trial in _trials(paper, readings) if not trial.reading.instead_of)


def choices_of(
    paper: Paper, readings: Sequence["Results"], verdicts: Sequence[Verdict]
) -> Iterator[Choice]:
    ours = {verdict.item: verdict.ours for verdict in verdicts}
    for trial in _trials(paper, readings):
        item, kept = trial.number.item, trial.reading.instead_of
        if kept and item in ours:
            yield Choice(item, trial.number.published, kept, ours[item], trial.text, trial.ours)


def _trials(paper: Paper, readings: Sequence["Results"]) -> Iterator[Trial]:
    numbers = numbers_of(paper)
    for results in readings:
        assert results.experiment.reading is not None
        by_fits: dict[tuple[str, str], list[tuple[Number, list[str]]]] = defaultdict(list)
        for number in numbers:
            for pipeline, fits in number.fits_in(results):
                by_fits[number.dataset, pipeline.name].append((number, number.runs(fits)))
        for number in numbers:
            pipelines = number.pipelines_in(results.experiment)
            for pipeline in pipelines:
                variant = pipeline.shown() if len(pipelines) > 1 else ""
                siblings = by_fits[number.dataset, pipeline.name]
                runs = dict(siblings)[number]
                yield Trial(number, results.experiment.reading, variant, runs, siblings)
