"""The names of parts and of their factors."""

from collections.abc import Collection, Iterable
from typing import Any

from mixmedoids.errors import InputError, quoted, suggestion
from mixmedoids.study.parts import Level
from mixmedoids.study.sources.generators import COLUMNS


def check_name(name: str, valid: Collection[str]) -> None:
    if name not in valid:
        raise InputError(
            f"{quoted(name)} is unknown. {suggestion(name, valid)} Run `mixmedoids list` for all."
        )


def check_factor_names(keys: Iterable[str]) -> None:
    if wrong := [key for key in keys if not key.isidentifier()]:
        raise InputError(
            f"{quoted(wrong[0])} is no name of a parameter. Use letters, digits and _."
        )


def function_name(reference: str) -> str:
    return reference.partition(":")[2]


def level_of(value: Any) -> Level:
    """Numbers stay numbers, and all else becomes text."""
    if type(value) in (int, float):
        return int(value) if float(value).is_integer() and abs(value) < 1e15 else value
    if isinstance(value, dict) and value.keys() == COLUMNS.keys():
        return "+".join(f"{value[kind]}{kind[0]}" for kind in COLUMNS)
    if isinstance(value, dict):
        return ",".join(f"{key}:{level_of(value[key])}" for key in sorted(value))
    if isinstance(value, list):
        return ":".join(str(level_of(item)) for item in value)
    return value if isinstance(value, str) else str(value).lower()


def with_levels(stem: str, levels: dict[str, Level]) -> str:
    return " ".join([stem, *(f"{key}={level}" for key, level in levels.items())]).strip()
