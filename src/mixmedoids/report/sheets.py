"""A titled table, and its forms as CSV, Markdown and LaTeX. Every cell stays text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from mixmedoids.errors import printable
from mixmedoids.output import write_csv
from mixmedoids.report.latex import LatexTable

PAGE_ROWS = 500
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")


@dataclass(frozen=True)
class Sheet:
    name: str
    section: str
    title: str
    frame: pd.DataFrame
    note: str = ""
    numbers: pd.DataFrame | None = None  # for the CSV, where the frame is laid out for reading
    bold: Sequence[tuple[int, int]] = ()  # cells, by row and column
    key_columns: int = 1  # they name the rows, and recur in each part of a wide table
    preface: Sequence[str] = ()  # paragraphs that sum the table up
    is_main: bool = False  # a page shows it unfolded, even if it is long

    def cells(self, limit: int | None = None) -> list[list[str]]:
        """Return the header and the rows as they are shown."""
        rows = self.frame.iloc[:limit].itertuples(index=False)
        return [[shown(cell) for cell in row] for row in (self.frame.columns, *rows)]

    @property
    def right_aligned(self) -> list[bool]:
        return [is_numeric_dtype(dtype) for dtype in self.frame.dtypes]

    def for_page(self) -> dict[str, Any]:
        bold = defaultdict(list)
        for row, column in self.bold:
            bold[str(row)].append(column)
        return {
            "name": self.name, "section": self.section, "title": self.title, "note": self.note,
            "cells": self.cells(PAGE_ROWS), "rows": len(self.frame), "right": self.right_aligned,
            "bold": bold, "preface": self.preface, "is_main": self.is_main,
        }  # fmt: skip

    def write(self, folder: Path) -> None:
        frame = self.frame if self.numbers is None else self.numbers
        write_csv(frame.map(_trimmed), folder / f"{self.name}.csv")
        (folder / f"{self.name}.md").write_text(self.markdown(), "utf-8")
        (folder / f"{self.name}.tex").write_text(self.latex(), "utf-8")

    def markdown(self) -> str:
        header, *rows = ([_markdown(cell) for cell in row] for row in self.cells())
        for row, column in self.bold:
            rows[row][column] = f"**{rows[row][column]}**"
        rule = ["--:" if right else "---" for right in self.right_aligned]
        table = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        paragraphs = [*map(_markdown, self.preface), f"**{_markdown(self.title)}**", table]
        return "\n\n".join([*paragraphs, _markdown(self.note)]).strip() + "\n"

    def latex(self) -> str:
        header, *rows = self.cells()
        table = LatexTable(header, rows, self.right_aligned, set(self.bold), self.key_columns)
        return table.text(self.name, self.title, self.note)


def shown(cell: Any) -> str:
    if pd.isna(cell):
        return ""
    if not isinstance(cell, float):
        return printable(str(cell))
    if 0 < abs(cell) < 1e-4:
        return f"{cell:.1e}"
    return f"{cell:.4f}" if 0 < abs(cell) < 0.01 else f"{cell + 0.0:.3f}"


def _trimmed(cell: Any) -> Any:
    """Drop the digits that differ between processors."""
    return float(f"{cell:.7g}") if isinstance(cell, float) else cell


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))
