"""A config's values, with the file and line that each comes from."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from ruamel.yaml import YAML, YAMLError

from mixmedoids.errors import InputError
from mixmedoids.study.parts import Place
from mixmedoids.study.paths import from_here
from mixmedoids.study.spec.models import StudyEntry
from mixmedoids.study.spec.validation import EntryError, parsed

DATA_KEYS = ("simulated", "datasets", "experiments")


class ConfigError(InputError):
    """A mistake whose message already names its place."""


class Origin(NamedTuple):
    path: Path
    tree: Any  # the file's YAML, which knows its lines


@dataclass(frozen=True)
class Config:
    values: dict[str, Any]
    origins: dict[str, Origin] = field(default_factory=dict)  # by top-level key
    path: Path | None = None

    @classmethod
    def of_file(cls, path: Path) -> "Config":
        tree = read_yaml(path)
        return cls(_plain(tree), dict.fromkeys(map(str, tree), Origin(path, tree)), path)

    @classmethod
    def of_workflow(cls, config: Mapping[str, Any], files: Sequence[str | Path]) -> "Config":
        """Take Snakemake's `config`. Its files give the lines, and the YAML 1.2 reading."""
        values = _plain(config)
        origins: dict[str, Origin] = {}
        for path in map(Path, reversed(files)):  # the last file has the last word
            theirs = _as_snakemake_reads(path)
            # A module's config may be one section of the file.
            sections = [key for key in theirs if _shares_data(theirs[key], values)]
            if not sections and theirs.keys().isdisjoint(values):
                continue
            tree = read_yaml(path)
            if sections:
                theirs, tree = theirs[sections[0]], tree[sections[0]]
            origins |= {
                key: Origin(path, tree)
                for key in theirs.keys() & values.keys()
                if theirs[key] == values[key] and key not in origins
            }
            values = _reread(values, theirs, _plain(tree))
        return cls(values, origins, Path(files[0]) if files else None)

    @property
    def stands_alone(self) -> bool:
        """Else it only amends a config, as --config seed=1 does."""
        return bool(self.origins) or any(key in self.values for key in DATA_KEYS)

    def amended(self, values: Mapping[str, Any]) -> "Config":
        origins = {key: origin for key, origin in self.origins.items() if key not in values}
        return Config(self.values | _plain(values), origins, self.path)

    @cached_property
    def entry(self) -> StudyEntry:
        with self.at():
            return parsed(StudyEntry, self.values)

    @cached_property
    def folders(self) -> list[str]:
        """Where relative paths and modules are looked for."""
        beside = [from_here(self.path.resolve().parent)] if self.path else []
        return list(dict.fromkeys([*beside, "."]))

    def where(self, place: Place) -> str:
        dotted = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
        if not place or place[0] not in self.values:
            return from_here(self.path) if self.path else "config"
        if place[0] not in self.origins:
            return f"config: {dotted[1:]}"
        path, node = self.origins[str(place[0])]
        line = 0
        for step in place:
            positions = node.lc.data if hasattr(node, "lc") else None
            if not positions or step not in positions:
                break
            line, node = positions[step][0], node[step]
        return f"{from_here(path)}, line {line + 1}: {dotted[1:]}"

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Put the place in the file before any error of the block."""
        try:
            yield
        except ConfigError:
            raise
        except EntryError as error:
            raise ConfigError(f"{self.where(place + error.place)} {error}") from None
        except InputError as error:
            raise ConfigError(f"{self.where(place)}: {error}") from None


def read_yaml(path: Path) -> Any:
    try:
        tree = YAML().load(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}. Check the path.") from None
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        if mark is None:
            raise ConfigError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        # For a repeated key, the library goes on to print both of its values.
        problem = getattr(error, "problem", "").partition(" with value ")[0]
        raise ConfigError(
            f"{path}, line {mark.line + 1}: {problem}. Correct the YAML: indent with spaces, close "
            "each bracket, give each key once, and put text with a colon in quotes."
        ) from None
    if not isinstance(tree, Mapping) or not tree:
        raise ConfigError(f"{path} holds no `key: value` lines. `mixmedoids init` writes a start.")
    return tree


def _shares_data(section: Any, values: Mapping[str, Any]) -> bool:
    keys = [key for key in DATA_KEYS if key in values]
    return isinstance(section, dict) and any(section.get(key) == values[key] for key in keys)


def _as_snakemake_reads(path: Path) -> dict[str, Any]:
    with suppress(OSError, yaml.YAMLError):
        return _plain(yaml.safe_load(path.read_bytes()))
    return {}


def _reread(value: Any, theirs: Any, ours: Any) -> Any:
    """Snakemake reads YAML 1.1, in which the label `no` is false and 1e-3 is text.

    Wherever a value is still as Snakemake read it, return our reading of it.
    """
    if value == theirs:
        return ours
    if not all(isinstance(node, dict) for node in (value, theirs, ours)):
        return value
    return {
        key: _reread(item, theirs[key], ours[key]) if key in theirs and key in ours else item
        for key, item in value.items()
    }


def _plain(node: Any) -> Any:
    return json.loads(json.dumps(node, default=str))
