"""Output folders. Only files that we wrote, and that are unchanged, are ever replaced.

A record in each folder lists their checksums, as `sha256sum` writes them.
"""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from mixmedoids.errors import InputError
from mixmedoids.output import atomic_write


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    record_name: str  # commands that must not replace each other's files have different ones
    remedy: str  # for a file that is in the way

    @property
    def record(self) -> Path:
        return self.path / self.record_name

    def _lines(self) -> list[str]:
        return (
            self.record.read_text("utf-8", "replace").splitlines() if self.record.is_file() else []
        )

    def recorded(self) -> list[str]:
        """Return the names of the files that we wrote here, whatever became of them."""
        names = (line.partition("  ")[2] for line in self._lines())
        return list(dict.fromkeys(name for name in names if name and Path(name).name == name))

    def ours(self, names: Iterable[str]) -> list[str]:
        """Return those of the files that are as we wrote them."""
        lines, paths = set(self._lines()), (self.path / name for name in names)
        return [path.name for path in paths if path.is_file() and _line(path) in lines]

    def check(self, names: Iterable[str], overwrite: bool = False) -> None:
        """Refuse if writing these files would lose anything."""
        nearest = next(filter(Path.exists, (self.path, *self.path.resolve().parents)))
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file, but the output needs a folder. Choose another.")
        present = [name for name in names if (self.path / name).exists()]
        ours = set(present if overwrite else self.ours(present))
        if folders := [name for name in present if (self.path / name).is_dir()]:
            raise InputError(
                f"{self.path / folders[0]} is a folder, where a file is to be written. Move it."
            )
        if first := next((name for name in present if name not in ours), None):
            others = sorted(set(present) - ours - {first})
            if len(others) > 5:
                others = [*others[:5], "..."]
            also = f" So would {', '.join(others)}." if others else ""
            raise InputError(
                f"{self.path / first} was edited or not written by mixmedoids, and would be "
                f"replaced.{also} {self.remedy}"
            )

    @contextmanager
    def replacing(self, earlier: Iterable[str] = (), overwrite: bool = False) -> Iterator[Path]:
        """Yield a folder to fill. On success its files move here, and our `earlier` ones go."""
        existed = self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        partial = Path(mkdtemp(".partial", ".", self.path))
        try:
            yield partial
            new = {path.name: _line(path) for path in sorted(partial.iterdir())}
            self.check(new, overwrite)  # a file may have been edited in the meantime
            obsolete, before = set(earlier) - set(new), self._lines()
            self._write([*before, *new.values()])  # if we are stopped now, both kinds are ours
            for name in self.ours(obsolete):
                (self.path / name).unlink()
            for name in new:
                (partial / name).replace(self.path / name)
            gone = {*new, *obsolete}
            kept = [line for line in before if line.partition("  ")[2] not in gone]
            self._write([*kept, *new.values()])
        finally:
            shutil.rmtree(partial)
            if not existed and not any(self.path.iterdir()):
                self.path.rmdir()

    def remove(self, names: Iterable[str]) -> None:
        """Delete those of the files that are unedited, and the folder if that empties it."""
        for name in self.ours(names):
            (self.path / name).unlink()
        if not any((self.path / name).exists() for name in self.recorded()):
            self.record.unlink(missing_ok=True)
            with suppress(OSError):
                self.path.rmdir()

    def _write(self, lines: list[str]) -> None:
        with atomic_write(self.record) as partial:
            partial.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _line(path: Path) -> str:
    return f"{checksum(path)}  {path.name}"
