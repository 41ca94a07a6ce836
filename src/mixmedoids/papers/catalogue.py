"""Find the papers. Each folder here is one, and holds:

- `findings.py`, whose `findings(evidence)` returns its tables, verdicts and claims;
- `figures.py`, whose `pictures(evidence)` yields its figures;
- `published/`, with the numbers that it prints; readings need `real_data.csv` and `quoted.csv`
  there, and its `PAPER` in `__init__.py`;
- the `experiments` that it is judged on: in `stated.yaml` if config/config.yaml has a copy for
  users to edit, or else in `experiments.yaml`, which is added to that config. `optional`
  there lists, by experiment, the methods that no verdict needs.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from mixmedoids.bundle import PAPERS_CONFIG
from mixmedoids.errors import check_choice
from mixmedoids.study.experiments import Experiment, Study
from mixmedoids.study.spec.assembly import study_of
from mixmedoids.study.spec.config import Config

if TYPE_CHECKING:
    from mixmedoids.papers.evidence import Evidence
    from mixmedoids.papers.findings import Findings
    from mixmedoids.report.plots import Picture
    from mixmedoids.study.reporting.results import Results

FOLDER = Path(__file__).parent
PAPERS = [module.name for module in iter_modules([str(FOLDER)]) if module.ispkg]
REPLICATION_TEMPLATE = "papers/templates/replication.html"


def papers_config() -> Config:
    config = Config.of_file(PAPERS_CONFIG)
    for path in sorted(FOLDER.glob("*/experiments.yaml")):
        added = Config.of_file(path).values["experiments"]
        experiments = config.values.get("experiments", {}) | added
        config = replace(config, values=config.values | {"experiments": experiments})
    return config


def check_readings(study: Study, config: Config) -> None:
    for experiment in study.experiments:
        if reading := experiment.reading:
            from mixmedoids.papers.readings import check_names

            with config.at("experiments", experiment.name, "reading"):
                check_choice("paper", reading.paper, PAPERS)
                check_names(import_module(f"{__package__}.{reading.paper}").PAPER, experiment)


def stated_experiments(paper: str) -> Iterator[tuple[Experiment, list[str]]]:
    """Yield each with the names of its optional methods."""
    path = FOLDER / paper / "stated.yaml"
    config = Config.of_file(path if path.exists() else path.with_name("experiments.yaml"))
    study = study_of(replace(config, values={"experiments": config.values["experiments"]}))
    for experiment in study.experiments:
        yield experiment, config.values.get("optional", {}).get(experiment.name, [])


def evidence_for(paper: str, run: Mapping[str, "Results"], seed: int) -> "Evidence":
    from mixmedoids.papers.evidence import Evidence
    from mixmedoids.papers.stated import Match

    matches = {
        stated.name: Match(run.get(stated.name), stated, optional)
        for stated, optional in stated_experiments(paper)
    }
    readings = [
        results
        for results in run.values()
        if results.experiment.reading and results.experiment.reading.paper == paper
    ]
    return Evidence(seed, run, matches, readings)


def paper_findings(
    run: Mapping[str, "Results"], seed: int
) -> Iterator[tuple["Findings", "Evidence"]]:
    for paper in PAPERS:
        evidence = evidence_for(paper, run, seed)
        yield import_module(f"{__package__}.{paper}.findings").findings(evidence), evidence


def paper_pictures(run: Mapping[str, "Results"], seed: int) -> Iterator["Picture"]:
    for paper in PAPERS:
        figures = import_module(f"{__package__}.{paper}.figures")
        yield from figures.pictures(evidence_for(paper, run, seed))
