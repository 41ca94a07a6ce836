"""Self-contained pages: no script, and nothing that is fetched."""

import json
import platform
from base64 import b64encode
from importlib.metadata import version
from io import StringIO
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from mixmedoids import __version__
from mixmedoids.bundle import PACKAGE

LIBRARIES = ("snakemake", "numpy", "pandas", "scipy", "numba", "matplotlib")


def render(template: str, **values: Any) -> str:
    pages = Environment(
        loader=FileSystemLoader(PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["base64"] = lambda content: b64encode(content).decode()
    return pages.get_template(template).render(version=__version__, **values)


def write_study_page(spec: dict[str, Any], tables: str, figures: str, path: Path) -> None:
    from ruamel.yaml import YAML

    from mixmedoids.report.papers.sections import SECTIONS, SUMMARY
    from mixmedoids.study.results import CONTENTS

    sheets, pictures = (
        json.loads(Path(folder, CONTENTS).read_text()) for folder in (tables, figures)
    )
    for picture in pictures:
        picture["png"] = Path(figures, f"{picture['name']}.png").read_bytes()
    summary = {sheet["name"]: sheet for sheet in sheets if sheet["section"] == SUMMARY}
    present = dict.fromkeys(item["section"] for item in sheets + pictures)
    order = [
        name for name in dict.fromkeys([*SECTIONS, *present]) if name in present and name != SUMMARY
    ]
    config, writer = json.loads(spec["config"]), YAML()
    writer.default_flow_style = None
    writer.dump(config, text := StringIO())
    page = render(
        "report/templates/study.html",
        title=config.get("title", "A k-medoids study"),
        summary=summary,
        sections={
            name: [
                [item for item in items if item["section"] == name] for items in (sheets, pictures)
            ]
            for name in order
        },
        config=text.getvalue(),
        versions={"Python": platform.python_version()}
        | {name: version(name) for name in LIBRARIES},
        digests={"code of the fits": spec["code"], "this run": spec["parts"]},
    )
    path.write_text(page, "utf-8")
