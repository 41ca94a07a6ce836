"""The tables that all papers share: other readings, faults of the print, and quoted rivals."""

from collections.abc import Iterator, Sequence

import pandas as pd

from mixmedoids.papers.findings import Findings
from mixmedoids.papers.printed import numbers_of
from mixmedoids.papers.verdicts import DIFFERS
from mixmedoids.report.sheets import Sheet

READINGS = "Other readings"
COMPARATORS = "The quoted rivals"


def reading_sheets(papers: Sequence[Findings]) -> Iterator[Sheet]:
    if any(findings.trials for findings in papers):
        yield _readings(papers)
    if rows := [[item.paper.authors, *row] for item in papers for row in item.choices]:
        columns = ["paper", "item", "published", "our reading", "ours", "other reading", "other"]
        note = (
            "Here we kept the reading that gives a paper's numbers, in places against its words. "
            "So these matches show less than the others do."
        )
        title = "Readings that we chose because they match"
        table = pd.DataFrame(rows, columns=columns)
        yield Sheet("chosen_readings", READINGS, title, table, note, key_columns=2)
    if rows := [[item.paper.authors, *row] for item in papers for row in item.contradictions]:
        table = pd.DataFrame(rows, columns=["paper", "item", "published", "finding"])
        note = (
            "These follow from the printed numbers and the sizes of the classes, with no fit. We "
            "take a quoted figure to be of the same rows as the paper's own."
        )
        title = "Where the print contradicts itself"
        yield Sheet("contradictions", READINGS, title, table, note, key_columns=2)


def _readings(papers: Sequence[Findings]) -> Sheet:
    rows, differing, explained = [], set(), set()
    for findings in papers:
        key, items = findings.paper.key, {number.item for number in numbers_of(findings.paper)}
        for part in findings.verdicts.values():
            differing |= {(key, x.item) for x in part if x.verdict == DIFFERS and x.item in items}
        for trial in findings.trials:
            item, published = trial.number.item, trial.number.published
            rows.append([key, item, published, trial.statement, trial.ours, trial.matches])
            if trial.matches:
                explained.add((key, item))
    numbers = pd.DataFrame(
        rows, columns=["paper", "item", "published", "reading", "ours", "matches"]
    )
    table = numbers.assign(
        paper=numbers["paper"].map(dict(findings.paper for findings in papers)),
        reading=numbers["reading"].mask(
            numbers["reading"] == numbers["reading"].shift(), "the same"
        ),
        matches=numbers["matches"].map({True: "yes", False: "no"}),
    )
    preface = (
        "This run fitted each reading. They were found by searching, so a match is a lead and no "
        "proof of what the authors did, and it changes no verdict."
    )
    if differing:
        preface = (
            f"Other readings of the papers give {len(explained & differing)} of the "
            f"{len(differing)} figures for real data that differ. {preface}"
        )
    note = "Each reading is shown with all the numbers that it bears on, matching or not."
    return Sheet(
        "readings",
        READINGS,
        "What other readings give",
        table,
        note,
        numbers=numbers,
        key_columns=2,
        preface=[preface],
        is_main=True,
    )


def comparator_sheets(papers: Sequence[Findings]) -> Iterator[Sheet]:
    if rows := [row for paper in papers for row in paper.comparators]:
        columns = ["algorithm", "data set", "measure", "quoted", "mean", "low", "high", "seeds"]
        table = pd.DataFrame(rows, columns=[*columns, "under the reading"])
        title = "Our runs of the rivals, beside the figures that the papers quote"
        notes = [
            "The papers give no settings for these, so they get no verdict. Low and high span the "
            "seeds; INCKM and value blocks draw no random numbers.",
            *(paper.comparator_note for paper in papers if paper.comparators),
        ]
        yield Sheet("comparators", COMPARATORS, title, table, " ".join(notes), key_columns=3)
