"""The one style of all figures. Series differ in marker and line as well as in colour."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from mixmedoids.errors import printable

# Okabe and Ito's colours, without the yellow that vanishes on white.
# Three more follow, so that ten clusters all differ.
COLOURS = (
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333",
    "#882255", "#999933", "#6A3DB8",
)  # fmt: skip
MARKERS = "os^DvPX<>*ph"
LINES = ("-", "--", "-.", ":")
GREY = "#777777"
STYLE: dict[Any, Any] = {
    "font.size": 10, "axes.titlesize": 10, "axes.spines.top": False, "axes.spines.right": False,
    "axes.axisbelow": True, "grid.color": "#e6e6e6", "legend.frameon": False,
    "lines.markersize": 5, "lines.linewidth": 1.3, "savefig.dpi": 150, "pdf.fonttype": 42,
    "axes.formatter.use_mathtext": False,
    "text.parse_math": False, "text.usetex": False,  # users' names stay text
}  # fmt: skip


class _NotebookFigure(Figure):
    """Shows itself in a notebook, which a bare Figure does only after pyplot is set up."""

    def _repr_png_(self) -> bytes:
        with styled():
            self.savefig(file := BytesIO(), format="png", dpi=100)
        return file.getvalue()


@dataclass(frozen=True)
class Picture:
    name: str
    section: str
    title: str
    draw: Callable[[], Figure]
    note: str = ""

    def figure(self) -> Figure:
        with styled():
            return self.draw()

    def render(self, *formats: str) -> list[bytes]:
        with styled():
            figure, files = self.draw(), []
            for suffix in formats:
                dated = {"CreationDate": None} if suffix == "pdf" else None
                figure.savefig(file := BytesIO(), format=suffix, metadata=dated)
                figure.set_layout_engine("none")  # laying it out once is enough
                files.append(file.getvalue())
        return files

    def for_page(self) -> dict[str, Any]:
        return {"name": self.name, "section": self.section, "title": self.title, "note": self.note}


@contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def panels(
    count: int = 1, height: float = 3.4, width: float = 8, **shared: Any
) -> tuple[Figure, Any]:
    figure = _NotebookFigure((width, height), layout="constrained")
    return figure, figure.subplots(1, count, squeeze=False, **shared)[0]


def look(index: int, line: bool = True) -> dict[str, Any]:
    return {
        "color": COLOURS[index % len(COLOURS)],
        "marker": MARKERS[index % len(MARKERS)],
        "linestyle": LINES[index % len(LINES)] if line else "none",
    }


def legend(figure: Figure, handles: Sequence[Any], names: Sequence[Any], **options: Any) -> None:
    labels = [short(name) for name in names]
    columns = max(
        1, min(len(labels), int(figure.get_figwidth() * 11) // (max(map(len, labels)) + 7))
    )
    figure.legend(handles, labels, loc="outside upper center", ncols=columns, **options)


def short(name: Any, limit: int = 44) -> str:
    text = printable(str(name))
    return text if len(text) <= limit else f"{text[: limit // 2 - 1]}…{text[-limit // 2 :]}"


def ring(axis: Any, points: Any) -> None:
    """Mark the medoids."""
    axis.plot(*points.T, "o", markersize=11, markerfacecolor="none", color="black", mew=1.5)
