"""What the replication of one paper gives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mixmedoids.papers.claims import Claim
from mixmedoids.papers.comparators import Comparator
from mixmedoids.papers.overview import Overview
from mixmedoids.papers.readings import Choice, Trial
from mixmedoids.papers.verdicts import Contradiction, Paper, Verdict
from mixmedoids.report.sheets import Sheet


class Findings(NamedTuple):
    """What the run's experiments do not cover is left out."""

    paper: Paper
    sheets: Sequence[Sheet]  # in the order of the page
    verdicts: Mapping[str, Sequence[Verdict]]  # by the part of the paper
    overview: Overview | None = None
    claims: Sequence[Claim] = ()
    all_claims: Sequence[str] = ()  # the names of those that a whole run judges
    trials: Sequence[Trial] = ()
    choices: Sequence[Choice] = ()
    contradictions: Sequence[Contradiction] = ()
    comparators: Sequence[Comparator] = ()
    comparator_note: str = ""
    guessed: Mapping[str, int] = {}  # by part: the numbers that one constant is consistent with
    note: str = ""  # under the counts of verdicts
