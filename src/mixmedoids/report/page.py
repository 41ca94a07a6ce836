"""Self-contained pages: no script, and nothing that is fetched."""

from base64 import b64encode
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from mixmedoids import __version__
from mixmedoids.bundle import PACKAGE


def render(template: str, **values: Any) -> str:
    """`template` is a path within the package."""
    pages = Environment(
        loader=FileSystemLoader(PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["base64"] = lambda content: b64encode(content).decode()
    return pages.get_template(template).render(version=__version__, **values)
