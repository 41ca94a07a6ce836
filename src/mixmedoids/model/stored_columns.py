"""A stored model's columns, and how its file was read. Every field is checked."""

import codecs
from dataclasses import replace
from typing import Any

from mixmedoids.model.stored_distance import require
from mixmedoids.table.columns import DATE_ORDERS, DECIMAL_MARKS, Column, Reading, Withheld


def read_name(stored: Any) -> Any:
    if isinstance(stored, list):
        return tuple(map(read_name, stored))
    require(not isinstance(stored, dict), "column name")
    return stored


def read_column(stored: dict[str, Any]) -> Column:
    """Versions 1 and 2 lack `empty`, `holds_marks` and `withheld`."""
    levels, withheld = stored["levels"], stored.get("withheld")
    require(isinstance(levels, list), "levels")
    _texts([level for level in levels if level is not None or withheld is None], "levels")
    converted: dict[str, Any] = {
        "name": read_name(stored["name"]),
        "levels": tuple(levels),
        "empty": _texts(stored.get("empty", []), "empty"),
        "withheld": None if withheld is None else _withheld(withheld, len(levels)),
    }
    column = Column(**stored | converted)
    require(column.decimal in DECIMAL_MARKS.values(), "decimal")
    require(isinstance(column.unit, str), "unit")
    flags = column.verbatim, column.yes_no, column.holds_marks
    require(all(isinstance(flag, bool) for flag in flags), "column")
    require(isinstance(column.day_first, bool | None), "day_first")
    return column


def _withheld(stored: dict[str, Any], levels: int) -> Withheld:
    withheld = Withheld(**stored)
    require(isinstance(withheld.salt, str) and isinstance(withheld.is_loose, bool), "withheld")
    codes = withheld.codes.values()
    require(all(isinstance(code, int) and 0 <= code < levels for code in codes), "withheld")
    return withheld


def read_reading(stored: dict[str, Any]) -> Reading:
    reading = replace(Reading(**stored), empty=_texts(stored.get("empty", []), "reading"))
    require(reading.decimal in (None, *DECIMAL_MARKS), "reading")
    require(reading.dates in (None, *DATE_ORDERS), "reading")
    require(
        isinstance(reading.sheet, str | None) and isinstance(reading.keep_rows, bool), "reading"
    )
    if reading.encoding is not None:
        codecs.lookup(reading.encoding)
    return reading


def _texts(stored: Any, what: str) -> tuple[str, ...]:
    require(isinstance(stored, list) and all(isinstance(text, str) for text in stored), what)
    return tuple(stored)
