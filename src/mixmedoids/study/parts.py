"""The interfaces of a study. Built-in and user-written parts go through the same ones."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import numpy as np

from mixmedoids.datasets.labelled import Labelled
from mixmedoids.study.serial import digest
from mixmedoids.study.tasks import Fit, Rows, Task
from mixmedoids.table.columns import Table

Level = int | float | str  # of a factor
Place = tuple[str | int, ...]  # in a config
MatrixOf = Callable[[np.ndarray], np.ndarray | None]


@dataclass(frozen=True, kw_only=True)
class Part:
    """A field with `compare=False` decides no fit, so changing it refits nothing."""

    name: str
    family: str  # the name without the values of a sweep
    label: str = field(default="", compare=False)  # the family's name in tables and figures
    factors: dict[str, Level] = field(default_factory=dict, compare=False)
    factor_labels: dict[str, str] = field(default_factory=dict, compare=False)
    place: Place = field(default=(), compare=False, repr=False)

    def check(self) -> None:
        """Refuse, before any job starts, what cannot run."""

    def shown(self, without: str | None = None) -> str:
        swept = [
            f"{self.factor_labels.get(key, key)} = {level}"
            for key, level in self.factors.items()
            if key != without
        ]
        return f"{self.label} ({', '.join(swept)})" if swept else self.label


@dataclass(frozen=True)
class Download:
    """A table that the workflow fetches from UCI: any id, or a shipped set to check."""

    uci: int | None = None
    class_column: str | None = None
    shipped: str | None = None
    api: str | None = None
    code: str = ""  # the digest of what fetches it

    @property
    def file_stem(self) -> str:
        return f"{self.shipped or self.uci}.{digest(self)}"


@dataclass(frozen=True, kw_only=True)
class Source(Part, ABC):
    rows: int  # it may be a guess, and serves to plan jobs
    is_random: bool = False  # each replication is a new table
    download: Download | None = None

    @abstractmethod
    def draw(self, rng: np.random.Generator, downloads: Path) -> Labelled: ...

    def shown(self, without: str | None = None) -> str:
        return self.label


@dataclass(frozen=True, kw_only=True)
class Distance(Part, ABC):
    @abstractmethod
    def fit(self, table: Table, k: int, seed: int) -> MatrixOf:
        """Fit to the whole table, and return what gives the matrix of some of its rows."""

    @property
    def depends_on_k(self) -> bool:
        return False

    @property
    def weights(self) -> Mapping[str, float]:
        return {}

    def matrix_entries(self, rows: int, clustered: int) -> int:
        return clustered**2


@dataclass(frozen=True)
class KRule(ABC):
    makes_matrix: ClassVar[bool] = False  # of its own, beside the pipeline's

    @abstractmethod
    def choose(self, fit_with: Callable[[int], Fit | None], rows: Rows) -> Fit | None:
        """Return the fit with the chosen k."""

    @property
    @abstractmethod
    def statement(self) -> str:
        """How k is chosen, in words for the report."""

    @property
    def tries(self) -> int:
        return 1

    @property
    def largest_k(self) -> int | None:
        """None stands for the table's own k."""
        return None

    def check(self) -> None:  # noqa: B027 (most rules have nothing to check)
        """Refuse what cannot run."""


@dataclass(frozen=True, kw_only=True)
class Method(Part, ABC):
    k_rule: KRule
    matrix_copies: ClassVar[int] = 1

    @abstractmethod
    def fit(self, task: Task, seed: int) -> Fit | None:
        """None is a failed fit."""

    @property
    @abstractmethod
    def needs_distance(self) -> bool: ...

    @abstractmethod
    def seconds(self, rows: int) -> float:
        """A rough guess at one fit's time, to plan jobs."""

    def check(self) -> None:
        self.k_rule.check()

    def warm_up(self) -> None:
        """Import and compile, so that no fit's time includes that."""


@dataclass(frozen=True, kw_only=True)
class Score(Part, ABC):
    needs_classes: bool = field(default=True, compare=False)
    lower_is_better: bool = field(default=False, compare=False)
    compares_distances: bool = field(default=True, compare=False)  # not if it uses their units
    makes_matrix: bool = field(default=False, compare=False)

    @abstractmethod
    def of(self, fit: Fit) -> float:
        """NaN where the score is not defined."""


def telling_keys(sources: Sequence[Source]) -> list[str]:
    """Return the factors that have several levels among the sources that have them at all."""
    levels: dict[str, set[Level]] = defaultdict(set)
    for source in sources:
        for key, level in source.factors.items():
            levels[key].add(level)
    return [key for key in levels if len(levels[key]) > 1]
