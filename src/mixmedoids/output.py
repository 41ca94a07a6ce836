"""Write files that appear whole or not at all, and cells that stay text in a spreadsheet."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = r"^[\s]*[=+@-]"
_HARMLESS = r"^\s*[+-]?[\d.,' ]*([eE][+-]?\d+)?( ?[%$€£]| [A-Za-z]{1,4})?\s*$"
_ROWS_AT_ONCE = 100_000


@contextmanager
def whole(path: str | Path) -> Iterator[Path]:
    """Yield a path to fill, as a file or a folder; it takes the place of `path` on success."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        if partial.is_dir() and path.is_dir():
            for item in partial.iterdir():
                item.replace(path / item.name)
        else:
            partial.replace(path)
    finally:
        shutil.rmtree(partial) if partial.is_dir() else partial.unlink(missing_ok=True)


def write_csv(frame: "pd.DataFrame", path: Path) -> None:
    """Write UTF-8. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    import pandas as pd

    names = _inert(pd.Series(frame.columns, dtype=str)).tolist()
    with path.open("w", encoding="utf-8", newline="") as file:
        for begin in range(0, max(1, len(frame)), _ROWS_AT_ONCE):
            block = frame.iloc[begin : begin + _ROWS_AT_ONCE]
            columns = {index: _inert(cells) for index, (_, cells) in enumerate(block.items())}
            # With "\r\n", the writer also quotes a cell that holds a lone "\r".
            pd.DataFrame(columns).to_csv(
                file, header=names if begin == 0 else False, index=False, lineterminator="\r\n"
            )


def _inert(cells: "pd.Series") -> "pd.Series":
    if cells.dtype.kind in "biufmM":
        return cells
    cells = cells.astype(str)
    risky = cells.str.contains(_FORMULA, na=False)
    if not risky.any():
        return cells
    return cells.mask(risky & ~cells.str.match(_HARMLESS, na=True), "'" + cells)
