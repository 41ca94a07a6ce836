"""What the fits were made with: libraries, and the user's own code and files."""

import json
import platform
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from mixmedoids import __version__
from mixmedoids.study.digests import code_digest, code_of, imports_in, libraries_among
from mixmedoids.study.experiments import Study
from mixmedoids.study.jobs.fitting import modules_of, plugins_in
from mixmedoids.study.jobs.reads import Reads
from mixmedoids.study.plugins import is_users_file


@dataclass(frozen=True)
class Provenance:
    libraries: list[str]  # each with its version
    code_digest: str  # of our own code that made the fits
    sources: dict[str, str]  # by path: the text of the plug-ins and of the modules they import
    files: dict[str, str]  # by path: the checksum of other files that they read

    def as_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"


def provenance_of(study: Study, records: Iterable[Reads]) -> Provenance:
    sources: dict[str, str] = {}
    contents: dict[str, str] = {}
    for reads in records:
        sources |= reads.sources
        contents |= reads.contents
    modules = modules_of(study)
    imported = {name for source in sources.values() for name in imports_in(source)}
    imported |= {plugin.module for plugin in plugins_in(study)}
    own = {part for path in sources for part in Path(path).with_suffix("").parts}
    libraries = code_of(modules)[1] | libraries_among(["snakemake", *(imported - own)])
    return Provenance(
        libraries=[
            f"Python {platform.python_version()}",
            f"mixmedoids {__version__}",
            *sorted(libraries.values(), key=str.lower),
        ],
        code_digest=code_digest(modules),
        sources=dict(sorted(sources.items())),
        files={
            path: checksum
            for path, checksum in sorted(contents.items())
            if path not in sources and is_users_file(Path(path))
        },
    )
