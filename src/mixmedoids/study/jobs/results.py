"""A study's output folder: its lock, and the files that each stage shows there.

A stage's stamp in `state/` is named after all that decides it, and so shows that it is current.
Snakemake deletes a job's outputs before it starts, so it owns the stamps and no file of the user's.
"""

import json
import logging
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from mixmedoids.errors import InputError
from mixmedoids.ownership import OutputFolder

CONTENTS = "contents.json"  # lists the tables or figures of a folder
PROVENANCE = "provenance.json"
RECORD, LOCK = ".mixmedoids-study.sha256", ".mixmedoids.lock"
LOCK_SECONDS = 0.2  # a process that only looks at the lock holds it for a moment
log = logging.getLogger(__name__)


class Stage(NamedTuple):
    files: tuple[str, ...]  # at the top of the output folder
    has_folder: bool  # named after the stage; its stamp is then a copy of that folder
    feeds: tuple[str, ...]


STAGES = {
    "fits": Stage(("fits.csv", "fits.parquet", PROVENANCE), False, ("tables", "figures", "page")),
    "tables": Stage(("verdicts.csv",), True, ("page",)),
    "figures": Stage((), True, ()),  # it runs beside `tables`, which sees to the page
    "page": Stage(("report.html",), False, ()),
}


class Draft(NamedTuple):
    """Where a job writes: the files for the top of the output folder, and those of its own."""

    top: Path
    folder: Path


@cache
def _lock_of(output: Path) -> BaseFileLock:
    return FileLock(output / LOCK, timeout=LOCK_SECONDS, thread_local=False)


def try_lock(output: Path) -> bool:
    """The lock ends with the process, so a killed run leaves none behind."""
    try:
        _lock_of(output.resolve()).acquire()
    except Timeout:
        return False
    except OSError as error:
        raise InputError(f"{output}: {error.strerror}. Set another `output`.") from None
    return True


@contextmanager
def briefly_locked(output: Path) -> Iterator[bool]:
    """Yield whether the lock was free. If it was, it is held until the block ends."""
    is_acquired = try_lock(output)
    try:
        yield is_acquired
    finally:
        if is_acquired:
            _lock_of(output.resolve()).release()


def _folder(path: Path) -> OutputFolder:
    return OutputFolder(path, RECORD, "Move or delete it, or set another `output`.")


def _places(output: Path, stage: str) -> list[tuple[OutputFolder, list[str]]]:
    """Return the folders that a stage writes to, each with the files that it would replace."""
    places = [(_folder(output), list(STAGES[stage].files))] if STAGES[stage].files else []
    if STAGES[stage].has_folder:
        own = _folder(output / stage)
        places.append((own, [CONTENTS, *own.recorded()]))
    return places


def check_output(output: str, stamps: Mapping[str, str]) -> None:
    """Refuse at once what a stage that is due would refuse after all the fits."""
    if _is_unrecorded(Path(output), stamps):
        return
    for stage, stamp in stamps.items():
        files = [stamp, *(f"{output}/{name}" for name in STAGES[stage].files)]
        if not all(Path(path).exists() for path in files):
            for folder, names in _places(Path(output), stage):
                folder.check(names)


@contextmanager
def publishing(stamp_path: str) -> Iterator[Draft]:
    """On success, the draft replaces the stage's files, and the stamp appears."""
    stamp = Path(stamp_path)
    stage, output = stamp.name.partition("-")[0], stamp.parent.parent
    if stage in ("tables", "figures"):  # they are made from it
        _folder(output).check(["fits.parquet"])
    with TemporaryDirectory(prefix=".", dir=stamp.parent) as scratch:
        draft = Draft(Path(scratch, "top"), Path(scratch, stage))
        for path in draft:
            path.mkdir()
        yield draft
        places = _places(output, stage)
        sources = [draft.top if folder.path == output else draft.folder for folder, _ in places]
        for (folder, _), source in zip(places, sources, strict=True):
            folder.check(path.name for path in source.iterdir())
        written = [path.name for source in sources for path in sorted(source.iterdir())]
        _remove_stamps(output, stage)
        for later in STAGES[stage].feeds:  # an old report must never stand over new fits
            set_aside(output, later)
        for (folder, earlier), source in zip(places, sources, strict=True):
            _copy(source.iterdir(), folder, earlier)
        if STAGES[stage].has_folder:
            draft.folder.rename(stamp)
        else:
            stamp.touch()
        log.info("Wrote %s to %s.", ", ".join(written), output)


