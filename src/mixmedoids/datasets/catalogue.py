"""The snapshots that ship with the package."""

import hashlib
import tomllib
from pathlib import Path
from typing import Any

from mixmedoids.errors import InputError

FOLDER = Path(__file__).parent / "snapshots"
CATALOGUE: dict[str, dict[str, Any]] = tomllib.loads((FOLDER / "catalogue.toml").read_text("utf-8"))


def snapshot(name: str) -> Path:
    """Return the file of a shipped data set, after checking its bytes."""
    path = FOLDER / f"{name}.csv"
    if hashlib.sha256(path.read_bytes()).hexdigest() != CATALOGUE[name]["sha256"]:
        raise InputError(
            f"{path} does not match its checksum. Restore it, or reinstall mixmedoids. To use "
            "changed data, list a copy under `datasets` with `file:`."
        )
    return path
