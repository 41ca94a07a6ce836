"""Typed objects as JSON, to hand to a job and to take a digest of.

Each object names its class, so a job imports the code of its own parts and no other.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import partial
from pkgutil import resolve_name
from typing import Any

CLASS = "__class__"


def to_json(value: Any) -> str:
    return json.dumps(value, default=partial(_as_dict, decisive=False), separators=(",", ":"))


def decisive_json(value: Any) -> str:
    """Only what decides a result: no field with `compare=False`, and no order of keys."""
    as_dict = partial(_as_dict, decisive=True)
    return json.dumps(value, default=as_dict, sort_keys=True, separators=(",", ":"))


def digest(value: Any) -> str:
    return hashlib.sha256(decisive_json(value).encode()).hexdigest()[:16]


def from_json(text: str | bytes) -> Any:
    return json.loads(text, object_hook=_as_object)


def objects_in(value: Any) -> Iterator[Any]:
    """Yield each dataclass instance in the value, at any depth."""
    if is_dataclass(value):
        yield value
        children = [getattr(value, item.name) for item in fields(value)]
    elif isinstance(value, dict):
        children = list(value.values())
    else:
        children = list(value) if isinstance(value, list | tuple) else []
    for child in children:
        yield from objects_in(child)


def _as_dict(value: Any, decisive: bool) -> dict[str, Any]:
    kept = [item.name for item in fields(value) if (item.compare if decisive else item.repr)]
    address = f"{type(value).__module__}:{type(value).__name__}"
    return {CLASS: address} | {name: getattr(value, name) for name in kept}


def _as_object(values: dict[str, Any]) -> Any:
    if not str(values.get(CLASS)).startswith("mixmedoids."):
        return values
    return resolve_name(values.pop(CLASS))(**values)
