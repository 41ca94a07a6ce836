"""A published number, ours, and the rule that compares them."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from mixmedoids.bundle import PUBLISHED

BUDIAJI, KARIYAM = "budiaji2019", "kariyam2022"
AUTHORS = {BUDIAJI: "Budiaji & Leisch", KARIYAM: "Kariyam et al."}
VERDICTS = REPRODUCED, CONSISTENT, DIFFERS = "reproduced", "consistent", "differs"
NO_CAUSE = "No cause was found."
METHOD_NAMES = {
    "pam": "PAM", "sfkm": "SFKM", "skm": "SKM", "varkm": "Var-KM", "inckm": "INCKM",
    "ranked": "ranked k-medoids",
}  # fmt: skip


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


def published(name: str) -> pd.DataFrame:
    """Return one of the papers' tables as text, since the printed digits matter."""
    return pd.read_csv(PUBLISHED / f"{name}.csv", dtype=str, keep_default_na=False)


def decimals(printed: str) -> int:
    return len(printed.partition(".")[2])


def judge(printed: str, runs: Sequence[str]) -> str:
    """`runs` holds our values at the printed precision; the first is the default seed's."""
    if runs[0] == printed:
        return REPRODUCED
    return CONSISTENT if printed in runs else DIFFERS


def verdict_frame(verdicts: Sequence[Verdict]) -> pd.DataFrame:
    return pd.DataFrame(verdicts, columns=list(Verdict._fields))
