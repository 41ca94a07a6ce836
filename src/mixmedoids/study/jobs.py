"""Split a study into jobs.

Each output's name holds the digest of all that decides it. A changed input thus asks for a file
that does not exist yet, whatever became of Snakemake's own records. What a plug-in reads is
known only afterwards; `reads.py` sees to that.
"""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

from mixmedoids.errors import InputError
from mixmedoids.study.config import Config
from mixmedoids.study.digests import code_digest, digest, to_json
from mixmedoids.study.entries import Spec
from mixmedoids.study.grid import Data, Experiment, experiments_of
from mixmedoids.study.reads import Versions

FIRST_BATCH = 50
LARGEST_BATCH_SECONDS = 300
MOST_FITS = 50_000_000
MOST_JOBS = 100_000
BASE_MEMORY_MB = 800
PLUGIN_SLOWDOWN = 30
UNKNOWN_ROWS = 5000  # assumed for a data set that is not fetched yet


@dataclass(frozen=True)
class Job:
    spec: str
    data_file: list[str]
    folder: str  # of its batch
    mem_mb: int
    seconds: float

    @property
    def runtime(self) -> int:
        """Minutes to ask a scheduler for, with room for compiling and for slower nodes."""
        return 10 + math.ceil(5 * self.seconds / 60)


class Study:
    def __init__(self, config: Config, is_main: bool = True) -> None:
        self.config = config
        self.experiments = experiments_of(config)
        folder = Path(config.values.get("output", "results/run")).expanduser()
        self.output = (folder if folder.name else folder.resolve()).as_posix()
        with config.at("output"):
            if re.search(r"[{}]", self.output):
                raise InputError("Snakemake cannot use braces in a path. Rename the folder.")
        self.versions = Versions(self.output, config.folders, is_main)
        self.fetches: dict[str, str] = {}
        self.jobs: dict[str, Job] = {}
        for experiment in self.experiments.values():
            for data in experiment.data:
                with config.at(*data.place):
                    self._add_jobs(experiment, data)

    @cached_property
    def fit_count(self) -> int:
        return sum(
            item.replications * item.subsets["count"] * len(item.methods) * len(data.distances)
            for item in self.experiments.values()
            for data in item.data
        )

    @cached_property
    def specs(self) -> dict[str, str]:
        """The specs of the stages that follow the fits."""
        outline = [
            {
                "name": item.name,
                "data": [data.spec for data in item.data],
                "distances": list(
                    dict.fromkeys(d["name"] for data in item.data for d in data.distances)
                ),
                "methods": [method["name"] for method in item.methods],
                "scores": item.scores,
                "compare": item.compare,
                "timed": item.timed,
            }
            for item in self.experiments.values()
        ]
        collect = {
            "outline": outline,
            "jobs": digest(list(self.jobs)),
            "code": code_digest("collect"),
        }
        report = {"outline": outline, "fits": digest(collect), "code": code_digest("report")}
        report["seed"] = self.config.values.get("seed", 0)
        report["replicate"] = self.config.values.get("replicate", False)
        page = {"parts": digest(report), "config": json.dumps(self.config.values)}
        page["code"] = code_digest("fit")
        specs = {"fits": collect, "tables": report, "figures": report, "page": page}
        return {stage: to_json(spec) for stage, spec in specs.items()}

    @cached_property
    def stamps(self) -> dict[str, str]:
        """For each stage, the path whose existence shows that its outputs are current."""
        return {
            stage: f"{self.output}/state/{stage}-{digest(spec)}"
            for stage, spec in self.specs.items()
        }

    def _add_jobs(self, experiment: Experiment, data: Data) -> None:
        if self.fit_count > MOST_FITS:
            raise InputError(f"The study has {self.fit_count:,} fits; the limit is {MOST_FITS:,}.")
        data_file, rows = self._fetched(data.spec), _rows(data.spec)
        for distances, methods in product(_groups(data.distances), _groups(experiment.methods)):
            spec = {
                "experiment": experiment.name,
                "seed": self.config.values.get("seed", 0),
                "data": data.spec,
                "distances": distances,
                "methods": methods,
                "scores": sorted(experiment.scores),
                "subsets": experiment.subsets,
                "timed": experiment.timed,
                "data_file": [Path(path).name for path in data_file],
                "code": code_digest("fit"),
            }
            seconds = _seconds(rows, experiment, distances, methods)
            if any("plugin" in item for item in distances + methods):
                spec["folders"], seconds = self.config.folders, seconds * PLUGIN_SLOWDOWN
            mem_mb = BASE_MEMORY_MB + matrix_bytes(rows, experiment, distances) // 10**6
            stem, key = f"{_slug(experiment.name)}.{_slug(data.name)}", digest(spec)
            folder = f"{self.output}/{'timed' if experiment.timed else 'batches'}"
            for first, last in _batches(experiment, seconds):
                name = f"{stem}.{first}-{last - 1}.{key}"
                if "folders" in spec:
                    name = self.versions.name(Path(folder), name)
                self.jobs[name] = Job(
                    to_json(spec | {"replications": [first, last]}),
                    data_file,
                    folder,
                    mem_mb,
                    seconds * (last - first),
                )
                if len(self.jobs) > MOST_JOBS:
                    raise InputError(f"The study has over {MOST_JOBS:,} jobs. Raise `batch_size`.")

    def _fetched(self, data: Spec) -> list[str]:
        if "base" not in data and "uci" not in data:
            return []
        values = self.config.values
        spec: Spec = {key: data[key] for key in ("base", "content", "uci", "class") if key in data}
        if "uci" in data or values.get("source") == "uci":
            spec |= {"online": True, "api": values.get("uci_api")}
        spec["code"] = code_digest("fetch")
        name = f"{data.get('base') or data['uci']}.{digest(spec)}"
        self.fetches[name] = to_json(spec)
        return [f"{self.output}/data/{name}.{suffix}" for suffix in ("csv", "json")]


