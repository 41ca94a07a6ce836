"""Fixed tables: a file of the user's, a shipped set, or one from UCI."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mixmedoids.datasets.catalogue import snapshot
from mixmedoids.datasets.labelled import Labelled
from mixmedoids.datasets.preparation import Preparation, Types, prepare
from mixmedoids.errors import InputError
from mixmedoids.study.digests import files_digest
from mixmedoids.study.parts import Source


@dataclass(frozen=True, kw_only=True)
class OwnFile(Source):
    path: str
    content: str  # its digest
    preparation: Preparation

    def draw(self, rng: np.random.Generator, downloads: Path) -> Labelled:
        path = Path(self.path)
        if not path.is_file() or files_digest([path]) != self.content:
            raise InputError(f"{path} was edited or moved after the run began. Run again.")
        return prepare(path, self.preparation)


@dataclass(frozen=True, kw_only=True)
class ShippedSet(Source):
    shipped: str
    content: str
    known_types: Types
    preparation: Preparation

    def draw(self, rng: np.random.Generator, downloads: Path) -> Labelled:
        return prepare(snapshot(self.shipped), self.preparation, self.known_types)


@dataclass(frozen=True, kw_only=True)
class UciSet(Source):
    preparation: Preparation

    def draw(self, rng: np.random.Generator, downloads: Path) -> Labelled:
        assert self.download is not None
        path = downloads / f"{self.download.file_stem}.csv"
        if not path.is_file():
            raise NotDownloadedError(f"{path} is gone. Run the study again.")
        how = replace(self.preparation, reading={**self.preparation.reading, "header": 1})
        return prepare(path, how, json.loads(path.with_suffix(".json").read_text()))


class NotDownloadedError(InputError):
    """The workflow has not fetched the table yet."""
