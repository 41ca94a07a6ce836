"""The job that puts a study's tables and figures on one page."""

import json
from io import StringIO
from pathlib import Path

from ruamel.yaml import YAML

from mixmedoids.report.page import render
from mixmedoids.study.experiments import StageSpec
from mixmedoids.study.jobs.results import CONTENTS

SUMMARY = "Summary"  # a template that extends ours may lay out this section itself


def write_page(spec: StageSpec, provenance: Path, tables: Path, figures: Path, path: Path) -> None:
    sheets, pictures = (json.loads((folder / CONTENTS).read_text()) for folder in (tables, figures))
    for picture in pictures:
        picture["png"] = (figures / f"{picture['name']}.png").read_bytes()
    sections = {
        name: [[item for item in items if item["section"] == name] for items in (sheets, pictures)]
        for name in dict.fromkeys(item["section"] for item in sheets + pictures)
    }
    summary = {sheet["name"]: sheet for sheet in sections.pop(SUMMARY, [[]])[0]}
    writer = YAML()
    writer.default_flow_style = None
    writer.dump(json.loads(spec.config), config := StringIO())
    page = render(
        spec.template,
        title=spec.title,
        summary=summary,
        sections=sections,
        config=config.getvalue(),
        provenance=json.loads(provenance.read_text("utf-8")),
        run_digest=spec.inputs,
    )
    path.write_text(page, "utf-8")
