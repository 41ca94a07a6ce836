"""A published number, ours, and the rule that compares them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

VERDICTS = REPRODUCED, CONSISTENT, DIFFERS = "reproduced", "consistent", "differs"
NO_CAUSE = "No cause was found."


class Paper(NamedTuple):
    key: str  # the name of its folder
    authors: str

    def published(self, name: str) -> pd.DataFrame:
        """Return one of its tables as text, since the printed digits matter."""
        path = Path(__file__).parent / self.key / "published" / f"{name}.csv"
        return pd.read_csv(path, dtype=str, keep_default_na=False)


class Verdict(NamedTuple):
    paper: str
    table: str
    item: str
    published: str
    ours: str
    low: str
    high: str
    verdict: str
    note: str = ""


class Contradiction(NamedTuple):
    """A published number that others of the same paper rule out."""

    item: str
    published: str
    finding: str


def decimals(printed: str) -> int:
    return len(printed.partition(".")[2])


def judge(printed: str, runs: Sequence[str]) -> str:
    """`runs` holds our values at the printed precision; the first is the default seed's."""
    if runs[0] == printed:
        return REPRODUCED
    return CONSISTENT if printed in runs else DIFFERS


def verdict_frame(verdicts: Sequence[Verdict]) -> pd.DataFrame:
    return pd.DataFrame(verdicts, columns=list(Verdict._fields))
