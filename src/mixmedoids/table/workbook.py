"""Excel and OpenDocument workbooks, with every cell as text."""

from datetime import datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from mixmedoids.errors import InputError, check_choice, quoted
from mixmedoids.table import layout
from mixmedoids.table.cells import ERROR_WORDS, as_text


class Sheet(NamedTuple):
    frame: pd.DataFrame
    name: str
    errors: int  # the number of cells such as #DIV/0!
    skipped: list[str]


def read_workbook(
    path: Path, sheet: str | None, of_the_fit: str | None, hints: layout.Hints, decimal: str
) -> Sheet:
    """Numbers are written with the mark `decimal`, as those that were typed as text are."""
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        if sheet is not None:
            check_choice("The sheet", sheet, book.sheet_names)
        shown = [
            item.name for item in book.sheets_metadata if item.visible == SheetVisibleEnum.Visible
        ]
        merges = path.suffix.lower() in (".xlsx", ".xlsm", ".xls")
        names = [sheet] if sheet else shown
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in names]
    except CalamineError as error:
        raise InputError(
            f"This is no readable workbook ({error}). Save it again as .xlsx."
        ) from None
    tables = [item for item in sheets if item.height > 1] or sheets[:1]
    tables = [item for item in tables if item.name == of_the_fit] or tables
    if len(tables) > 1:
        listed = ", ".join(quoted(item.name) for item in tables)
        raise InputError(f"Several sheets hold data: {listed}. Choose one with --sheet.")
    cells = tables[0].to_python(preserve_errors=True)
    errors = sum(isinstance(cell, CellError) for row in cells for cell in row)
    rows = [[_cell_text(cell, decimal) for cell in row] for row in cells]
    top, left = tables[0].start or (0, 0)
    header = layout.header_of(rows[: layout.HEAD_ROWS], hints, top + 1)
    merged = tables[0].merged_cell_ranges if merges else None
    for (first, column), (last, _) in merged or ():
        # A cell that is merged down a column stands for each of its rows.
        if header.end <= first - top and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    frame = pd.DataFrame(rows[header.end :], columns=header.names, dtype=str)
    frame, below = layout.data_rows(frame, hints)
    return Sheet(frame, tables[0].name, errors, header.skipped + below)


def _cell_text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return as_text(cell).replace(".", decimal)
    if isinstance(cell, CellError):  # .ods has them in the user's language
        return cell.value if cell.value.lower() in ERROR_WORDS else "#VALUE!"
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return as_text(cell)
