"""A table as LaTeX that fits the page: long cells wrap, and a large table comes in parts."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import ceil

from mixmedoids.errors import printable

# In characters and lines of \small type. A part this wide shrinks to about 3/4 in an article.
MOST_WIDTH, MOST_LINES = 100, 32
WRAP_CELL, WRAP_HEADING, GAP = 40, 14, 2
MOST_FLOATS = 8  # in a row, as LaTeX holds back only so many
EMS_OF_A_CHARACTER = 0.52
_GREEK = "αβγδεζηθικλμνξπρστυφχψω"


def _greek_name(letter: str) -> str:
    return unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")


_ESCAPES = str.maketrans(
    {letter: "\\" + letter for letter in "&%$#_{}"}
    | {letter: "{" + letter + "}" for letter in "[]*"}  # after \\, these would be its options
    | {
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$",
        "−": "$-$", "–": "--", "×": r"$\times$", "ᵃ": "$^a$", "ᵇ": "$^b$", "ᶜ": "$^c$", "²": "$^2$",
        "≤": r"$\le$", "≥": r"$\ge$",
    }
    | {letter: f"$\\{_greek_name(letter)}$" for letter in _GREEK}
)  # fmt: skip
_SHRUNK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


@dataclass(frozen=True)
class LatexTable:
    header: list[str]
    rows: list[list[str]]
    right_aligned: list[bool]
    bold: Collection[tuple[int, int]]
    key_columns: int

    def text(self, name: str, title: str, note: str) -> str:
        """Each part is a float. A longtable would overrun a page that also holds a float."""
        parts = [
            self._tabular(rows, columns)
            for columns in self._column_parts()
            for rows in self._row_parts()
        ]
        lines = [r"% \usepackage{booktabs,graphicx}"]
        for number, part in enumerate(parts, 1):
            caption = rf"\caption{{{escaped(title)}}}\label{{tab:{name}}}"
            if number > 1:
                caption = rf"\addtocounter{{table}}{{-1}}\caption{{{escaped(title)} (continued)}}"
            lines += [r"\begin{table}[htbp]\centering", caption, r"\smallskip", part]
            if number == len(parts):
                below = rf"\footnotesize\raggedright {escaped(note)}\par"
                lines.append(rf"\par\smallskip\parbox{{\linewidth}}{{{below}}}")
            lines.append(r"\end{table}")
            if number % MOST_FLOATS == 0:
                lines.append(r"\clearpage")
        return "\n".join(lines) + "\n"

    @cached_property
    def _widths(self) -> list[int]:
        widths = []
        for heading, *cells in zip(self.header, *self.rows, strict=True):
            least = max(
                min(len(heading), WRAP_HEADING), *map(len, heading.split()), len(heading) // 3
            )
            widths.append(min(WRAP_CELL, max([least, *map(len, cells)])))
        return widths

    @cached_property
    def _is_grouped(self) -> bool:
        """A first key that stays the same for several rows heads them, and takes no column."""
        keys = [key for key, _ in groupby(row[0] for row in self.rows)]
        are_few = 0 < 2 * len(keys) <= len(self.rows)
        return self.key_columns > 1 and are_few and max(map(len, keys)) <= WRAP_CELL

    def _starts_group(self, row: int) -> bool:
        return self._is_grouped and (row == 0 or self.rows[row][0] != self.rows[row - 1][0])

    def _column_parts(self) -> Iterator[list[int]]:
        keys = list(range(1 if self._is_grouped else 0, self.key_columns))
        others = range(self.key_columns, len(self.header))
        # A little more shrinking is better than a second part.
        is_too_wide = self._width_of([*keys, *others]) > 1.2 * MOST_WIDTH
        part: list[int] = []
        for column in others:
            may_end = is_too_wide and len(part) > 2 and column != others[-1]
            if may_end and self._width_of([*keys, *part, column]) > MOST_WIDTH:
                yield keys + part
                part = []
            part.append(column)
        yield keys + part

    def _width_of(self, columns: list[int]) -> int:
        return sum(self._widths[column] + GAP for column in columns)

    def _row_parts(self) -> Iterator[range]:
        """A part ends with a whole group, if it can."""
        heights = [max(1, *(ceil(len(cell) / WRAP_CELL) for cell in row)) for row in self.rows]
        first = 0
        for end in range(1, len(self.rows)):
            starts = list(filter(self._starts_group, range(first + 1, end + 1)))
            if sum(heights[first : end + 1]) + len(starts) > MOST_LINES:
                cut = max(starts, default=end)
                yield range(first, cut)
                first = cut
        yield range(first, len(self.rows))

    def _tabular(self, rows: range, columns: list[int]) -> str:
        kinds = "".join("r" if self.right_aligned[column] else "l" for column in columns)
        header = " & ".join(self._cell(self.header[column], column, "b") for column in columns)
        lines = [rf"{{\small\setlength{{\tabcolsep}}{{4pt}}{_SHRUNK}"]
        lines += [rf"\begin{{tabular}}[t]{{{kinds}}}", r"\toprule", header + r" \\", r"\midrule"]
        for row in rows:
            if self._starts_group(row) or (self._is_grouped and row == rows.start):
                heading = rf"\itshape {escaped(self.rows[row][0])}"
                lines.append(
                    rf"\addlinespace[2pt]\multicolumn{{{len(columns)}}}{{l}}{{{heading}}} \\"
                )
            cells = [self._cell(self.rows[row][column], column, "t") for column in columns]
            cells = [
                rf"\textbf{{{cell}}}" if (row, column) in self.bold else cell
                for column, cell in zip(columns, cells, strict=True)
            ]
            lines.append(" & ".join(cells) + r" \\")
        return "\n".join([*lines, r"\bottomrule", r"\end{tabular}}}"])

    def _cell(self, text: str, column: int, anchor: str) -> str:
        if self.right_aligned[column]:
            if power := re.fullmatch(r"(-?\d\.\d)e-0*(\d+)", text):
                return rf"${power[1]}\times10^{{-{power[2]}}}$"
            text = re.sub(r"^-(?=\d)", "−", text)
        if len(text) <= (width := self._widths[column]):
            return escaped(text)
        side = "raggedleft" if self.right_aligned[column] else "raggedright"
        words = " ".join(_breakable(word, width) for word in text.split())
        ems = f"{EMS_OF_A_CHARACTER * width + 1:.1f}em"
        return rf"\parbox[{anchor}]{{{ems}}}{{\{side}\strut {words}\strut}}"


def _breakable(word: str, width: int) -> str:
    """The widest letters take twice the room of the others."""
    may_overflow = len(word) > max(WRAP_HEADING, width // 2)
    return r"\allowbreak{}".join(map(escaped, word)) if may_overflow else escaped(word)


def escaped(text: str) -> str:
    return printable(text).translate(_ESCAPES)
