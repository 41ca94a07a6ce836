"""Labels to levels and codes."""

import hashlib

import numpy as np

from mixmedoids.errors import InputError, quoted
from mixmedoids.table.cells import ERROR_WORDS, MISSING_WORDS, TRUTH, Texts, tidy
from mixmedoids.table.columns import MISSING, UNSEEN, Column, Withheld

TICKS = ("x", "✓", "✔", "true", "checked", "selected", "on")
UNKNOWN = "\uffff"  # no letter, and so no label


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


def label_keys(texts: Texts, column: Column) -> list[str]:
    """Return the level that each text stands for: "" for a blank, UNKNOWN for other empty cells."""
    written = texts.distinct.to_pylist()
    keys = written if column.verbatim else [tidy(label) for label in written]
    errors = set(ERROR_WORDS).difference(map(str.lower, filter(None, column.levels)))
    unknown = [
        label in column.empty or label.lower() in errors for label in map(str.strip, written)
    ]
    keys = as_answers(keys) if column.yes_no else keys
    return [UNKNOWN if is_unknown else key for key, is_unknown in zip(keys, unknown, strict=True)]


def label_codes(texts: Texts, column: Column, keys: list[str] | None = None) -> np.ndarray:
    keys = label_keys(texts, column) if keys is None else keys
    if column.levels[:1] == ("",) and not column.verbatim:  # a tick box
        keys = ["" if TRUTH.get(key) == "false" else key for key in keys]
    codes = {"": MISSING, UNKNOWN: MISSING}
    codes |= {level: code for code, level in enumerate(column.levels) if level is not None}
    key_codes = np.array([codes.get(key, UNSEEN) for key in keys], np.int32)
    if (unseen := np.flatnonzero(key_codes == UNSEEN)).size:
        key_codes[unseen] = _other_codes([keys[index] for index in unseen], codes, column.withheld)
    return texts.by_row(key_codes, codes[""])


def _other_codes(keys: list[str], codes: dict[str, int], withheld: Withheld | None) -> list[int]:
    """New rows may have been through a file or a spreadsheet, which respells them."""
    loose = {loosely(level): code for level, code in codes.items()}
    if len(loose) < len(codes) or (withheld and not withheld.is_loose):
        loose = {}
    key_codes = [loose.get(loosely(key), UNSEEN) if loose else UNSEEN for key in keys]
    if withheld and withheld.codes:
        for index, key in enumerate(keys):
            digest = label_digest(loosely(key) if withheld.is_loose else key, withheld.salt)
            key_codes[index] = withheld.codes.get(digest, key_codes[index])
    return key_codes


def label_digest(label: str, salt: str) -> str:
    return hashlib.sha256(f"{salt}{label}".encode(errors="surrogatepass")).hexdigest()[:16]


def loosely(label: str) -> str:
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
        levels = ", ".join(map(quoted, column.levels[:12]))
        unlisted = np.isin(np.arange(len(texts.distinct)), texts.rows[codes == UNSEEN])
        raise InputError(
            f"Column {quoted(column.name)} holds {texts.first(unlisted)}, which is not among its "
            f"ordered levels {levels}. Add it (in double quotes if it holds a comma), or correct "
            "the cell."
        )
    return np.where(codes < 0, np.nan, codes)