def _groups(specs: list[Spec]) -> list[list[Spec]]:
    """Ours share a job and its matrices; each plugin has its own, so an edit reruns no more."""
    ours = sorted((spec for spec in specs if "plugin" not in spec), key=lambda spec: spec["name"])
    return [ours] * bool(ours) + [[spec] for spec in specs if "plugin" in spec]


def _batches(experiment: Experiment, seconds: float) -> Iterator[tuple[int, int]]:
    """Batches double in size: a long study needs few jobs, and growth keeps the full batches."""
    largest = max(1, int(LARGEST_BATCH_SECONDS / seconds))
    first = 0
    while first < experiment.replications:
        size = experiment.batch_size or min(max(FIRST_BATCH, first), largest)
        yield first, min(first + size, experiment.replications)
        first += size


def _rows(data: Spec) -> int:
    if setting := data.get("simulated"):
        return setting["n"] + setting["outliers"]
    if "path" in data and Path(data["path"]).suffix.lower() in (".csv", ".tsv", ".txt"):
        content = Path(data["path"]).read_bytes()
        return max(content.count(b"\n"), content.count(b"\r"))
    return 1000 if "base" in data else UNKNOWN_ROWS


def _seconds(
    rows: int, experiment: Experiment, distances: list[Spec], methods: list[Spec]
) -> float:
    """A rough guess at one replication's time."""
    entries = (rows * experiment.subsets["fraction"]) ** 2
    passes = sum(2 + spec["method"]["restarts"] / 4 for spec in methods)
    return 2e-3 + experiment.subsets["count"] * len(distances) * passes * (4e-5 + 1e-9 * entries)


def matrix_bytes(rows: int, experiment: Experiment, distances: list[Spec]) -> int:
    whole = rows**2 if any("plugin" in spec for spec in distances) else 0
    return 8 * (whole + round(rows * experiment.subsets["fraction"]) ** 2)


def _slug(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", name)[:40]
