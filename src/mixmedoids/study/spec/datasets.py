"""Turn an entry of `datasets` into a source."""

from pathlib import Path

from mixmedoids.datasets.catalogue import CATALOGUE
from mixmedoids.datasets.preparation import Preparation
from mixmedoids.errors import InputError, suggestion
from mixmedoids.study.digests import code_digest, files_digest
from mixmedoids.study.parts import Download, Source
from mixmedoids.study.sources.files import OwnFile, ShippedSet, UciSet
from mixmedoids.study.spec.config import Config
from mixmedoids.study.spec.models import DatasetEntry
from mixmedoids.study.spec.names import check_name
from mixmedoids.table.reading import OPTIONS

SHIPPED_ROWS = 1000  # no shipped set has more
UNKNOWN_ROWS = 5000  # assumed where the rows cannot be counted at once
FETCHING = frozenset(["mixmedoids.study.fetching"])


def dataset_of(entry: DatasetEntry, config: Config, needs_k: bool) -> Source:
    if len(origins := list(entry.given("base", "file", "uci"))) > 1:
        raise InputError(f"`{origins[0]}` does not go with `{origins[1]}`. Remove one of them.")
    preparation = Preparation(
        class_column=entry.class_column,
        k=entry.k,
        needs_k=needs_k,
        types=entry.types.given(),
        complete_rows=entry.rows == "complete",
        only_classes=entry.only_classes or [],
        fill=entry.fill,
        missing_as_level=entry.missing == "level",
        scale_by=entry.scale.by if entry.scale else None,
        scale_factor=entry.scale.factor if entry.scale else 1,
        reading=entry.given(*OPTIONS),
    )
    if entry.uci:
        return _from_uci(entry, preparation, config.entry.uci_api)
    if entry.file:
        return _own_file(entry, _find(entry.file, config.folders), preparation)
    return _shipped(entry, preparation, config)


def _from_uci(entry: DatasetEntry, preparation: Preparation, api: str | None) -> Source:
    name = entry.name or f"uci_{entry.uci}"
    return UciSet(
        name=name,
        family=name,
        label=entry.label or name,
        rows=UNKNOWN_ROWS,
        download=Download(entry.uci, entry.class_column, api=api, code=code_digest(FETCHING)),
        preparation=preparation,
    )


def _find(file: str, folders: list[str]) -> Path:
    paths = [Path(folder) / Path(file).expanduser() for folder in folders]
    if (path := next(filter(Path.is_file, paths), None)) is None:
        nearby = [item.name for item in paths[0].parent.glob(f"*{paths[0].suffix}")]
        hint = suggestion(paths[0].name, nearby) if nearby else "Correct the path."
        raise InputError(f"There is no file {paths[0]}. {hint}")
    return path


def _own_file(entry: DatasetEntry, path: Path, preparation: Preparation) -> Source:
    name, rows = entry.name or path.stem, UNKNOWN_ROWS
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        content = path.read_bytes()
        rows = max(content.count(b"\n"), content.count(b"\r"))
    return OwnFile(
        name=name,
        family=name,
        label=entry.label or name,
        rows=rows,
        path=str(path),
        content=files_digest([path]),
        preparation=preparation,
    )


def _shipped(entry: DatasetEntry, preparation: Preparation, config: Config) -> Source:
    base = entry.base or entry.name or ""
    if "." in base:
        raise InputError(f"For a file of your own, write {{file: {base}, class: COLUMN}}.")
    check_name(base, CATALOGUE)
    name, shipped, download = entry.name or base, CATALOGUE[base], None
    if config.entry.source == "uci" and shipped.uci:
        download = Download(shipped=base, api=config.entry.uci_api, code=code_digest(FETCHING))
    return ShippedSet(
        name=name,
        family=name,
        label=entry.label or name,
        rows=SHIPPED_ROWS,
        download=download,
        shipped=base,
        content=shipped.sha256,
        known_types=shipped.types,
        preparation=preparation,
    )
