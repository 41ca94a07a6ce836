"""Digests of all that decides a result: settings, code and library versions."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mixmedoids.bundle import PACKAGE, PUBLISHED, ROOT

_FITTING = (
    "compiled.py", "machine.py", "scores.py", "table", "distances", "clustering",
    "datasets/preparation.py", "datasets/generator.py", "datasets/separation.py",
    "study/fitting.py", "study/entries.py", "study/plugins.py",
    "study/watching.py", "study/reads.py", "study/surroundings.py",
)  # fmt: skip
# What each stage of the workflow runs: files and folders of the package, and libraries.
STAGES = {
    "fetch": (("datasets/catalogue.py", "datasets/uci.py", "study/fetching.py"), ()),
    "fit": (_FITTING, ("numpy", "numba", "scipy", "pandas", "pyarrow")),
    "collect": (("study/collecting.py", "output.py"), ("pandas",)),
    "report": (
        (*_FITTING, "report", "output.py", "study/grid.py", PUBLISHED),
        ("matplotlib", "scipy", "jinja2"),
    ),
}
_NOT_IN_STUDIES = (
    "sampled.py", "centred.py", "exploration.py", "exploration_figures.py", "exploration.html",
    "findings.py",
)  # fmt: skip


def to_json(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def digest(value: Any) -> str:
    return hashlib.sha256(to_json(value).encode()).hexdigest()[:16]


def files_digest(paths: Iterable[Path]) -> str:
    return digest([hashlib.sha256(path.read_bytes()).hexdigest() for path in paths])


@cache
def code_digest(stage: str) -> str:
    parts, libraries = STAGES[stage]
    files = sorted((ROOT / "workflow" / "scripts").glob(f"{stage}*.py"))
    for part in (PACKAGE / part for part in parts):
        files += sorted(part.rglob("*")) if part.is_dir() else [part]
    sources = [
        path
        for path in files
        if path.suffix in (".py", ".html", ".css", ".csv") and path.name not in _NOT_IN_STUDIES
    ]
    return digest([files_digest(sources), [version(library) for library in libraries]])
