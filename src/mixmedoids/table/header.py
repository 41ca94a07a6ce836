"""Which of the rows above a table's body is its header, and the names that it gives."""

import re
from collections import Counter
from collections.abc import Sequence

from mixmedoids.errors import InputError, quoted
from mixmedoids.table.body import MOST_COLUMNS, Body, Row, text_of
from mixmedoids.table.pattern import Fit

_UNIT = re.compile(r"[(\[].*[)\]]|\W+|[kcm]?[gml]|sec|min|hours|days|years|eur|usd")


def find_header(
    rows: Sequence[Row],
    sparse: list[int],
    first: int,
    body: Body,
    first_number: int,
    keep_rows: bool,
) -> int:
    """Return the row above the first record that serves best as names."""
    later = range(first + 1, len(rows))
    start = next((i for i in later if body.is_record(rows[i])), first + 1)
    candidates = sparse if body.is_record(rows[first]) else [*sparse, first]
    candidates += [
        i for i in later if i < start and body.is_foreign(rows[i], not text_of(rows[i - 1]))
    ]
    if not (candidates := [i for i in candidates if text_of(rows[i])]):
        raise InputError(
            f"The first row ({quoted(text_of(rows[first]))}) holds values, not column names. Add a "
            f"header row, or pass --header {first + first_number} if these are the names."
        )
    merits = {i: (_merit(rows[i]), i > 0 and not text_of(rows[i - 1])) for i in candidates}
    best, *rivals = (i for i in candidates if merits[i] == max(merits.values()))
    if best + 1 < len(rows) and best + 1 not in candidates and not keep_rows:
        fits = body.fits(rows[best + 1])
        if len(fits) > 1 and set(fits) <= {Fit.UNSEEN, Fit.LONG}:  # names, or else a rare record
            rivals.append(best + 1)
    if rivals := [i for i in rivals if rows[i] != rows[best]]:
        one, other = (
            f"row {i + first_number} ({quoted(text_of(rows[i]))})" for i in (best, rivals[0])
        )
        upper, lower = best + first_number, rivals[0] + first_number
        raise InputError(
            f"The header may be {one} or {other}. Pass --header {upper} if row {lower} is data, "
            f"or else --header {lower}."
        )
    return best


def _merit(row: Row) -> float:
    """Count the different names: a single word more than a phrase, and a unit or number less."""
    cells = [cell.strip().lower() for cell in row[:MOST_COLUMNS]]
    names = set(cells) - {""}
    repeated = [name for name in names if cells.count(name) > 1]
    if repeated and ("" in cells or all(map(str.isdigit, repeated))):
        return 0.0  # a second row, such as ",Response,Response" or "Town,2023,2024,2023,2024"
    plain = {name for name in names if name[0].isalpha() and not _UNIT.fullmatch(name)}
    merit = (len(names) + len(plain) + sum(" " not in name for name in plain)) / 2
    return merit if cells[0] else merit / 2  # second rows leave the first column blank


def names_of(header: Row, under: Sequence[Row]) -> list[str]:
    """A gap takes its name from the row below, as in a survey's grid of questions."""
    names, below = [name.strip() for name in header], dict(enumerate(under[0] if under else ()))
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"Two columns are named {quoted(repeated[0])}. Rename one.")
    for index, name in enumerate(names):
        if name:
            continue
        other = below.get(index, "").strip()
        names[index] = f"Unnamed: {index}" if other in names or _UNIT.fullmatch(other) else other
    return names
