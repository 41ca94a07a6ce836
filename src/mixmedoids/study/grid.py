"""Expand a config into experiments: each a cross of data, distances and methods."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from mixmedoids.datasets.catalogue import CATALOGUE
from mixmedoids.errors import InputError, check_choice, quoted, suggestion
from mixmedoids.scores import SCORES
from mixmedoids.study.config import Config, Place
from mixmedoids.study.digests import files_digest
from mixmedoids.study.entries import Spec, check_name, distance_spec, method_spec

SETTING_DEFAULTS: dict[str, Any] = {
    "n": 200, "k": 4, "columns": {"numeric": 4, "binary": 2, "categorical": 2}, "levels": 3,
    "separation": 0.2, "sizes": "random", "noise": 0, "outliers": 0,
}  # fmt: skip
EXPERIMENT_DEFAULTS: dict[str, Any] = {
    "distances": ["gower"], "methods": ["pam", "skm"], "scores": ["ari", "rand"],
    "replications": 10, "batch_size": None, "timed": False, "compare": True,
}  # fmt: skip
SCORE_NAMES = (*SCORES, "silhouette", "mean_distance", "split")
MOST_SETTINGS = 5000


@dataclass(frozen=True)
class Data:
    """A simulated setting or a data set, with the distances that it is clustered under."""

    spec: Spec
    distances: list[Spec]
    place: Place

    @property
    def name(self) -> str:
        return self.spec["name"]


@dataclass(frozen=True)
class Experiment:
    name: str
    data: list[Data]
    methods: list[Spec]
    scores: list[str]
    replications: int
    subsets: dict[str, Any]
    batch_size: int | None
    timed: bool
    compare: bool


def experiments_of(config: Config) -> dict[str, Experiment]:
    """Top-level keys are the one experiment, or the defaults of those under `experiments`."""
    named = config.values.get("experiments")
    if named is None:
        return {"study": _experiment(config, "study", {}, ())}
    return {
        name: _experiment(config, name, own, ("experiments", name)) for name, own in named.items()
    }


def _experiment(config: Config, name: str, own: Spec, root: Place) -> Experiment:
    values = EXPERIMENT_DEFAULTS | config.values | own

    def place(key: str) -> Place:
        return (*root, key) if key in own else (key,)

    distances = _specs(config, values["distances"], place("distances"), distance_spec)
    data: list[Data] = []
    grids = values.get("simulated", [])
    for index, grid in enumerate([grids] if isinstance(grids, dict) else grids):
        where = place("simulated") + (() if isinstance(grids, dict) else (index,))
        with config.at(*where):
            earlier = {item.name: item.spec for item in data}  # grids may share a baseline
            data += [
                Data(spec, distances, where)
                for spec in _settings(grid)
                if earlier.get(spec["name"]) != spec
            ]
    for index, entry in enumerate(values.get("datasets", [])):
        where = (*place("datasets"), index)
        with config.at(*where):
            spec = _dataset(entry, config.folders)
        special = spec.pop("distances", None)
        found = (
            _specs(config, special, (*where, "distances"), distance_spec) if special else distances
        )
        data.append(Data(spec, found, where))
    if not data:
        with config.at(*root):
            raise InputError("There is nothing to cluster. Add `simulated` or `datasets`.")
    _check_distinct(config, [(item.name, item.place) for item in data])
    for index, score in enumerate(values["scores"]):
        with config.at(*place("scores"), index):
            check_name(score, SCORE_NAMES)
    whole = {"count": 1, "fraction": 1}
    return Experiment(
        name,
        data,
        _specs(config, values["methods"], place("methods"), method_spec),
        list(dict.fromkeys(values["scores"])),
        values["replications"],
        {"count": 1, "fraction": 0.5} | values.get("subsets", whole),
        values["batch_size"],
        values["timed"],
        values["compare"],
    )


def _specs(config: Config, entries: list, place: Place, make: Callable[..., Spec]) -> list[Spec]:
    specs = []
    for index, entry in enumerate(entries):
        with config.at(*place, index):
            specs.append(make(entry, config.folders))
    _check_distinct(config, [(spec["name"], (*place, i)) for i, spec in enumerate(specs)])
    return specs


def _check_distinct(config: Config, names: list[tuple[str, Place]]) -> None:
    seen = set()
    for name, place in names:
        if name in seen:
            with config.at(*place):
                raise InputError(f"{quoted(name)} is there twice. Remove one, or give it a `name`.")
        seen.add(name)


def _settings(grid: Spec) -> Iterator[Spec]:
    """Cross the lists. A setting's name seeds it, so names must not depend on its neighbours."""
    options = {}
    for key, value in (SETTING_DEFAULTS | grid).items():
        proportions = key == "sizes" and all(isinstance(item, int | float) for item in value)
        options[key] = value if isinstance(value, list) and not proportions else [value]
    label = options.pop("name", [None])[0]
    for count, values in enumerate(product(*options.values())):
        setting = dict(zip(options, values, strict=True))
        setting["columns"] = dict.fromkeys(SETTING_DEFAULTS["columns"], 0) | setting["columns"]
        if label and count:
            raise InputError("A `name` is for one setting, but its lists make several. Remove it.")
        if count == MOST_SETTINGS:
            raise InputError(f"The lists make over {MOST_SETTINGS:,} settings. Shorten them.")
        _check_setting(setting)
        shown = [
            key for key in setting if key in ("n", "k") or setting[key] != SETTING_DEFAULTS[key]
        ]
        name = label or " ".join(f"{key}={factor_text(setting[key])}" for key in shown)
        yield {"name": name, "simulated": setting}


