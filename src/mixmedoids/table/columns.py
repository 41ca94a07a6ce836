"""What a table is once its columns are typed."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

MISSING, UNSEEN = -1, -2
QUANTITIES = ("numeric", "datetime", "ordinal")  # the kinds of the numeric block
LABELS = ("binary", "categorical")
DECIMAL_MARKS = {"point": ".", "comma": ","}
DATE_ORDERS = {"day-first": True, "month-first": False}


@dataclass(frozen=True)
class Reading:
    """How a file was read. A model keeps it, to read new rows in the same way."""

    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None  # a key of DECIMAL_MARKS
    dates: str | None = None  # a key of DATE_ORDERS
    empty: tuple[str, ...] = ()
    keep_rows: bool = False

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Reading":
        """Return what `read_table` noted. The cells already follow it."""
        noted = frame.attrs.get("reading", {})
        return cls(**noted | {"empty": tuple(noted.get("empty", ()))})


@dataclass(frozen=True)
class Withheld:
    """The rare levels that a saved model does not name. Each is None among the column's levels."""

    salt: str
    is_loose: bool  # no two levels differ in spelling alone, so any spelling may match
    codes: dict[str, int]  # by digest; a level that acts like an unseen one has none


@dataclass(frozen=True)
class Column:
    """A column's type, with all that is needed to read new cells in the same way."""

    name: Any
    kind: str
    levels: tuple[str | None, ...] = ()  # with "" among them, an empty cell is a level
    verbatim: bool = False  # labels are compared as written, not tidied
    yes_no: bool = False  # the spellings of yes and of no are merged
    decimal: str = "."
    unit: str = ""
    day_first: bool | None = None
    empty: tuple[str, ...] = ()  # labels that stand for an empty cell, as they are written
    holds_marks: bool = False  # the fit had the file's empty marks as real values here
    withheld: Withheld | None = None

    @property
    def forgotten_levels(self) -> int:
        """The number of levels of the fit that now pass for unseen ones."""
        return self.levels.count(None) - len(self.withheld.codes) if self.withheld else 0


@dataclass(frozen=True)
class Table:
    """Cells held column by column: quantities as floats (NaN if empty), labels as codes."""

    numeric_columns: tuple[Column, ...]
    discrete_columns: tuple[Column, ...]
    numeric: np.ndarray
    codes: np.ndarray
    left_out: dict[Any, str] = field(default_factory=dict)  # column -> reason
    remarks: dict[Any, str] = field(default_factory=dict)  # column -> how its cells were read
    unseen: dict[Any, int] = field(default_factory=dict)  # column -> cells with a level new to it
    reading: Reading = Reading()
    skipped: tuple[str, ...] = ()  # in a study: the file's rows that are no data

    @classmethod
    def of(cls, cells: list[tuple[Column, np.ndarray]], rows: int, **notes: Any) -> "Table":
        numeric = [pair for pair in cells if pair[0].kind in QUANTITIES]
        discrete = [pair for pair in cells if pair[0].kind not in QUANTITIES]
        return cls(
            tuple(column for column, _ in numeric),
            tuple(column for column, _ in discrete),
            np.array([values for _, values in numeric], np.float64).reshape(len(numeric), rows),
            np.array([codes for _, codes in discrete], np.int32).reshape(len(discrete), rows),
            **notes,
        )

    def __len__(self) -> int:
        return self.numeric.shape[1]

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.numeric_columns + self.discrete_columns

    def take(self, rows: np.ndarray) -> "Table":
        return replace(self, numeric=self.numeric.take(rows, 1), codes=self.codes.take(rows, 1))

    def incomplete_rows(self) -> np.ndarray:
        return has_empty_cell(self.numeric, self.codes)

    def to_frame(self) -> pd.DataFrame:
        """Return quantities as floats and labels as categories."""
        cells: dict[Any, Any] = {}
        for column, values in zip(self.numeric_columns, self.numeric, strict=True):
            cells[column.name] = values
        for column, codes in zip(self.discrete_columns, self.codes, strict=True):
            cells[column.name] = pd.Categorical.from_codes(codes, list(column.levels))
        return pd.DataFrame(cells)


def has_empty_cell(numeric: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return np.isnan(numeric).any(axis=0) | (codes == MISSING).any(axis=0)
