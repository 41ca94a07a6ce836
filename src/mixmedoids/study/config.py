"""Read a config file, check it against the schema, and say where a mistake is."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from ruamel.yaml import YAML, YAMLError

from mixmedoids.bundle import SCHEMA
from mixmedoids.errors import InputError, quoted, suggestion
from mixmedoids.study.reads import from_here

Place = tuple[str | int, ...]
_TYPE_WORDS = {
    "integer": "a whole number", "number": "a number", "string": "a name", "array": "a [list]",
    "object": "{key: value} pairs", "boolean": "true or false",
}  # fmt: skip
_BOUND_WORDS = {
    "minimum": "at least", "maximum": "at most", "exclusiveMinimum": "above",
    "exclusiveMaximum": "below",
}  # fmt: skip
# JSON Schema takes 2.0 for a whole number; range() does not.
_Validator = validators.extend(
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine(
        "integer", lambda checker, value: type(value) is int
    ),
)


class ConfigError(InputError):
    """A mistake whose message already names its place."""


@dataclass(frozen=True)
class Config:
    values: dict[str, Any]
    origins: dict[str, tuple[Path, Any]]  # top-level key -> its file and that file's YAML tree
    path: Path

    @property
    def folders(self) -> list[str]:
        """Where relative paths and modules are looked for."""
        return list(dict.fromkeys([from_here(self.path.resolve().parent), "."]))

    def where(self, place: Place) -> str:
        dotted = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
        if not place:
            return str(self.path)
        if place[0] not in self.origins:
            return f"--config: {dotted[1:]}" if place[0] in self.values else str(self.path)
        path, node = self.origins[str(place[0])]
        line = 0
        for step in place:
            position = (getattr(getattr(node, "lc", None), "data", None) or {}).get(step)
            if position is None:
                break
            line, node = position[0], node[step]
        return f"{from_here(path)}, line {line + 1}: {dotted[1:]}"

    def place_of(self, text: str) -> Place:
        """Return the first place that holds this text."""
        waiting: list[tuple[Place, Any]] = [((), self.values)]
        for place, node in waiting:
            if node == text:
                return place
            if isinstance(node, dict | list):
                steps = node.items() if isinstance(node, dict) else enumerate(node)
                waiting += [((*place, step), child) for step, child in steps]
        return ()

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Put the place in the file before any error of the block."""
        try:
            yield
        except ConfigError:
            raise
        except InputError as error:
            raise ConfigError(f"{self.where(place)}: {error}") from None


def read_config(paths: Sequence[str | Path], overrides: Mapping[str, Any] | None = None) -> Config:
    """Later files, and then the overrides, replace whole top-level keys."""
    values: dict[str, Any] = {}
    origins: dict[str, tuple[Path, Any]] = {}
    for path in map(Path, paths):
        tree = _read_yaml(path)
        values |= _plain(tree)
        origins |= dict.fromkeys(map(str, tree), (path, tree))
    for key, value in (overrides or {}).items():
        values[key] = _plain(value)
        origins.pop(key, None)
    config = Config(values, origins, Path(paths[0]))
    validator = _Validator(YAML(typ="safe").load(SCHEMA))
    for error in validator.iter_errors(values):
        place, problem = _explain(error)
        raise ConfigError(f"{config.where(place)} {problem}")
    return config


def _read_yaml(path: Path) -> Any:
    try:
        tree = YAML().load(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}. Check the path.") from None
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        if mark is None:
            raise ConfigError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        raise ConfigError(
            f"{path}, line {mark.line + 1}: {getattr(error, 'problem', '')}. Correct the YAML: "
            "indent with spaces, close each bracket, and give each key once."
        ) from None
    if not isinstance(tree, Mapping) or not tree:
        raise ConfigError(f"{path} holds no `key: value` lines. `mixmedoids init` writes a start.")
    return tree


def _plain(node: Any) -> Any:
    return json.loads(json.dumps(node, default=str))


def _explain(error: ValidationError) -> tuple[Place, str]:
    place, rule, value = tuple(error.absolute_path), error.validator, error.instance
    expected: Any = error.validator_value
    if rule == "additionalProperties":
        known = dict(error.schema)["properties"]
        unknown = next(key for key in value if key not in known)
        return (*place, unknown), f"is not a known key. {suggestion(unknown, known)}"
    if rule in ("minItems", "minProperties", "minLength") or value is None:
        return place, "is empty. Give it a value, or remove it."
    if rule == "type":
        words = [
            _TYPE_WORDS[name] for name in ([expected] if isinstance(expected, str) else expected)
        ]
        mixes = " To vary the mix, make `columns` a list of mixes." * (place[-2:-1] == ("columns",))
        return place, f"is {quoted(value)}. Use {' or '.join(words)}.{mixes}"
    if rule == "enum":
        return place, f"is {quoted(value)}. {suggestion(value, expected)}"
    if rule in _BOUND_WORDS:
        return place, f"is {value}. It must be {_BOUND_WORDS[str(rule)]} {expected}."
    return place, f"is incomplete: {error.message}."
