"""How a study names files."""

import os
from pathlib import Path


def from_here(path: str | Path) -> str:
    """A relative path stays the same, and so refits nothing, when the folder is moved."""
    absolute, here = Path(os.path.abspath(path)), Path.cwd()  # noqa: PTH100 (links stay links)
    return str(absolute.relative_to(here) if absolute.is_relative_to(here) else absolute)


def downloads_in(output: str | Path) -> Path:
    return Path(output, "data")
