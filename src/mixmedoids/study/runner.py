"""Cross sources, distances and methods, and score each fit."""

import hashlib
import logging
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mixmedoids.clustering.methods import TooFewRowsError
from mixmedoids.datasets.labelled import Labelled
from mixmedoids.errors import InputError, quoted
from mixmedoids.machine import check_matrix_fits
from mixmedoids.study.parts import Distance, MatrixOf, Method, Part, Score, Source
from mixmedoids.study.serial import decisive_json
from mixmedoids.study.tasks import Fit, Rows, Task

LONGEST_NAME = 300
KEPT_ENTRIES = 20_000_000
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Subsets:
    count: int = 1
    fraction: float = 1

    def size(self, rows: int) -> int:
        return round(rows * self.fraction)


@dataclass(frozen=True)
class Batch:
    """One job's fits: each distance with each method, on some replications of one source."""

    experiment: str
    seed: int
    source: Source
    distances: list[Distance]
    methods: list[Method]
    scores: list[Score]
    subsets: Subsets
    timed: bool = False
    first: int = 0
    end: int = 0


class Record(NamedTuple):
    """A row of fits.csv, but for its scores and factors."""

    experiment: str
    data: str
    replication: int
    subset: int
    seed: int
    distance: str
    method: str
    n: int
    k: int | None
    outcome: str
    iterations: int | None
    total_distance: float | None
    seconds: float | None
    clusters: int | None
    data_checksum: int
    labels_checksum: int | None


def seed_of(*names: object) -> int:
    """Draw a seed from names, never from a position. It is short enough for a spreadsheet."""
    return int.from_bytes(hashlib.sha256(decisive_json(names).encode()).digest()[:6])


def labels_checksum(labels: np.ndarray) -> int:
    return zlib.crc32(labels.astype(np.int32).data)


def run_batch(batch: Batch, downloads: Path) -> Iterator[tuple[Record, list[float | None]]]:
    """Yield each fit with its scores."""
    data = None
    for number in range(batch.first, batch.end):
        replication = Replication(batch, number, downloads, data)
        if number == batch.first:
            log.info("%s has %s.", batch.source.name, _described(replication.data))
        if not batch.source.is_random:
            data = replication.data
        yield from replication.records()


class Replication:
    """One table of a source, with its subsets and seeds."""

    def __init__(
        self, batch: Batch, number: int, downloads: Path, data: Labelled | None = None
    ) -> None:
        self.batch, self.number = batch, number
        self._names = (batch.seed, batch.source.name, number)
        self._seed = seed_of(*self._names)
        if data is None:
            with self._blamed("Source", batch.source, self._seed):
                data = batch.source.draw(np.random.default_rng(self._seed), downloads)
        self.data = data
        n = len(data.table)
        size = batch.subsets.size(n)
        self.subsets = []
        for subset in range(batch.subsets.count):
            seed = seed_of(*self._names, subset)
            positions = np.sort(np.random.default_rng(seed).permutation(n)[:size])
            self.subsets.append(Rows(data, positions, seed))
        self._method_seed = cache(lambda subset, family: seed_of(*self._names, subset, family))

    @cached_property
    def checksum(self) -> int:
        """It leaves out the last digits, which may differ between processors."""
        table, checksum = self.data.table, labels_checksum(self.data.classes)
        with np.errstate(over="ignore"):
            numbers = np.where(np.isnan(table.numeric), np.inf, table.numeric).astype(np.float32)
        return zlib.crc32(table.codes.tobytes(), zlib.crc32(numbers.tobytes(), checksum))

    def records(self) -> Iterator[tuple[Record, list[float | None]]]:
        for distance in self.batch.distances:
            fitted = self.fitted(distance)
            for subset in range(len(self.subsets)):
                task_with = self.tasks(distance, fitted, subset)
                for method in self.batch.methods:
                    yield self._record(distance, method, subset, task_with)

    def fitted(self, distance: Distance) -> Callable[[int], MatrixOf]:
        """Return what fits the distance to the whole table, once for each k."""

        entries = distance.matrix_entries(len(self.data.table), len(self.subsets[0]))

        @lru_cache(maxsize=1 + KEPT_ENTRIES // max(1, entries))  # it may hold a whole matrix
        def fitted_for(k: int) -> MatrixOf:
            side = round(entries**0.5)
            with self._blamed("Distance", distance, self._seed):
                check_matrix_fits(side, side, "Use fewer rows, or `subsets`.")
                return distance.fit(self.data.table, k, self._seed)

        return fitted_for

    def tasks(
        self, distance: Distance, fitted: Callable[[int], MatrixOf], subset: int
    ) -> Callable[[int], Task]:
        """Return what gives the task with any k. The methods share its matrix."""
        rows, depends_on_k = self.subsets[subset], distance.depends_on_k
        matrix_for = lru_cache(maxsize=1)(lambda k: fitted(k)(rows.positions))
        return lambda k: Task(rows, k, matrix_for(k if depends_on_k else 0), depends_on_k)

    def fit(
        self, distance: Distance, method: Method, subset: int, task_with: Callable[[int], Task]
    ) -> Fit | None:
        rows, seed = self.subsets[subset], self._method_seed(subset, method.family)

        def fit_with(k: int) -> Fit | None:
            try:
                return method.fit(task_with(k), seed) if k <= len(rows) else None
            except TooFewRowsError:
                return None

        with self._blamed("Method", method, seed, distance if method.needs_distance else None):
            return method.k_rule.choose(fit_with, rows)

    def _record(
        self, distance: Distance, method: Method, subset: int, task_with: Callable[[int], Task]
    ) -> tuple[Record, list[float | None]]:
        batch, seed = self.batch, self._method_seed(subset, method.family)
        fit = self.fit(distance, method, subset, task_with)
        record = Record(
            experiment=batch.experiment,
            data=batch.source.name,
            replication=self.number,
            subset=subset,
            seed=seed,
            distance=distance.name,
            method=method.name,
            n=len(self.subsets[subset]),
            k=self.data.k or None,
            outcome="fail" if fit is None else "repaired" if fit.repaired else "ok",
            iterations=fit.iterations if fit else None,
            total_distance=fit.total_distance if fit else None,
            seconds=fit.seconds if fit else None,
            clusters=fit.clusters if fit else None,
            data_checksum=self.checksum,
            labels_checksum=labels_checksum(fit.labels) if fit else None,
        )
        scores: list[float | None] = []
        for score in batch.scores:
            with self._blamed("Score", score, seed):
                scores.append(score.of(fit) if fit else None)
        return record, scores

    @contextmanager
    def _blamed(
        self, kind: str, part: Part, seed: int, distance: Distance | None = None
    ) -> Iterator[None]:
        """Name the part, the table and the seed at which something went wrong."""
        try:
            yield
        except _BlamedError:
            raise
        except InputError as error:
            source = self.batch.source
            on = "in" if part is source else f"on {quoted(source.name, LONGEST_NAME)},"
            under = f", distance {quoted(distance.name)}" if distance else ""
            raise _BlamedError(
                f"{kind} {quoted(part.name, LONGEST_NAME)} failed {on} replication {self.number}"
                f"{under}, seed {seed}. {error}"
            ) from error.__cause__


class _BlamedError(InputError):
    """Its message already says where it arose."""


def _described(data: Labelled) -> str:
    table = data.table
    columns = [f"{column.name} ({column.kind})" for column in table.columns]
    columns += [f"{name} (left out: {reason})" for name, reason in table.left_out.items()]
    return f"{len(table)} rows, k={data.k or 'unknown'}, and the columns {', '.join(columns)}"
