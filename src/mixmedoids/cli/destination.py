"""The output folder. Only our own, unedited files in it are ever replaced unasked."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mixmedoids.errors import InputError
from mixmedoids.output import whole

CHECKSUMS = ".mixmedoids.sha256"


def check_destination(
    folder: Path, names: Sequence[str], inputs: Sequence[Path], overwrite: bool
) -> None:
    if not (nearest := next(filter(Path.exists, (folder, *folder.resolve().parents)))).is_dir():
        raise InputError(f"{nearest} is a file, but --out needs a folder. Choose another.")
    record = folder / CHECKSUMS
    ours = record.read_text("utf-8", "replace").splitlines() if record.is_file() else []
    for path in filter(Path.exists, (folder / name for name in names)):
        if any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"Writing {path} would overwrite the input. Choose another --out.")
        if path.is_dir():
            raise InputError(f"{path} is a folder. Choose another --out.")
        if not overwrite and _checksum_line(path) not in ours:
            raise InputError(
                f"{path} exists, and was edited or not written by mixmedoids. Choose another "
                "--out, or pass --overwrite."
            )


@contextmanager
def destination(folder: Path) -> Iterator[Path]:
    with whole(folder) as partial:
        partial.mkdir()
        yield partial
        lines = [_checksum_line(path) + "\n" for path in sorted(partial.iterdir())]
        (partial / CHECKSUMS).write_text("".join(lines))


def _checksum_line(path: Path) -> str:
    with path.open("rb") as file:
        return f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.name}"
