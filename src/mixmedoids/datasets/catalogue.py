"""The snapshots that ship with the package."""

import hashlib
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mixmedoids.errors import InputError

FOLDER = Path(__file__).parent / "snapshots"


@dataclass(frozen=True)
class Shipped:
    title: str
    credit: str
    sha256: str
    uci: int | None = None
    types: dict[str, Any] = field(default_factory=dict)  # those that the cells alone do not show
    merged_classes: dict[str, str] = field(default_factory=dict)  # UCI's classes, and ours


_ENTRIES = tomllib.loads((FOLDER / "catalogue.toml").read_text("utf-8"))
CATALOGUE = {name: Shipped(**entry) for name, entry in _ENTRIES.items()}


def snapshot(name: str) -> Path:
    """Return the file of a shipped data set, after checking its bytes."""
    path = FOLDER / f"{name}.csv"
    if hashlib.sha256(path.read_bytes()).hexdigest() != CATALOGUE[name].sha256:
        raise InputError(
            f"{path} does not match its checksum. Restore it, or reinstall mixmedoids. To use "
            "changed data, list a copy under `datasets` with `file:`."
        )
    return path
