"""Join the findings of all papers, and sum them up."""

from collections.abc import Sequence

import pandas as pd

from mixmedoids.papers.catalogue import paper_findings
from mixmedoids.papers.claims import Claim
from mixmedoids.papers.findings import Experiments, Findings
from mixmedoids.papers.verdicts import REPRODUCED, VERDICTS, Verdict, verdict_frame
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.reporting.page import SUMMARY

COMPARATORS = "Other algorithms"


def replicate(experiments: Experiments, seed: int) -> tuple[list[Sheet], list[Verdict]]:
    papers = paper_findings(experiments, seed)
    verdicts = [item for paper in papers for part in paper.verdicts.values() for item in part]
    verdicts.sort(key=lambda verdict: (verdict.paper, verdict.table))
    claims = pd.DataFrame(
        [claim for paper in papers for claim in paper.claims], columns=list(Claim._fields)
    )
    note = " ".join(paper.note for paper in papers if paper.note)
    sheets = [
        Sheet("verdict_counts", SUMMARY, "Published numbers", _counts(papers), note),
        Sheet("claims", SUMMARY, "The papers' claims", claims, "Low and high span a 95% interval."),
        Sheet(
            "discrepancies",
            SUMMARY,
            "Discrepancies",
            _discrepancies(papers, verdicts),
            key_columns=3,
        ),
        *(sheet for paper in papers for sheet in paper.sheets),
    ]
    if rows := [row for paper in papers for row in paper.comparators]:
        columns = ["algorithm", "data set", "measure", "quoted", "ours", "low", "high", "seeds"]
        title = "Other algorithms, beside the figures that the papers quote"
        note = "The papers give no settings for these, so they get no verdict."
        sheets.append(
            Sheet("comparators", COMPARATORS, title, pd.DataFrame(rows, columns=columns), note)
        )
    return sheets, verdicts


def _counts(papers: Sequence[Findings]) -> pd.DataFrame:
    rows = []
    for findings in papers:
        for part, verdicts in findings.verdicts.items():
            if words := [item.verdict for item in verdicts]:
                rows.append([f"{findings.paper.authors}, {part}", *map(words.count, VERDICTS)])
    return pd.DataFrame(rows, columns=["part", *VERDICTS])


def _discrepancies(papers: Sequence[Findings], verdicts: Sequence[Verdict]) -> pd.DataFrame:
    frame = verdict_frame([item for item in verdicts if item.note and item.verdict != REPRODUCED])
    return frame.assign(paper=frame["paper"].map(dict(findings.paper for findings in papers)))