def _copy(paths: Iterable[Path], target: OutputFolder, earlier: Iterable[str] = ()) -> None:
    with target.replacing(earlier) as partial:
        for path in paths:
            shutil.copyfile(path, partial / path.name)


def missing_copies(output: Path, stamps: Mapping[str, str]) -> dict[str, list[Path]]:
    """Return, by stage, the current tables and figures that were deleted or moved."""
    missing = {
        stage: [
            path for path in Path(stamp).glob("[!.]*") if not (output / stage / path.name).exists()
        ]
        for stage, stamp in stamps.items()
    }
    return {stage: paths for stage, paths in missing.items() if paths}


def restore_missing(output: Path, stamps: Mapping[str, str]) -> None:
    for stage, paths in missing_copies(output, stamps).items():
        _copy(paths, _folder(output / stage))
        log.info("Brought back %s in %s.", ", ".join(path.name for path in paths), stage)


def _remove_stamps(output: Path, stage: str) -> None:
    for stamp in output.glob(f"state/{stage}-*"):
        if stamp.is_dir():
            shutil.rmtree(stamp)
        else:
            stamp.unlink()


def set_aside(output: Path, stage: str) -> None:
    """Move a stage's unedited files to `outdated/`."""
    _remove_stamps(output, stage)
    for folder, names in _places(output, stage):
        if not (ours := folder.ours(dict.fromkeys(names))):
            continue
        for root in _numbered(output / "outdated"):
            target = _folder(root / folder.path.relative_to(output))
            earlier = names if folder.path == output else target.recorded()
            with suppress(InputError):  # files there were edited
                _copy((folder.path / name for name in ours), target, earlier)
                break
        folder.remove(ours)


def clear_outdated(output: Path) -> None:
    for root in output.glob("outdated*"):
        for folder in (_folder(root / "tables"), _folder(root / "figures"), _folder(root)):
            folder.remove(folder.recorded())


def _numbered(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_name(f"{path.name}-{number}") for number in count(2))


def _is_unrecorded(output: Path, stamps: Mapping[str, str]) -> bool:
    """Releases before 0.3 wrote no checksums."""
    is_old = any(output.glob("state/fits-*")) and not Path(stamps["fits"]).exists()
    return is_old and not (output / RECORD).exists()


def keep_unrecorded_results(output: Path, stamps: Mapping[str, str]) -> Path | None:
    """Move results that may have been edited to a new folder, and return it."""
    if not _is_unrecorded(output, stamps):
        return None
    target = next(path for path in _numbered(output / "earlier") if not path.exists())
    names = [name for stage in STAGES.values() for name in stage.files if name != PROVENANCE]
    paths = [output / name for name in names]
    for contents in (output / "tables" / CONTENTS, output / "figures" / CONTENTS):
        suffixes = ("csv", "md", "tex") if contents.parent.name == "tables" else ("png", "pdf")
        for item in json.loads(contents.read_text()) if contents.is_file() else []:
            paths += [contents.with_name(f"{item['name']}.{suffix}") for suffix in suffixes]
        paths.append(contents)
    for path in filter(Path.is_file, paths):
        (moved := target / path.relative_to(output)).parent.mkdir(parents=True, exist_ok=True)
        path.rename(moved)
    for stage in STAGES:
        _remove_stamps(output, stage)
    return target
