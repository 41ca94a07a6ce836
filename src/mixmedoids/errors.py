"""The one error that bad input raises, and helpers for its wording."""

import shlex
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the cause and the remedy."""


class CellTypeError(InputError, TypeError):
    """A cell of a type that cannot be used."""


class Notice(UserWarning):
    """A choice that was made for the caller."""


def quoted(value: object, limit: int = 60) -> str:
    """Return the value in quotes, shortened, and safe to print on a terminal."""
    text = printable(str(value))
    return f'"{text[: limit - 3]}..."' if len(text) > limit else f'"{text}"'


def to_paste(option: str, value: object) -> str:
    """Return an option with its whole value, as a shell takes it."""
    text = printable(str(value))
    return f"{option}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}"


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def suggestion(name: object, valid: Iterable[object]) -> str:
    """Return a sentence with the nearest valid name, or else the valid names."""
    names = {str(option).casefold(): str(option) for option in valid}
    if nearest := get_close_matches(str(name).casefold(), names, n=1):
        return f'Did you mean "{printable(names[nearest[0]])}"?'
    listed = ", ".join(map(printable, list(names.values())[:20]))
    return f"Choose from: {listed}{', ...' if len(names) > 20 else '.'}"


def check_choice(place: str, value: object, valid: Iterable[object]) -> None:
    options = list(valid)
    if value not in options:
        raise InputError(f"{place} is {quoted(value)}. {suggestion(value, options)}")


def check_count(place: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{place} is {value!r}. Use a whole number of at least {least}.")
