"""One experiment's fits, split by each factor that it varies."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from mixmedoids.report.statistics import Estimate, estimate
from mixmedoids.study.digests import digest, to_json
from mixmedoids.study.grid import SETTING_DEFAULTS, factor_text

UNIT = ["data", "replication"]  # subsets and distances of one replication are not independent
FACTOR_WORDS = {
    "n": "rows (n)", "k": "clusters (k)", "columns": "columns (numeric, binary, categorical)",
    "levels": "levels of a categorical column", "sizes": "cluster sizes", "noise": "noise columns",
    "data": "data set",
}  # fmt: skip


class Factor(NamedTuple):
    key: str
    levels: dict[Any, pd.DataFrame]  # the fits at each level
    part: int = 0  # numbers the tables of a factor whose levels differ between data

    @property
    def stem(self) -> str:
        return f"by_{self.key}" + f"_{self.part}" * bool(self.part)

    @property
    def title(self) -> str:
        names = next(iter(self.levels.values()))["data"].unique()
        among = f", for {names[0]}{' and others' * (len(names) > 1)}" * bool(self.part)
        return f"Scores by {self.words}{among}"

    @property
    def words(self) -> str:
        return FACTOR_WORDS.get(self.key, self.key)

    @property
    def is_quantity(self) -> bool:
        return all(isinstance(level, int | float) for level in self.levels)


@dataclass(frozen=True)
class Results:
    outline: dict[str, Any]
    fits: pd.DataFrame

    @property
    def section(self) -> str:
        name = self.outline["name"]
        return "Comparison" if name == "study" else f"Comparison: {name}"

    def file_name(self, stem: str) -> str:
        if (name := self.outline["name"]) == "study":
            return stem
        plain = re.sub(r"[^a-z0-9]+", "_", name.lower())[:40]
        return f"{plain}_{stem}" if plain == name else f"{plain}_{digest(name)[:4]}_{stem}"

    @cached_property
    def settings(self) -> dict[str, dict[str, Any]]:
        return {
            data["name"]: data["simulated"] for data in self.outline["data"] if "simulated" in data
        }

    @cached_property
    def datasets(self) -> list[str]:
        return [data["name"] for data in self.outline["data"] if "simulated" not in data]

    def of_data(self, names: Any) -> pd.DataFrame:
        return self.fits[self.fits["data"].isin(list(names))]

    @cached_property
    def distance_groups(self) -> list[pd.DataFrame]:
        """The fits of data that share their distances; only those compare with each other."""
        names = defaultdict(list)
        for data, distances in self.fits.groupby("data", sort=False)["distance"].unique().items():
            names[frozenset(distances)].append(data)
        return [self.of_data(found) for distances, found in names.items() if len(distances) > 1]

    @cached_property
    def factors(self) -> list[Factor]:
        found = [factor for key in SETTING_DEFAULTS for factor in _numbered(key, self._varied(key))]
        covered = {
            name
            for item in found
            for fits in item.levels.values()
            for name in fits["data"].unique()
        }
        if others := [data["name"] for data in self.outline["data"] if data["name"] not in covered]:
            found.append(Factor("data", {name: self.of_data([name]) for name in others}))
        groups = [dict(list(fits.groupby("distance", sort=False))) for fits in self.distance_groups]
        return found + _numbered("distance", groups)

    def _varied(self, key: str) -> list[dict[Any, pd.DataFrame]]:
        """Pool the families of settings that differ in this factor alone, over the same levels."""
        families: dict[str, dict[Any, list[str]]] = defaultdict(lambda: defaultdict(list))
        for name, setting in self.settings.items():
            level = (
                setting[key] if isinstance(setting[key], int | float) else factor_text(setting[key])
            )
            families[to_json(setting | {key: None})][level].append(name)
        pools: dict[frozenset, dict[Any, list[str]]] = defaultdict(lambda: defaultdict(list))
        for family in families.values():
            for level in family if key in ("columns", "sizes") else sorted(family):
                pools[frozenset(family)][level] += family[level]
        return [
            {level: self.of_data(names) for level, names in pool.items()}
            for pool in pools.values()
            if len(pool) > 1
        ]

    def by_method(self, fits: pd.DataFrame, score: str) -> Iterator[Estimate]:
        """A fixed data set counts once among others, however often it is clustered."""
        names = set(fits["data"].unique())
        unit = UNIT if len(names) == 1 or names <= set(self.settings) else ["data"]
        means = fits.groupby([*unit, "method"])[score].mean().unstack("method")
        for method in self.outline["methods"]:
            yield estimate(means.get(method, []))


def _numbered(key: str, groups: list[dict[Any, pd.DataFrame]]) -> list[Factor]:
    return [Factor(key, levels, part * (len(groups) > 1)) for part, levels in enumerate(groups, 1)]
