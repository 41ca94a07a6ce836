"""Join the findings of all papers, and sum them up."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from mixmedoids.papers.catalogue import paper_findings
from mixmedoids.papers.claims import Claim
from mixmedoids.papers.evidence import Evidence
from mixmedoids.papers.explanations import comparator_sheets, reading_sheets
from mixmedoids.papers.findings import Findings
from mixmedoids.papers.verdicts import REPRODUCED, VERDICTS, Verdict, verdict_frame
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.reporting.page import SUMMARY
from mixmedoids.study.reporting.results import Results


def replicate(run: Mapping[str, Results], seed: int) -> tuple[list[Sheet], list[Verdict]]:
    judged = list(paper_findings(run, seed))
    papers = [findings for findings, _ in judged]
    verdicts = [item for paper in papers for part in paper.verdicts.values() for item in part]
    verdicts.sort(key=lambda verdict: (verdict.paper, verdict.table))
    sheets = [
        _overview(papers),
        *_not_judged(judged),
        _claims(papers),
        _counts(papers),
        _discrepancies(papers, verdicts),
        *reading_sheets(papers),
        *(sheet for paper in papers for sheet in paper.sheets),
        *comparator_sheets(papers),
    ]
    return sheets, verdicts


def _overview(papers: Sequence[Findings]) -> Sheet:
    rows = [findings.overview for findings in papers if findings.overview]
    table = pd.DataFrame(rows, columns=["paper", "what it says", "what we found", "how sure"])
    return Sheet("overview", SUMMARY, "The replication in short", table)


def _not_judged(judged: Sequence[tuple[Findings, Evidence]]) -> Iterator[Sheet]:
    rows = []
    for findings, evidence in judged:
        authors, with_verdict = findings.paper.authors, {item.claim for item in findings.claims}
        rows += [
            [authors, *item] for match in evidence.matches.values() for item in match.omissions
        ]
        if lost := [f"“{claim}”" for claim in findings.all_claims if claim not in with_verdict]:
            why = "A claim needs all the fits that it rests on."
            rows.append([authors, "its claims", ", ".join(lost), why])
    if rows:
        table = pd.DataFrame(rows, columns=["paper", "experiment", "no verdict on", "why"])
        note = (
            "Only fits with the values of the shipped config/config.yaml are compared with a "
            "paper. fits.csv has every fit."
        )
        yield Sheet("not_judged", SUMMARY, "What this run does not judge", table, note)


def _claims(papers: Sequence[Findings]) -> Sheet:
    rows = [[*claim, findings.paper.authors] for findings in papers for claim in findings.claims]
    table = pd.DataFrame(rows, columns=[*Claim._fields, "paper"])
    return Sheet(
        "claims", SUMMARY, "The papers' claims", table, "Low and high span a 95% interval."
    )


def _counts(papers: Sequence[Findings]) -> Sheet:
    rows = []
    for findings in papers:
        for part, verdicts in findings.verdicts.items():
            if words := [item.verdict for item in verdicts]:
                name = f"{findings.paper.authors}, {part}"
                rows.append([name, *map(words.count, VERDICTS), findings.guessed.get(part)])
    guessed = "consistent with a constant guess"
    table = pd.DataFrame(rows, columns=["part", *VERDICTS, guessed]).astype({guessed: "Int64"})
    note = " ".join(paper.note for paper in papers if paper.note)
    return Sheet("verdict_counts", SUMMARY, "The published numbers", table, note)


def _discrepancies(papers: Sequence[Findings], verdicts: Sequence[Verdict]) -> Sheet:
    frame = verdict_frame([item for item in verdicts if item.note and item.verdict != REPRODUCED])
    frame["paper"] = frame["paper"].map(dict(findings.paper for findings in papers))
    return Sheet("discrepancies", SUMMARY, "Discrepancies", frame, key_columns=3)
