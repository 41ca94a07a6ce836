"""A paper's numbers on real data sets, each with its verdict and the cause of a difference."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.clustering.ties import tie_ranks
from mixmedoids.papers.printed import Number, numbers_of, span
from mixmedoids.papers.readings import Trial
from mixmedoids.papers.stated import Match
from mixmedoids.papers.verdicts import (
    CONSISTENT,
    DIFFERS,
    NO_CAUSE,
    Contradiction,
    Paper,
    Verdict,
    judge,
)
from mixmedoids.study.reporting.results import Results

BY_READING, BY_PRINT, UNKNOWN, UNTRIED = "reading", "print", "unknown", "untried"


class Judged(NamedTuple):
    number: Number
    verdict: Verdict
    cause: str = ""  # if it differs


def judged_numbers(
    paper: Paper,
    match: Match,
    trials: Sequence[Trial] = (),
    contradictions: Sequence[Contradiction] = (),
) -> list[Judged]:
    if match.results is None:
        return []
    judged = []
    for number in numbers_of(paper):
        for _, fits in number.fits_in(match.results):
            runs = number.runs(fits)
            word, cause, notes = judge(number.published, runs), "", []
            if word == DIFFERS:
                if match.lacks_replications:
                    continue  # one of the seeds that the run lacks may give it
                cause, note = _cause(number, trials, contradictions)
                notes.append(note)
            if word in (CONSISTENT, DIFFERS) and len(runs) > 1:
                notes.append(_seed_note(number.published, runs, fits))
            place = paper.key, number.table, number.item
            verdict = Verdict(*place, number.published, runs[0], *span(runs), word, " ".join(notes))
            judged.append(Judged(number, verdict, cause))
    return judged


def _cause(
    number: Number, trials: Sequence[Trial], contradictions: Sequence[Contradiction]
) -> tuple[str, str]:
    own = [trial for trial in trials if trial.number == number]
    if match := next((trial for trial in own if trial.matches), None):
        return BY_READING, _reading_note(match)
    given = [trial.ours for trial in own if not trial.is_range]
    tried = [f"Other readings give {' or '.join(dict.fromkeys(given))}."] if given else []
    if faults := [fault.finding for fault in contradictions if fault.item == number.item]:
        return BY_PRINT, " ".join(["The print contradicts itself.", *faults, *tried])
    if not own:
        return UNTRIED, f"{NO_CAUSE} This run looks for none."
    return UNKNOWN, " ".join([NO_CAUSE, *tried])


def _reading_note(match: Trial) -> str:
    note = f"Another reading gives the published value. {match.statement}."
    if match.is_range:
        note += f" That gives {match.ours}."
    if match.missed:
        note += f" It does not give the published {', '.join(match.missed)}."
    return note


def at_least_total(runs: list[str], fits: pd.DataFrame) -> list[str]:
    best = tie_ranks(fits["total_distance"].fillna(np.inf).to_numpy()) == 0
    return [run for run, is_best in zip(runs, best, strict=True) if is_best]


def _seed_note(printed: str, runs: list[str], fits: pd.DataFrame) -> str:
    best = at_least_total(runs, fits)
    return (
        f"Under our reading, {runs.count(printed)} of {len(runs)} seeds give {printed}; the "
        f"{len(best)} that reach the least total distance give {' or '.join(sorted(set(best)))}."
    )


def dataset_profiles(results: Results) -> pd.DataFrame:
    rows = []
    for source in results.experiment.sources:
        if not source.is_random:
            table, _, k = source.draw(np.random.default_rng(0), results.downloads)
            numeric = len(table.numeric_columns)
            binary = sum(column.kind == "binary" for column in table.columns)
            kind = "mixed" if numeric else "categorical"
            kind = kind if table.discrete_columns else "numeric"
            counts = [numeric, binary, len(table.discrete_columns) - binary]
            rows.append([source.name, kind, len(table), *counts, k])
    return pd.DataFrame(
        rows, columns=["data set", "type", "n", "numeric", "binary", "categorical", "k"]
    )
