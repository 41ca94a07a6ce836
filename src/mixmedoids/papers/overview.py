"""Sentences for a reader who has not read the papers. Each follows from the run's verdicts."""

from collections.abc import Sequence
from typing import NamedTuple

from mixmedoids.papers.claims import DEPENDS, FAILS, HOLDS, UNDECIDED, Claim
from mixmedoids.papers.printed import FAIL
from mixmedoids.papers.real_data import BY_PRINT, BY_READING, UNKNOWN, UNTRIED, Judged
from mixmedoids.papers.verdicts import DIFFERS

NOTHING_JUDGED = "This run has too little of the paper's experiments to say."
_FRAMES = {
    HOLDS: "We confirm that {}.",
    FAILS: "We do not find that {}.",
    UNDECIDED: "We cannot tell whether {}.",
    DEPENDS: "Whether {} depends on how they are programmed.",
}
_CAUSES = {
    BY_READING: "other readings give {}",
    BY_PRINT: "{} seem to be misprints",
    UNKNOWN: "for {} we found no cause",
    UNTRIED: "for {} this run looks for no cause",
}


class Overview(NamedTuple):
    title: str
    asked: str
    found: str
    how_sure: str


def claim_sentences(claims: Sequence[Claim], clauses: dict[str, str]) -> list[str]:
    """`clauses` has the main claims in plain words, by their names."""
    verdicts = {claim.claim: claim.verdict for claim in claims}
    sentences = []
    for verdict, frame in _FRAMES.items():
        if said := [clause for name, clause in clauses.items() if verdicts.get(name) == verdict]:
            word = "whether" if "whether" in frame.lower() else "that"
            *first, joined = said
            if first:
                joined = f", {word} ".join(first) + f", and {word} {joined}"
            sentences.append(frame.format(joined))
    return sentences


def real_data_sentences(judged: Sequence[Judged], printed: int) -> list[str]:
    """`printed` is the number of figures that the paper has for real data."""
    is_whole = len(judged) == printed
    judged = [item for item in judged if item.number.published != FAIL]  # which is no number
    if not judged:
        return []
    causes = [item.cause for item in judged if item.verdict.verdict == DIFFERS]
    which = "its numbers for real data" + ("" if is_whole else " that this run covers")
    agreeing = share_word(len(judged) - len(causes), len(judged))
    sentences = [f"As we read it, we get {agreeing} of {which}."]
    clauses = [
        wording.format(share_word(causes.count(cause), len(causes)))
        for cause, wording in _CAUSES.items()
        if cause in causes
    ]
    if set(causes) == {BY_READING}:
        sentences.append("Other readings give the rest.")
    elif clauses:
        sentences.append(f"Of the rest, {'; '.join(clauses)}.")
    return sentences


def share_word(part: int, whole: int) -> str:
    if part in (0, whole):
        return "all" if part else "none"
    for most, word in ((0.2, "a few"), (0.4, "some"), (0.6, "about half"), (0.95, "most")):
        if part / whole <= most:
            return word
    return "nearly all"
