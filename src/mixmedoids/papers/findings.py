"""What the replication of one paper gives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mixmedoids.papers.claims import Claim
from mixmedoids.papers.real_data import Comparator
from mixmedoids.papers.verdicts import Paper, Verdict
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.reporting.results import Results

Experiments = Mapping[str, Results]


class Findings(NamedTuple):
    """What the run's experiments do not cover is left out."""

    paper: Paper
    sheets: Sequence[Sheet]  # in the order of the page
    verdicts: Mapping[str, Sequence[Verdict]]  # by the part of the paper
    claims: Sequence[Claim] = ()
    comparators: Sequence[Comparator] = ()
    note: str = ""  # under the counts of verdicts
