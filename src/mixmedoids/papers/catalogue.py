"""Find the papers. Each folder here is one, and holds:

- `findings.py`, whose `findings(experiments, seed)` returns its tables, verdicts and claims;
- `figures.py`, whose `pictures(experiments, seed)` yields its figures;
- `published/`, with the numbers that it prints;
- `experiments.yaml`, if it needs `experiments` that config/config.yaml does not have.
"""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from mixmedoids.bundle import PAPERS_CONFIG

if TYPE_CHECKING:
    from mixmedoids.papers.findings import Findings
    from mixmedoids.report.plots import Picture
    from mixmedoids.study.reporting.results import Results
    from mixmedoids.study.spec.config import Config

FOLDER = Path(__file__).parent
PAPERS = [module.name for module in iter_modules([str(FOLDER)]) if module.ispkg]
REPLICATION_TEMPLATE = "papers/templates/replication.html"


def papers_config() -> "Config":
    from mixmedoids.study.spec.config import Config

    config = Config.of_file(PAPERS_CONFIG)
    for path in sorted(FOLDER.glob("*/experiments.yaml")):
        added = Config.of_file(path).values["experiments"]
        experiments = config.values.get("experiments", {}) | added
        config = replace(config, values=config.values | {"experiments": experiments})
    return config


def paper_findings(experiments: Mapping[str, "Results"], seed: int) -> list["Findings"]:
    modules = (import_module(f"{__package__}.{paper}.findings") for paper in PAPERS)
    return [module.findings(experiments, seed) for module in modules]


def paper_pictures(experiments: Mapping[str, "Results"], seed: int) -> list["Picture"]:
    modules = (import_module(f"{__package__}.{paper}.figures") for paper in PAPERS)
    return [picture for module in modules for picture in module.pictures(experiments, seed)]
