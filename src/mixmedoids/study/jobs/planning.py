"""Split a study into jobs.

Each output's name holds the digest of all that decides it. A changed input thus asks for a file
that does not exist yet, whatever became of Snakemake's own records. What a plug-in reads is
known only afterwards; `reads.py` sees to that.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product, starmap
from pathlib import Path
from typing import TypeVar

from mixmedoids.errors import InputError
from mixmedoids.study.digests import code_digest, package_digest
from mixmedoids.study.distances import NO_DISTANCE
from mixmedoids.study.experiments import Experiment, Pipeline, StageSpec, Study
from mixmedoids.study.jobs.fitting import modules_of, plugins_in
from mixmedoids.study.jobs.reads import Versions
from mixmedoids.study.methods import PLUGIN_SLOWDOWN
from mixmedoids.study.parts import Distance, Method, Part, Source
from mixmedoids.study.paths import downloads_in
from mixmedoids.study.runner import Batch
from mixmedoids.study.serial import decisive_json, digest, to_json
from mixmedoids.study.spec.config import Config

P = TypeVar("P", bound=Part)
FIRST_BATCH = 50
LARGEST_BATCH_SECONDS = 300
MOST_FITS = 50_000_000
MOST_JOBS = 100_000
BASE_MEMORY_MB = 800
STUDY_TEMPLATE = "study/reporting/templates/study.html"
COLLECTING = frozenset(["mixmedoids.study.jobs.collecting"])


@dataclass(frozen=True)
class Job:
    batch: Batch
    downloads: list[str]
    folder: str
    mem_mb: int
    seconds: float

    @property
    def spec(self) -> str:
        return decisive_json(self.batch)

    @property
    def runtime(self) -> int:
        """Minutes to ask a scheduler for, with room for compiling and for slower nodes."""
        return 10 + math.ceil(5 * self.seconds / 60)


def output_of(config: Config) -> str:
    folder = Path(config.entry.output).expanduser()
    output = (folder if folder.name else folder.resolve()).as_posix()
    if re.search(r"[{}]", output):
        with config.at("output"):
            raise InputError("Snakemake cannot use braces in a path. Rename the folder.")
    return output


class Plan:
    def __init__(
        self, study: Study, config: Config, is_main: bool = True, template: str = STUDY_TEMPLATE
    ) -> None:
        self.study, self.config, self.output = study, config, output_of(config)
        self.template = template
        self.fit_count = sum(experiment.fit_count for experiment in study.experiments)
        if self.fit_count > MOST_FITS:
            with config.at("replications"):
                raise InputError(
                    f"The study has {self.fit_count:,} fits; the limit is {MOST_FITS:,}. Split it."
                )
        self.versions = Versions(self.output, config.folders, is_main)
        self.fetches: dict[str, str] = {}
        self.jobs: dict[str, Job] = {}
        for experiment in study.experiments:
            for source in experiment.sources:
                with config.at(*source.place):
                    self._add_jobs(experiment, source)

    @cached_property
    def specs(self) -> dict[str, str]:
        """The specs of the stages that follow the fits."""
        fits = StageSpec(self.study, self.output, digest([*self.jobs, code_digest(COLLECTING)]))
        report = replace(fits, inputs=digest([fits.inputs, package_digest()]))
        page = replace(
            report,
            title=self.config.entry.title,
            config=to_json(self.config.values),
            template=self.template,
        )
        specs = {"fits": fits, "tables": report, "figures": report, "page": page}
        return {stage: to_json(spec) for stage, spec in specs.items()}

    @cached_property
    def stamps(self) -> dict[str, str]:
        """For each stage, the path whose existence shows that its outputs are current."""
        return {
            stage: f"{self.output}/state/{stage}-{digest(spec)}"
            for stage, spec in self.specs.items()
        }

    def _add_jobs(self, experiment: Experiment, source: Source) -> None:
        stem = f"{_slug(experiment.name)}.{_slug(source.name)}"
        folder = f"{self.output}/{'timed' if experiment.timed else 'batches'}"
        scores = sorted(experiment.scores, key=lambda score: score.name)
        for distances, methods in _crosses(experiment, source):
            batch = Batch(
                experiment.name,
                self.study.seed,
                source,
                distances,
                methods,
                scores,
                experiment.subsets,
                experiment.timed,
            )
            key, seconds = digest([batch, code_digest(modules_of(batch))]), _seconds(batch)
            pipelines = starmap(Pipeline, product(distances, methods))
            mem_mb = BASE_MEMORY_MB + experiment.matrix_bytes(source.rows, pipelines) // 10**6
            has_plugins = bool(plugins_in(batch))
            for first, end in _spans(experiment, seconds):
                name = f"{stem}.{first}-{end - 1}.{key}"
                if has_plugins:
                    name = self.versions.name(Path(folder), name)
                span = replace(batch, first=first, end=end)
                self.jobs[name] = Job(
                    span, self._fetched(source), folder, mem_mb, seconds * (end - first)
                )
                if len(self.jobs) > MOST_JOBS:
                    raise InputError(f"The study has over {MOST_JOBS:,} jobs. Raise `batch_size`.")

    def _fetched(self, source: Source) -> list[str]:
        if source.download is None:
            return []
        stem = source.download.file_stem
        self.fetches[stem] = to_json(source.download)
        return [f"{downloads_in(self.output)}/{stem}.{suffix}" for suffix in ("csv", "json")]


def _crosses(experiment: Experiment, source: Source) -> list[tuple[list[Distance], list[Method]]]:
    crossed = [method for method in experiment.methods if method.needs_distance]
    alone = [method for method in experiment.methods if not method.needs_distance]
    no_distance: list[Distance] = [NO_DISTANCE]
    return [
        *product(_groups(experiment.distances_of(source)), _groups(crossed)),
        *product([no_distance], _groups(alone)),
    ]


def _groups(parts: Sequence[P]) -> list[list[P]]:
    """Ours share a job and its matrices; each plug-in has its own, so an edit reruns no more."""
    groups = defaultdict(list)
    for part in sorted(parts, key=lambda part: part.name):
        groups[part.family if plugins_in(part) else ""].append(part)
    return list(groups.values())


def _spans(experiment: Experiment, seconds: float) -> Iterator[tuple[int, int]]:
    """Batches double in size: a long study needs few jobs, and growth keeps the full batches."""
    largest = max(1, int(LARGEST_BATCH_SECONDS / seconds))
    first = 0
    while first < experiment.replications:
        size = experiment.batch_size or min(max(FIRST_BATCH, first), largest)
        yield first, min(first + size, experiment.replications)
        first += size


def _seconds(batch: Batch) -> float:
    """A rough guess at one replication's time."""
    rows = batch.subsets.size(batch.source.rows)
    fits = sum(method.k_rule.tries * method.seconds(rows) for method in batch.methods)
    seconds = 2e-3 + batch.subsets.count * len(batch.distances) * fits
    return seconds * PLUGIN_SLOWDOWN if plugins_in(batch.distances) else seconds


def _slug(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", name)[:40]
