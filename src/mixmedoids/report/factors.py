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
    def factors(self) -> list[Factor]:
        found = [factor for key in SETTING_DEFAULTS if (factor := self._varied(key))]
        single = self.datasets if found else [data["name"] for data in self.outline["data"]]
        if single:
            found.append(Factor("data", {name: self.of_data([name]) for name in single}))
        if len(self.outline["distances"]) > 1:
            by_distance = dict(list(self.fits.groupby("distance", sort=False, observed=True)))
            found.append(Factor("distance", by_distance))
        return found

    def _varied(self, key: str) -> Factor | None:
        """Use only settings with a sibling that differs in this factor alone."""
        families = defaultdict(list)
        for name, setting in self.settings.items():
            families[to_json(setting | {key: None})].append(name)
        names: dict[Any, list[str]] = defaultdict(list)
        for family in families.values():
            values = [self.settings[name][key] for name in family]
            if any(value != values[0] for value in values):
                for name, value in zip(family, values, strict=True):
                    names[value if isinstance(value, int | float) else factor_text(value)].append(
                        name
                    )
        if not names:
            return None
        order = list(names) if key in ("columns", "sizes") else sorted(names)
        return Factor(key, {level: self.of_data(names[level]) for level in order})

    def by_method(self, fits: pd.DataFrame, score: str) -> Iterator[Estimate]:
        means = fits.groupby([*UNIT, "method"], observed=True)[score].mean().unstack("method")
        for method in self.outline["methods"]:
            yield estimate(means.get(method, []))
