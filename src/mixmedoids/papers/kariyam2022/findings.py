"""The tables, verdicts and claims of the paper."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mixmedoids.papers.claims import Claim
from mixmedoids.papers.comparators import comparators
from mixmedoids.papers.evidence import Evidence
from mixmedoids.papers.findings import Findings
from mixmedoids.papers.kariyam2022 import PAPER, UNDEFINED_CLASSES
from mixmedoids.papers.kariyam2022.claims import COMPARABLE, HAS_BLOCKS, WHOLE_CLUSTERS, claims
from mixmedoids.papers.kariyam2022.contradictions import contradictions
from mixmedoids.papers.kariyam2022.example import WorkedExample
from mixmedoids.papers.kariyam2022.real_data import real_data_sheets
from mixmedoids.papers.overview import (
    Overview,
    claim_sentences,
    real_data_sentences,
)
from mixmedoids.papers.printed import FAIL, numbers_of
from mixmedoids.papers.readings import choices_of, trials_of
from mixmedoids.papers.real_data import Judged, judged_numbers
from mixmedoids.papers.verdicts import NO_CAUSE, REPRODUCED, Verdict

ASKED = (
    "It proposes Var-KM, a method that never starts two groups from identical rows. That is said "
    "to prevent the empty groups that SFKM (its “Fast-KM”) can produce, while finding groups about "
    "as well as other published methods."
)
MAIN_CLAIMS = {
    WHOLE_CLUSTERS: "Var-KM leaves no group empty",
    COMPARABLE: "Var-KM does as well as the methods that the paper quotes",
}
HOW_SURE = {
    WHOLE_CLUSTERS: "That no group stays empty is simple to check.",
    COMPARABLE: "The real data sets are too few to rank methods.",
}
OPEN_PREPARATION = (
    "The paper leaves much of the data's preparation open. We kept the readings that give its "
    "numbers, once against its words, and searched for more. So a match does not prove what the "
    "authors did."
)
RIVALS = (
    "“Value blocks” is our guess at Flexible-KM, whose paper we could not read: where it falls "
    "short, that says nothing about Flexible-KM. On Primary tumor, our classes are not the "
    "paper's, which it does not define."
)


def findings(evidence: Evidence) -> Findings:
    example = WorkedExample()
    of_example = list(example.verdicts())
    sets = {
        source.name: source.draw(np.random.default_rng(0), Path())
        for source in evidence.matches["kariyam_real"].stated.sources
    }
    class_sizes = {
        name: np.bincount(data.classes) for name, data in sets.items() if name != UNDEFINED_CLASSES
    }
    faults = list(contradictions(class_sizes))
    trials = list(trials_of(PAPER, evidence.readings))
    real = judged_numbers(PAPER, evidence.matches["kariyam_real"], trials, faults)
    verdicts = [item.verdict for item in real]
    judged_claims = list(claims(evidence, sets["zoo"].table))
    return Findings(
        PAPER,
        sheets=[*example.sheets(), *real_data_sheets(evidence.as_run.get("kariyam_real"), real)],
        verdicts={
            "worked example (Table 3)": of_example,
            "real data (Tables 5–6)": verdicts,
        },
        overview=_overview(of_example, real, judged_claims),
        claims=judged_claims,
        all_claims=[WHOLE_CLUSTERS, COMPARABLE, HAS_BLOCKS],
        trials=trials,
        choices=list(choices_of(PAPER, evidence.readings, verdicts)),
        contradictions=faults,
        comparators=list(comparators(PAPER, evidence)),
        comparator_note=RIVALS,
        note=_note(verdicts),
    )


def _note(verdicts: Sequence[Verdict]) -> str:
    failures = sum(item.published == FAIL and item.verdict == REPRODUCED for item in verdicts)
    if not failures:
        return ""
    return f"Of the entries that we reproduce in Table 5, {failures} are the word “fail”."


def _overview(
    example: Sequence[Verdict], real: Sequence[Judged], claims: Sequence[Claim]
) -> Overview:
    found = claim_sentences(claims, MAIN_CLAIMS)
    if any(verdict.note == NO_CAUSE for verdict in example):
        found.append("The paper's worked example does not come out.")
    else:
        found.append("The paper's worked example comes out, but for rounding.")
    found += real_data_sentences(real, len(numbers_of(PAPER)))
    how_sure = [HOW_SURE[claim.claim] for claim in claims if claim.claim in HOW_SURE]
    if len(how_sure) < len(HOW_SURE):
        how_sure.append("This run has changed or cut the fits on which its main claims rest.")
    if real:
        how_sure.append(OPEN_PREPARATION)
    return Overview("Kariyam et al. (2022)", ASKED, " ".join(found), " ".join(how_sure))
