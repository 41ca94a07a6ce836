"""Numbers as people write them: either decimal mark, digit groups, a unit."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mixmedoids.errors import InputError, quoted
from mixmedoids.table.cells import Texts, matches

_GROUPS = {".": "[, '’]", ",": "[. '’]"}
# Where a currency sign is a file's only letter beyond ASCII, its code page cannot be told.
_SIGNS_IN_CYRILLIC = str.maketrans("ђјґ", "€£¥")
_CURRENCY = (
    r"[a-z]{0,2}\p{Sc}|[ђјґ]|usd|eur|gbp|chf|jpy|cad|aud|inr|sek|nok|dkk|pln|czk|brl|cny|kr\.?"
)
_WITH_UNIT = (
    rf"^(?P<sign>[+-]?)(?P<before>{_CURRENCY}|) ?(?P<number>[+-]?[\d.,][\d.,' ’]*?) ?"
    r"(?P<after>(?:[%°\p{Sc}\pL][\pL/.]{0,9}[23]?)?)$"
)
_IN_BRACKETS = r"^(\p{Sc}?) ?\((\p{Sc}? ?[\d.,]+)\)$"  # an accountant's minus
MULTIPLIERS = ("%", "k", "m", "bn", "$k", "$m")  # a number without one may be on another scale


class AmbiguousDecimalError(InputError):
    """Both decimal marks fit, with different values."""


class Numbers(NamedTuple):
    values: np.ndarray  # one for each distinct text; NaN where that is no number
    decimal: str | None  # the mark, if any cell shows it
    unit: str = ""


def read_numbers(
    texts: Texts, likely: str | None, known_unit: str = "", decimal: str | None = None
) -> Numbers:
    """Read with the given decimal mark, or the one that fits; `likely` settles an even case."""
    numbers = _read_bare(texts, texts.cleaned, decimal, likely)
    unread = texts.filled & np.isnan(numbers.values)
    if not unread.any():
        return numbers
    signed = pc.replace_substring_regex(texts.cleaned, _IN_BRACKETS, r"-\1\2")
    sign, before, digits, after = pc.extract_regex(signed, _WITH_UNIT).flatten()
    nothing = pa.scalar("", sign.type)
    singular = pc.replace_substring_regex(after, r"(\pL{2})s$", r"\1")
    units = pc.binary_join_element_wise(before, singular, nothing)
    named = [_sign(unit) for unit in units.drop_null().unique().to_pylist() if unit]
    is_usual = texts.counts[unread].sum() * 2 > texts.counts[texts.filled].sum()
    if not named or (len(named) == 1 and is_usual) or named == [known_unit]:
        bare = pc.if_else(
            digits.is_valid(), pc.binary_join_element_wise(sign, digits, nothing), signed
        )
        numbers, unit = _read_bare(texts, bare, decimal, likely), "".join(named)
        plain = texts.filled & ~unread & (numbers.values != 0)
        if unit in MULTIPLIERS and plain.any():
            raise InputError(
                f"Column {quoted(texts.series.name)} is in {quoted(unit)} except for "
                f"{texts.first(plain)}. Write all its cells on one scale."
            )
        return numbers._replace(unit=unit)
    measured = matches(texts.cleaned, r"^[\d.,]+ \pL{1,4}$|^[$€£¥₹] ?\d|\d ?[$€£¥₹]$")
    if 1 < len(named) <= 4 and measured.sum() > 12 and measured[texts.filled].all():
        raise InputError(
            f"Column {quoted(texts.series.name)} mixes the units {quoted(named[0])} and "
            f"{quoted(named[1])}. Convert it to one unit, or declare it categorical."
        )
    return numbers


def _sign(unit: str) -> str:
    return unit.translate(_SIGNS_IN_CYRILLIC) if len(unit) == 1 else unit


def _read_bare(texts: Texts, cells: pa.Array, decimal: str | None, likely: str | None) -> Numbers:
    if decimal:
        return Numbers(parse_numbers(cells, decimal), decimal)
    by_point = parse_numbers(cells, ".")
    clear_point = matches(cells[:200], r"\.\d{1,2}$|\.\d{4}|^-?0?\.").any()
    if clear_point and not np.isnan(by_point[texts.filled]).any():
        return Numbers(by_point, ".")
    by_comma = parse_numbers(cells, ",")
    point_rows, comma_rows = (texts.counts[~np.isnan(v)].sum() for v in (by_point, by_comma))
    if point_rows != comma_rows:
        return Numbers(by_point, ".") if point_rows > comma_rows else Numbers(by_comma, ",")
    differ = ~np.isnan(by_point) & ~np.isnan(by_comma) & (by_point != by_comma)
    if not differ.any():
        return Numbers(by_point, None)
    if likely:
        return Numbers(by_point if likely == "." else by_comma, likely)
    # "1.234" is a decimal, unless it stands in a file of semicolons or beside the likes of 950.
    dwarfed = np.nanmax(abs(by_point[~differ]), initial=0) > abs(by_point[differ]).max()
    commas = matches(cells, ",")[differ].any()
    if not (commas or dwarfed or texts.series.attrs.get("separator") == ";"):
        return Numbers(by_point, None)
    raise AmbiguousDecimalError(
        f"Column {quoted(texts.series.name)} holds {texts.first(differ)}, whose mark may separate "
        "decimals or thousands. Pass --decimal point or --decimal comma (decimal= in read_table)."
    )


def parse_numbers(cells: pa.Array, decimal: str) -> np.ndarray:
    if decimal == ".":
        with suppress(pa.ArrowInvalid):
            cells[:20].cast(pa.float64())  # a long column of words is slow to fail
            return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    group, mark = _GROUPS[decimal], f"[{decimal}]"
    indian = rf"[1-9]\d?({group}\d\d)+{group}\d{{3}}"
    integer = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|{indian})"
    valid = matches(cells, rf"^[+-]?(({integer}({mark}\d*)?|{mark}\d+)(e[+-]?\d+)?|inf|infinity)$")
    bare = pc.replace_substring_regex(pc.if_else(valid, cells, None), group, "")
    return pc.replace_substring(bare, ",", ".").cast(pa.float64()).to_numpy(zero_copy_only=False)
