"""Expand a grid into simulated settings."""

import inspect
from collections.abc import Iterator
from dataclasses import asdict
from itertools import product
from math import prod
from typing import Any, NamedTuple

from mixmedoids.datasets.faults import Faults
from mixmedoids.errors import InputError, suggestion
from mixmedoids.study.parts import Level
from mixmedoids.study.plugins import Function
from mixmedoids.study.sources.generated import Generated
from mixmedoids.study.sources.generators import COLUMNS, DEFAULT_GENERATOR, GENERATORS
from mixmedoids.study.spec.models import Grid, as_list
from mixmedoids.study.spec.names import (
    check_factor_names,
    check_name,
    function_name,
    level_of,
    with_levels,
)
from mixmedoids.study.spec.validation import parsed

MOST_SETTINGS = 5000
UNKNOWN_ROWS = 500  # assumed for a generator that has no `n`
NO_FAULTS = asdict(Faults())
GRID_KEYS = [
    key for key in Grid.model_fields if key not in ("name", "label", "generator", "params")
]


class _Setting(NamedTuple):
    name: str  # it seeds the setting, and so does not depend on the other settings
    generator: Function
    faults: Faults
    levels: dict[str, Level]


def settings_of(grid: Grid, folders: list[str]) -> Iterator[Generated]:
    options = _options(grid)
    varied = [key for key, values in options.items() if len(values) > 1]
    for values in product(*options.values()):
        given = dict(zip(options, values, strict=True))
        generator = given.pop("generator")
        if ":" in generator:
            setting = _own(generator, given, grid, folders)
        else:
            setting = _built_in(generator, given)
        levels = {key: setting.levels[key] for key in varied}
        name = with_levels(grid.name, levels) if grid.name else setting.name
        counts = [given.get("outliers", 0), setting.generator.params.get("n", UNKNOWN_ROWS)]
        yield Generated(
            name=name,
            family=name,
            label=with_levels(stem, levels) if (stem := grid.label or grid.name) else "",
            factors=setting.levels,
            rows=sum(count for count in counts if isinstance(count, int)),
            generator=setting.generator,
            faults=setting.faults,
        )


def _options(grid: Grid) -> dict[str, list[Any]]:
    """Return the values that each key takes."""
    check_factor_names(grid.params)
    given = {"generator": grid.generator or DEFAULT_GENERATOR} | grid.given(*GRID_KEYS)
    if twice := sorted(grid.params.keys() & given.keys()):
        raise InputError(f"`{twice[0]}` is both in `params` and a key of the grid. Keep one.")
    options = {}
    for key, value in (given | dict(sorted(grid.params.items()))).items():
        if value == []:
            raise InputError(f"`{key}` is an empty list. Give it a value, or remove it.")
        is_proportions = key == "sizes" and all(type(x) in (int, float) for x in as_list(value))
        options[key] = [value] if is_proportions else as_list(value)
    if prod(map(len, options.values())) > MOST_SETTINGS:
        raise InputError(f"The lists make over {MOST_SETTINGS:,} settings. Shorten them.")
    return options


def _own(reference: str, given: dict[str, Any], grid: Grid, folders: list[str]) -> _Setting:
    """All of `params` go to the function, even one that has the name of a fault."""
    faults = {key: given[key] for key in NO_FAULTS if key in given and key not in grid.params}
    params = {key: value for key, value in given.items() if key not in faults}
    shown = params | {key: value for key, value in faults.items() if value}
    stem = function_name(reference)
    return _Setting(
        with_levels(stem, _levels(shown)),
        Function.plugin(reference, params, folders),
        Faults(**faults),
        _levels({"generator": stem} | params | NO_FAULTS | given),
    )


def _built_in(generator: str, given: dict[str, Any]) -> _Setting:
    """A fault that the generator has a parameter for is left to it."""
    check_name(generator, GENERATORS)
    _, *parameters = inspect.signature(GENERATORS[generator]).parameters.values()
    own = {parameter.name: parameter.default for parameter in parameters}
    defaults = own | {key: value for key, value in NO_FAULTS.items() if key not in own}
    if unknown := [key for key in given if key not in defaults]:
        raise InputError(
            f"The generator {generator} has no parameter `{unknown[0]}`. "
            + suggestion(unknown[0], defaults)
        )
    parsed(Grid, {key: value for key, value in given.items() if key in GRID_KEYS})  # from `params`
    values = defaults | given
    if "columns" in values:
        values["columns"] = dict.fromkeys(COLUMNS, 0) | dict(values["columns"])
    _check_setting(values)
    shown = {key: x for key, x in values.items() if key in ("n", "k") or x != defaults[key]}
    params = {key: values[key] for key in own}
    faults = {key: value for key, value in values.items() if key not in own}
    if values["skew"] and params.get("outliers"):  # its own would be skewed far out with the rest
        params["outliers"], faults["outliers"] = 0, params["outliers"]
    return _Setting(
        with_levels("" if generator == DEFAULT_GENERATOR else generator, _levels(shown)),
        Function.of_ours(GENERATORS[generator], params),
        Faults(**faults),
        _levels({"generator": generator} | values),
    )


def _levels(values: dict[str, Any]) -> dict[str, Level]:
    return {key: level_of(value) for key, value in values.items()}


def _check_setting(values: dict[str, Any]) -> None:
    n, k, sizes = values.get("n"), values.get("k"), values.get("sizes")
    if n and k and k > n:
        raise InputError(f"k={k} is more than n={n}. Lower k, or raise n.")
    if sum(values.get("columns", COLUMNS).values()) < 2:
        raise InputError("The generator needs at least 2 `columns`. Add one.")
    if isinstance(sizes, list) and len(sizes) != k:
        raise InputError(f"sizes is {level_of(sizes)}. Give k={k} positive proportions.")
