"""A titled table, and its forms as CSV, Markdown and LaTeX. Every cell stays text."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from mixmedoids.errors import printable
from mixmedoids.output import write_csv

PAGE_ROWS = 500
FLOAT_ROWS = 40  # a longer LaTeX table must break across pages
_LATEX = str.maketrans(
    {letter: "\\" + letter for letter in "&%$#_{}"}
    | {letter: "{" + letter + "}" for letter in "[]*"}  # after \\, these would be its options
    | {
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$",
        "−": "$-$", "–": "--", "×": r"$\times$", "α": r"$\alpha$", "β": r"$\beta$",
        "γ": r"$\gamma$", "ω": r"$\omega$", "ᵃ": "$^a$", "ᵇ": "$^b$", "ᶜ": "$^c$",
    }
)  # fmt: skip
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")


@dataclass(frozen=True)
class Sheet:
    name: str
    section: str
    title: str
    frame: pd.DataFrame
    note: str = ""
    numbers: pd.DataFrame | None = None  # for the CSV, where the frame is laid out for reading

    def cells(self, limit: int | None = None) -> list[list[str]]:
        """Return the header and the rows as they are shown."""
        rows = self.frame.iloc[:limit].itertuples(index=False)
        return [[shown(cell) for cell in row] for row in (self.frame.columns, *rows)]

    @property
    def right_aligned(self) -> list[bool]:
        return [is_numeric_dtype(dtype) for dtype in self.frame.dtypes]

    def for_page(self) -> dict[str, Any]:
        return {
            "name": self.name, "section": self.section, "title": self.title, "note": self.note,
            "cells": self.cells(PAGE_ROWS), "rows": len(self.frame), "right": self.right_aligned,
        }  # fmt: skip

    def write(self, folder: Path) -> None:
        frame = self.frame if self.numbers is None else self.numbers
        write_csv(frame.map(_trimmed), folder / f"{self.name}.csv")
        (folder / f"{self.name}.md").write_text(self.markdown(), "utf-8")
        (folder / f"{self.name}.tex").write_text(self.latex(), "utf-8")

    def markdown(self) -> str:
        header, *rows = ([_markdown(cell) for cell in row] for row in self.cells())
        rule = ["--:" if right else "---" for right in self.right_aligned]
        table = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        return f"**{_markdown(self.title)}**\n\n{table}\n\n{_markdown(self.note)}".strip() + "\n"

    def latex(self) -> str:
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in self.cells())
        caption = rf"\caption{{{_latex(f'{self.title}. {self.note}'.strip())}}}"
        columns = "".join("r" if right else "l" for right in self.right_aligned)
        head, body = [r"\toprule", header, r"\midrule"], [*rows, r"\bottomrule"]
        if len(rows) > FLOAT_ROWS:
            lines = [
                r"% \usepackage{booktabs,longtable}",
                rf"{{\footnotesize\begin{{longtable}}{{{columns}}}",
                caption + r" \\", *head, r"\endfirsthead", *head, r"\endhead", *body,
                r"\end{longtable}}",
            ]  # fmt: skip
        else:
            lines = [
                r"% \usepackage{booktabs,graphicx}", r"\begin{table}[htbp]\centering", caption,
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}}", r"\end{table}",
            ]  # fmt: skip
        return "\n".join(lines) + "\n"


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


def _latex(text: str) -> str:
    return printable(text).translate(_LATEX)
