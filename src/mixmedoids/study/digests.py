"""Digests of the code and the libraries that a job runs, found by following its imports."""

import hashlib
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from importlib.util import find_spec
from pathlib import Path

from mixmedoids.bundle import PACKAGE
from mixmedoids.study.serial import digest

# Parsing every file would add a quarter of a second to each run.
_FROM_IMPORT = re.compile(r"^\s*from (\w[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_IMPORT = re.compile(r"^\s*import (\w[\w., ]*)", re.MULTILINE)
# Looking these up takes longer still.
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "ruamel": "ruamel.yaml", "yaml": "pyyaml"}


def files_digest(paths: Iterable[Path]) -> str:
    return digest([hashlib.sha256(path.read_bytes()).hexdigest() for path in paths])


def imports_in(source: str) -> set[str]:
    """Return all that may be a module, imports inside functions included."""
    names = {
        entry.split()[0]
        for line in _IMPORT.findall(source)
        for entry in line.split(",")
        if entry.strip()
    }
    for module, members in _FROM_IMPORT.findall(source):
        names |= {module, *(f"{module}.{member}" for member in re.findall(r"\w+", members))}
    return names


@cache
def _file_of(module: str) -> Path | None:
    """Return the file of one of our modules."""
    package, *inner = module.split(".")
    if package != PACKAGE.name:
        return None
    path = PACKAGE.joinpath(*inner)
    return next(filter(Path.is_file, [path.with_suffix(".py"), path / "__init__.py"]), None)


@cache
def _imports_of(path: Path) -> set[str]:
    return imports_in(path.read_text("utf-8"))


@cache
def code_of(modules: frozenset[str]) -> tuple[list[Path], dict[str, str]]:
    """Return our files that these modules lead to, and the libraries that those import."""
    names, waiting = set(modules), list(modules)
    while waiting:
        if path := _file_of(waiting.pop()):
            waiting += _imports_of(path) - names
            names |= _imports_of(path)
    return sorted(filter(None, map(_file_of, names))), libraries_among(names)


@cache
def code_digest(modules: frozenset[str]) -> str:
    files, libraries = code_of(modules)
    return digest([files_digest(files), libraries])


@cache
def package_digest() -> str:
    """Of every file of the package and every library that it imports, for work that is cheap."""
    files = sorted(
        path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts
    )
    names = {name for path in files if path.suffix == ".py" for name in _imports_of(path)}
    return digest([files_digest(files), libraries_among(names)])


def libraries_among(modules: Iterable[str]) -> dict[str, str]:
    """Return the installed ones, each with its distribution and version."""
    tops = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names - {PACKAGE.name}
    return {name: release for name in sorted(tops) if (release := _release_of(name))}


@cache
def _release_of(module: str) -> str | None:
    name = _DISTRIBUTIONS.get(module, module)
    try:
        return f"{name} {version(name)}"
    except PackageNotFoundError:
        owners = _owners().get(module, []) if find_spec(module) else []
        return ", ".join(f"{owner} {version(owner)}" for owner in sorted(set(owners))) or None


_owners = cache(packages_distributions)
