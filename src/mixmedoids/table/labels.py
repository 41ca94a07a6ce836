"""Labels to levels and codes."""

import numpy as np

from mixmedoids.errors import InputError, quoted
from mixmedoids.table.cells import MISSING_WORDS, TRUTH, Texts, tidy
from mixmedoids.table.columns import MISSING, UNSEEN, Column

TICKS = ("x", "✓", "✔", "true", "checked", "selected", "on")


def tidy_labels(texts: Texts) -> list[str]:
    return [tidy(label) for label in texts.distinct.to_pylist()]


def are_answers(keys: list[str]) -> bool:
    """Are these spellings of yes and no, with at most two others such as "unknown"?"""
    words = set(keys).difference(MISSING_WORDS)
    answers, others = {TRUTH[word] for word in words if word in TRUTH}, words.difference(TRUTH)
    if words & {"yes", "true"}:
        return len(others) <= 2 and not (others and words & {"0", "1"})
    return not others and (len(answers) == 2 or words == {"y"})


def as_answers(keys: list[str]) -> list[str]:
    return [TRUTH.get(key, "" if key in MISSING_WORDS else key) for key in keys]


def label_codes(texts: Texts, column: Column, keys: list[str] | None = None) -> np.ndarray:
    if keys is None:
        keys = texts.distinct.to_pylist() if column.verbatim else tidy_labels(texts)
        keys = as_answers(keys) if column.yes_no else keys
    if column.levels[:1] == ("",) and not column.verbatim:  # a tick box
        keys = ["" if TRUTH.get(key) == "false" else key for key in keys]
    codes = {"": MISSING} | {level: code for code, level in enumerate(column.levels)}
    found = np.array([codes.get(key, UNSEEN) for key in keys], np.int32)
    if (unknown := np.flatnonzero(found == UNSEEN)).size:
        # New rows may have been through a file or a spreadsheet, which respells them.
        loose = {_loosely(level): code for level, code in codes.items()}
        if len(loose) == len(codes):
            found[unknown] = [loose.get(_loosely(keys[index]), UNSEEN) for index in unknown]
    return texts.by_row(found, codes[""])


def _loosely(label: str) -> str:
    key = tidy(label)
    key = (key.lstrip("0") or "0") if key.isdecimal() else key
    return {"yes": "true", "no": "false"}.get(key, key)


def ordinal_codes(texts: Texts, column: Column) -> np.ndarray:
    codes = label_codes(texts, column)
    return np.where((codes == UNSEEN) & ~texts.by_row(texts.filled, False), MISSING, codes)


def ordinal_cells(texts: Texts, column: Column) -> np.ndarray:
    """Return each cell's position among the ordered levels."""
    codes = ordinal_codes(texts, column)
    if (codes == UNSEEN).any():
        unlisted = np.isin(np.arange(len(texts.distinct)), texts.rows[codes == UNSEEN])
        raise InputError(
            f"Column {quoted(column.name)} holds {texts.first(unlisted)}, which is not among its "
            f"ordered levels {quoted(', '.join(column.levels))}. Add it, or correct the cell."
        )
    return np.where(codes < 0, np.nan, codes)
