"""The files beside a config that a plug-in may have read without Python noticing."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil

from mixmedoids.study.jobs.results import LOCK
from mixmedoids.study.paths import from_here

MOST_NEARBY = 5000
WORKER_SECONDS = 0.02  # libraries ask the system quick questions through small programs
COMPILED_FORMATS = (
    ".parquet", ".pq", ".feather", ".arrow", ".h5", ".hdf5", ".nc", ".duckdb", ".onnx",
)  # fmt: skip
NO_DATA_FORMATS = (".yaml", ".yml", ".log", ".out", ".err")  # configs have their own digest
OUR_FOLDERS = ("batches", "timed", "state", "logs", "tables", "figures", "outdated")


class Surroundings:
    """Make it before the job's work begins."""

    def __init__(self, folders: Sequence[str], output: Path) -> None:
        self._folders, self._output = folders, Path(from_here(output))
        self._children_seconds = _children_seconds()

    def is_ours(self, folder: Path) -> bool:
        """The run itself changes these folders."""
        if not {".snakemake", "__pycache__"}.isdisjoint(folder.parts):
            return True
        if self._output == Path():
            return bool(folder.parts) and folder.parts[0] in OUR_FOLDERS
        return folder.is_relative_to(self._output)

    def unheard_reads(self) -> Iterator[str]:
        """Yield the files that compiled code reads or, if other processes did some work, all."""
        had_workers = bool(psutil.Process().children())
        had_workers |= _children_seconds() > self._children_seconds + WORKER_SECONDS
        logs = _files_being_written() if had_workers else set()
        for path in islice(self._files(), MOST_NEARBY):
            suffix = path.suffix.lower()
            is_for_workers = had_workers and suffix not in NO_DATA_FORMATS
            if (suffix in COMPILED_FORMATS or is_for_workers) and path.resolve() not in logs:
                yield from_here(path)

    def _files(self) -> Iterator[Path]:
        waiting = [Path(folder) for folder in self._folders]
        for folder in waiting:
            with suppress(OSError):
                for path in sorted(folder.glob("[!.]*")):
                    if path.is_file():
                        yield path
                    elif len(waiting) < MOST_NEARBY and self._may_hold_inputs(path):
                        waiting.append(path)

    def _may_hold_inputs(self, folder: Path) -> bool:
        """Other studies' results and virtual environments do not."""
        is_other = any((folder / name).exists() for name in (LOCK, "pyvenv.cfg"))
        return not (is_other or self.is_ours(Path(from_here(folder))))


def _files_being_written() -> set[Path]:
    """Such as the file that the run's own output is sent to."""
    files = (
        item
        for process in psutil.process_iter(["open_files"])
        for item in process.info["open_files"] or ()
    )
    return {
        Path(item.path)
        for item in files
        if item.fd in (1, 2) or getattr(item, "mode", "r") in ("w", "a")
    }


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system
