"""Tables that a function draws, ours or the user's."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mixmedoids.datasets.faults import Faults
from mixmedoids.datasets.labelled import UNSCORED, Labelled
from mixmedoids.errors import InputError
from mixmedoids.study.parts import Source
from mixmedoids.study.plugins import Function
from mixmedoids.table.encoding import as_frame
from mixmedoids.table.inference import infer_table


@dataclass(frozen=True, kw_only=True)
class Generated(Source):
    """generator(rng, **params) returns a frame, its classes and, if it likes, its column types."""

    generator: Function
    faults: Faults
    is_random: bool = True

    def check(self) -> None:
        self.generator.check_signature("rng")

    def draw(self, rng: np.random.Generator, downloads: Path) -> Labelled:
        self.generator.seed_globally(rng)
        drawn = self.generator(rng)
        if not isinstance(drawn, tuple | list) or len(drawn) not in (2, 3):
            raise InputError(
                f"{self.generator.reference} returned a {type(drawn).__name__}. "
                "End it with `return frame, classes`."
            )
        frame, classes, *types = drawn
        table = infer_table(as_frame(frame), *types)
        numbers = _numbered(classes, len(table))
        return self.faults.added_to(Labelled(table, numbers, int(numbers.max()) + 1), rng)


def _numbered(classes: Any, rows: int) -> np.ndarray:
    if np.shape(classes) != (rows,):
        raise InputError(
            f"Its classes have shape {np.shape(classes)}. Give one for each of {rows} rows."
        )
    cells = np.asarray(classes)
    is_scored = ~pd.isna(cells)
    is_scored[is_scored] = cells[is_scored] != UNSCORED
    if not is_scored.any():
        raise InputError("No row has a class. Number them from 0; -1 marks an outlier.")
    numbers = np.full(rows, UNSCORED)
    numbers[is_scored] = pd.factorize(cells[is_scored], sort=True)[0]
    return numbers
