"""The jobs that turn the long table of fits into tables and figures."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from mixmedoids.output import write_csv
from mixmedoids.report.factors import Results
from mixmedoids.study.results import CONTENTS


def _results(spec: dict[str, Any], fits_path: str) -> dict[str, Results]:
    fits = pd.read_parquet(fits_path)
    return {
        item["name"]: Results(item, fits[fits["experiment"] == item["name"]])
        for item in spec["outline"]
    }


def write_tables(spec: dict[str, Any], fits_path: str, folder: Path, verdicts_path: Path) -> None:
    from mixmedoids.report.comparisons import comparison_sheets
    from mixmedoids.report.papers.replication import replicate
    from mixmedoids.report.papers.verdicts import verdict_frame

    experiments = _results(spec, fits_path)
    sheets, verdicts = replicate(experiments, spec["seed"]) if spec["replicate"] else ([], [])
    for results in experiments.values():
        sheets += comparison_sheets(results) if results.outline["compare"] else []
    for sheet in sheets:
        sheet.write(folder)
    _write_contents(folder, [sheet.for_page() for sheet in sheets])
    write_csv(verdict_frame(verdicts), verdicts_path)


def write_figures(spec: dict[str, Any], fits_path: str, folder: Path) -> None:
    from mixmedoids.report.comparison_figures import comparison_pictures
    from mixmedoids.report.papers.figures import paper_pictures

    experiments = _results(spec, fits_path)
    pictures = list(paper_pictures(experiments, spec["seed"])) if spec["replicate"] else []
    for results in experiments.values():
        pictures += comparison_pictures(results) if results.outline["compare"] else []
    for picture in pictures:
        for suffix, content in zip(("png", "pdf"), picture.render("png", "pdf"), strict=True):
            (folder / f"{picture.name}.{suffix}").write_bytes(content)
    _write_contents(folder, [picture.for_page() for picture in pictures])


def _write_contents(folder: Path, items: list[dict[str, Any]]) -> None:
    (folder / CONTENTS).write_text(json.dumps(items))
