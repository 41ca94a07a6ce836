"""What a job with a plug-in read and imported, and whether all of that is still the same.

This is known only once the job has run, so it cannot be in the batch's name. Instead the name ends
in a version number, and `state/reads/` has a record for each version.
"""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from importlib.machinery import PathFinder
from itertools import count
from pathlib import Path
from typing import NamedTuple

from mixmedoids.errors import InputError
from mixmedoids.output import atomic_write
from mixmedoids.ownership import checksum
from mixmedoids.study.paths import from_here
from mixmedoids.study.serial import digest

ABSENT = ""
LARGE_BYTES = 100_000_000  # a larger file is known by its size and date
UNSTEADY = "changed while the job ran"


class Reads(NamedTuple):
    contents: dict[str, str]  # by path: a file's checksum, or that of a folder's names
    origins: dict[str, str]  # by top-level module: the file that importing it finds
    guessed: dict[str, str]  # like `contents`, for files that the job may have read or rewritten
    rewritten: list[str]  # those of them that it read, and then wrote
    sources: dict[str, str]  # by path: the text of the user's modules


def content_of(name: str) -> str:
    path = Path(name)
    try:
        if path.is_dir():
            return digest(
                sorted({item.name for item in path.iterdir()} - {"__pycache__", ".snakemake"})
            )
        if not path.is_file():
            return ABSENT
        if (status := path.stat()).st_size > LARGE_BYTES:
            return digest([status.st_size, status.st_mtime_ns])
        return checksum(path)[:16]
    except OSError:
        return ABSENT


def origin_of(module: str, search_path: Sequence[str]) -> str:
    spec = PathFinder.find_spec(module, list(search_path))
    return from_here(spec.origin) if spec and spec.origin else ABSENT


def record_of(batch: str | Path) -> Path:
    """It outlives the batch, so that no version's number is used twice."""
    return Path(batch).parent.parent / "state" / "reads" / f"{Path(batch).stem}.json"


def save_reads(reads: Reads, batch: str) -> None:
    with atomic_write(record_of(batch)) as partial:
        partial.write_text(json.dumps(reads._asdict()))


def _load(record: Path) -> Reads:
    return Reads(**json.loads(record.read_text()))


def reads_of(batches: Iterable[str]) -> dict[str, Reads]:
    """Return the records of those batches that have a plug-in."""
    return {batch: _load(record_of(batch)) for batch in batches if record_of(batch).is_file()}


class Versions:
    """Chooses the version of each batch, looking at each file once."""

    def __init__(self, output: str, folders: Sequence[str], is_main: bool) -> None:
        """A job on a cluster builds the study again, and must follow the main process."""
        self._plan = Path(output, "state", "versions.json")
        self._search_path, self._is_main = [*folders, *sys.path], is_main
        self._now = Reads({}, {}, {}, [], {})
        self._chosen: dict[str, int] = {}
        if not is_main and self._plan.is_file():
            self._chosen = json.loads(self._plan.read_text())

    def name(self, folder: Path, stem: str) -> str:
        """Return the first version whose reads are unchanged, or else a new one."""
        if self._is_main:
            versions = (v for v in count() if self._is_usable(folder / f"{stem}.{v}.csv"))
            self._chosen[stem] = next(versions)
        return f"{stem}.{self._chosen.get(stem, 0)}"

    def save(self) -> None:
        if self._chosen:
            with atomic_write(self._plan) as partial:
                partial.write_text(json.dumps(self._chosen))

    def _is_usable(self, batch: Path) -> bool:
        if not (record := record_of(batch)).is_file():
            return not batch.exists()
        then, now = _load(record), self._now
        contents = then.guessed | then.contents
        for name in contents.keys() - now.contents.keys():
            now.contents[name] = content_of(name)
        for module in then.origins.keys() - now.origins.keys():
            now.origins[module] = origin_of(module, self._search_path)
        return (
            contents.items() <= now.contents.items() and then.origins.items() <= now.origins.items()
        )


def accept_rewritten(records: Mapping[str, Reads]) -> None:
    """Jobs that each rewrite a file must not outdate one another: note how the run left it."""
    now = {name: content_of(name) for reads in records.values() for name in reads.rewritten}
    for batch, reads in records.items():
        if changes := {name: now[name] for name in now.keys() & reads.guessed.keys()}:
            save_reads(reads._replace(guessed=reads.guessed | changes), batch)


def check_same_reads(records: Iterable[Reads]) -> None:
    """Refuse to join batches that saw different contents in one file."""
    seen: dict[str, str] = {}
    for reads in records:
        for name, content in reads.contents.items():
            is_known = content not in (ABSENT, UNSTEADY)
            if is_known and seen.setdefault(name, content) != content and Path(name).is_file():
                raise InputError(f"{name} was edited during the run. Run again.")