def factor_text(value: Any) -> str:
    if isinstance(value, dict):
        return "+".join(f"{value[kind]}{kind[0]}" for kind in SETTING_DEFAULTS["columns"])
    if isinstance(value, list):
        return ":".join(map(factor_text, value))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _check_setting(setting: Spec) -> None:
    n, k, sizes = setting["n"], setting["k"], setting["sizes"]
    if k > n:
        raise InputError(f"k={k} is more than n={n}. Lower k, or raise n.")
    if sum(setting["columns"].values()) < 2:
        raise InputError("The generator needs at least 2 `columns`. Add one.")
    if isinstance(sizes, str):
        check_choice("sizes", sizes, ("random", "equal"))
    elif not isinstance(sizes, list) or len(sizes) != k or min(sizes) <= 0:
        raise InputError(f"sizes is {sizes}. Give k={k} positive proportions.")


def _dataset(entry: str | Spec, folders: list[str]) -> Spec:
    entry = {"base": entry} if isinstance(entry, str) else dict(entry)
    origins = [key for key in ("base", "file", "uci") if key in entry]
    if len(origins) > 1:
        raise InputError(f"`{origins[0]}` does not go with `{origins[1]}`. Remove one of them.")
    if "uci" in entry:
        return {"name": f"uci_{entry['uci']}"} | entry
    if "file" in entry:
        paths = [Path(folder) / Path(entry["file"]).expanduser() for folder in folders]
        if (path := next(filter(Path.is_file, paths), None)) is None:
            nearby = [item.name for item in paths[0].parent.glob(f"*{paths[0].suffix}")]
            hint = suggestion(paths[0].name, nearby) if nearby else "Correct the path."
            raise InputError(f"There is no file {paths[0]}. {hint}")
        return {"name": path.stem} | entry | {"path": str(path), "content": files_digest([path])}
    base = str(entry.setdefault("base", entry.get("name", "")))
    if "." in base:
        raise InputError(f"For a file of your own, write {{file: {base}, class: COLUMN}}.")
    check_name(base, CATALOGUE)
    shipped = {"name": base, "content": CATALOGUE[base]["sha256"]}
    return shipped | {"shipped_types": CATALOGUE[base].get("types", {})} | entry
