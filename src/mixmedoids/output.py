"""Write files that appear whole or not at all, and cells that stay text in a spreadsheet."""

import csv
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = r"^\s*[=+@-]"
_HARMLESS = r"^\s*[+-]?[$€£¥]?[\d.,' ]*([eE][+-]?\d+)?( ?[%$€£]| [A-Za-z]{1,4})?\s*$"
_ROWS_AT_ONCE = 100_000


@contextmanager
def atomic_write(path: str | Path) -> Iterator[Path]:
    """Yield a file to fill; it takes the place of `path` on success."""
    path = Path(path).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_csv(frame: "pd.DataFrame", path: Path, encoding: str = "utf-8") -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    import pandas as pd
    import pyarrow as pa
    from pyarrow.csv import WriteOptions, write_csv

    csv.writer(header := io.StringIO()).writerow(
        _inert(pd.Series(frame.columns, dtype=str)).to_pylist()
    )
    bare, quoted = (
        WriteOptions(include_header=False, quoting_style=style) for style in ("none", "needed")
    )
    with path.open("w", encoding=encoding, newline="") as file:
        file.write(header.getvalue().removesuffix("\r\n") + "\n")
        for begin in range(0, len(frame), _ROWS_AT_ONCE):
            block = frame.iloc[begin : begin + _ROWS_AT_ONCE]
            columns = [_inert(cells) for _, cells in block.items()]
            table = pa.table(columns, list(map(str, range(len(columns)))))
            try:  # Arrow quotes either no text or all
                write_csv(table, text := pa.BufferOutputStream(), bare)
            except pa.ArrowInvalid:
                write_csv(table, text := pa.BufferOutputStream(), quoted)
            file.write(str(text.getvalue(), "utf-8"))


def _inert(cells: "pd.Series") -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    if cells.dtype.kind in ("i", "u", "f"):
        return pa.array(cells)
    texts = pa.array(cells.astype(str))
    risky = pc.match_substring_regex(texts, _FORMULA)
    if pc.any(risky).as_py():
        risky = pc.and_not(risky, pc.match_substring_regex(texts, _HARMLESS))
    if not pc.any(risky).as_py():
        return texts
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
