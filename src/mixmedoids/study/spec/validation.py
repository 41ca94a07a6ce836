"""Parse raw values into an entry, and put pydantic's complaint into plain words."""

import re
from collections.abc import Collection
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from mixmedoids.errors import InputError, quoted, suggestion
from mixmedoids.study.parts import Place
from mixmedoids.study.spec.models import UNKNOWN_KEY, Entry

E = TypeVar("E", bound=Entry)
_TYPE_WORDS = {
    "int_type": "a whole number", "float_type": "a number", "string_type": "a name",
    "list_type": "a [list]", "dict_type": "{key: value} pairs", "model_type": "{key: value} pairs",
    "bool_type": "true or false", "bool_parsing": "true or false",
}  # fmt: skip
_BOUND_WORDS = {"ge": "at least", "le": "at most", "gt": "above", "lt": "below"}


class EntryError(InputError):
    def __init__(self, place: Place, problem: str) -> None:
        super().__init__(problem)
        self.place = place  # within the values


def parsed(model: type[E], values: dict[str, Any]) -> E:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        complaints = [(_place_of(item, values), item) for item in error.errors()]
    # Each alternative of a union complains. The one that got furthest is the one that was meant.
    place, complaint = complaints[0]
    for other_place, other in complaints:
        is_further = len(other_place) > len(place) and other_place[: len(place)] == place
        is_exacter = other_place == place and complaint["type"] in _TYPE_WORDS
        if is_further or is_exacter:
            place, complaint = other_place, other
    alternatives = [item for other_place, item in complaints if other_place == place]
    raise EntryError(place, _explained(place, complaint, alternatives))


def check_only(entry: Entry, allowed: Collection[str], kind: str) -> None:
    if others := [key for key in entry.given() if key not in ("name", "label", *allowed)]:
        raise InputError(f"`{others[0]}` does not go with {kind}. Remove one of them.")


def _place_of(complaint: ErrorDetails, values: Any) -> Place:
    """Leave out the steps that only name an alternative of a union."""
    place: list[str | int] = []
    for step in complaint["loc"]:
        is_item = isinstance(values, list) and isinstance(step, int)
        if is_item or (isinstance(values, dict) and step in values):
            place.append(step)
            values = values[step]
    if complaint["type"] == UNKNOWN_KEY:
        place.append(complaint["ctx"]["key"])
    return tuple(place)


def _explained(place: Place, complaint: ErrorDetails, alternatives: list[ErrorDetails]) -> str:
    kind, value, limits = complaint["type"], complaint["input"], complaint.get("ctx", {})
    if kind == UNKNOWN_KEY:
        return f"is not a known key. {limits['hint']}"
    if kind == "missing":
        return f"is incomplete. Add `{complaint['loc'][-1]}`."
    if kind in ("too_short", "string_too_short") or value is None:
        return "is empty. Give it a value, or remove it."
    if kind in _TYPE_WORDS:
        words = dict.fromkeys(_TYPE_WORDS[item["type"]] for item in alternatives)
        remedy = f"Use {' or '.join(words)}."
        if place[-2:-1] == ("columns",):
            remedy += " To vary the mix, make `columns` a list of mixes."
        elif isinstance(value, list) and len(place) > 2 and place[-3] in ("methods", "distances"):
            remedy += f" To try several, write `sweep: {{{place[-1]}: [...]}}`."
        return f"is {quoted(value)}. {remedy}"
    if kind == "literal_error":
        choices = re.findall(r"[\w-]+", limits["expected"].replace(" or ", " "))
        return f"is {quoted(value)}. {suggestion(value, choices)}"
    if bound := next((name for name in _BOUND_WORDS if name in limits), None):
        return f"is {value}. It must be {_BOUND_WORDS[bound]} {limits[bound]:,.10g}."
    return f"is {quoted(value)}. {complaint['msg']}."
