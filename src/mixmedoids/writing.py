"""The jobs that write the tables and figures of a study, and of the papers that it replicates."""

import json
from pathlib import Path
from typing import Any

from mixmedoids.output import write_csv
from mixmedoids.papers.verdicts import verdict_frame
from mixmedoids.study.experiments import StageSpec
from mixmedoids.study.jobs.results import CONTENTS
from mixmedoids.study.reporting.results import WINNERS, results_of


def write_tables(spec: StageSpec, fits_path: str, folder: Path, verdicts_path: Path) -> None:
    from mixmedoids.papers.replication import replicate
    from mixmedoids.study.reporting.tables import comparison_sheets

    experiments, study = results_of(spec, fits_path), spec.study
    sheets, verdicts = replicate(experiments, study.seed) if study.replicate else ([], [])
    compared = [results for results in experiments.values() if results.experiment.compare]
    openings = {results.section(WINNERS) for results in compared}
    comparisons = [sheet for results in compared for sheet in comparison_sheets(results)]
    sheets += sorted(comparisons, key=lambda sheet: sheet.section not in openings)
    for sheet in sheets:
        sheet.write(folder)
    _write_contents(folder, [sheet.for_page() for sheet in sheets])
    write_csv(verdict_frame(verdicts), verdicts_path)


def write_figures(spec: StageSpec, fits_path: str, folder: Path) -> None:
    from mixmedoids.papers.catalogue import paper_pictures
    from mixmedoids.study.reporting.figures import comparison_pictures

    experiments, study = results_of(spec, fits_path), spec.study
    pictures = list(paper_pictures(experiments, study.seed)) if study.replicate else []
    for results in experiments.values():
        if results.experiment.compare:
            pictures += comparison_pictures(results)
    for picture in pictures:
        for suffix, content in zip(("png", "pdf"), picture.render("png", "pdf"), strict=True):
            (folder / f"{picture.name}.{suffix}").write_bytes(content)
    _write_contents(folder, [picture.for_page() for picture in pictures])


def _write_contents(folder: Path, items: list[dict[str, Any]]) -> None:
    (folder / CONTENTS).write_text(json.dumps(items))
