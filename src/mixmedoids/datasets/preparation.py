"""Apply a config entry's rows, column types and scaling to a data set with known classes."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.errors import InputError, quoted
from mixmedoids.table.cells import ERROR_WORDS, Texts, place
from mixmedoids.table.columns import MISSING, Table
from mixmedoids.table.encoding import find_column
from mixmedoids.table.inference import infer_table
from mixmedoids.table.labels import are_answers, as_answers, tidy_labels
from mixmedoids.table.reading import open_table

NO_CLASS = ("?", "na", "n/a", "nan", "null", *ERROR_WORDS)


class Labelled(NamedTuple):
    table: Table
    classes: np.ndarray  # numbered from 0; -1 for a row that is clustered but not scored
    k: int


def prepare(path: str | Path, entry: dict[str, Any]) -> Labelled:
    file = open_table(path, entry)
    frame = file.cells
    names = list(frame.columns)
    types = _column_types(entry.get("shipped_types", {}), names)
    types |= _column_types(entry.get("types", {}), names)
    class_column = None
    if "k" not in entry or "class" in entry or "class" in names:
        class_column = find_column(entry.get("class", "class"), names, "`class` names the")
        types[class_column] = "ignore"
    table = infer_table(frame, types)
    if entry.get("rows") == "complete":
        if not (complete := ~table.incomplete_rows()).any():
            raise InputError("No row is complete. Remove `rows: complete`.")
        frame = frame[complete]
        table = infer_table(frame, types)
    if entry.get("missing") == "level":
        table = _missing_as_level(table)
    if scale := entry.get("scale"):
        table = replace(table, numeric=_scaled(table.numeric, scale["by"], scale.get("factor", 1)))
    classes = np.full(len(table), -1)
    if class_column is not None:
        classes = _classes(frame[class_column], "k" in entry)
    table = replace(table, skipped=tuple(file.skipped))
    return Labelled(table, classes, entry.get("k", int(classes.max()) + 1))


def _column_types(types: dict[str, Any], names: list[str]) -> dict[str, Any]:
    declared: dict[str, Any] = dict.fromkeys(names, types["others"]) if "others" in types else {}
    for kind, columns in types.items():
        for column in columns if kind != "others" else ():
            name = find_column(str(column), names, f"`types.{kind}` names the")
            declared[name] = columns[column] if kind == "ordinal" else kind
    return declared


def _classes(series: pd.Series, any_label: bool) -> np.ndarray:
    texts = Texts.of(series)
    keys = tidy_labels(texts)
    keys = as_answers(keys) if are_answers(keys) else keys
    names = texts.by_row(np.array(keys, object), "")
    if (empty := np.isin(names, [""] if any_label else ["", *NO_CLASS])).any():
        row = int(empty.argmax())
        what = f"holds {quoted(series.iloc[row])}" if names[row] else "is empty"
        other = " If it is a class, set `k`." if names[row] else ""
        raise InputError(
            f"The class column {quoted(series.name)} {what} in {place(series, row)}. "
            f"Fill it in, or delete the row.{other}"
        )
    return pd.factorize(names)[0]


def _missing_as_level(table: Table) -> Table:
    columns, codes = list(table.discrete_columns), table.codes.copy()
    for index, column in enumerate(columns):
        if (empty := codes[index] == MISSING).any():
            codes[index, empty] = len(column.levels)
            kind = "categorical" if len(column.levels) > 1 else column.kind
            columns[index] = replace(column, kind=kind, levels=(*column.levels, ""))
    return replace(table, discrete_columns=tuple(columns), codes=codes)


def _scaled(numeric: np.ndarray, by: str, factor: float) -> np.ndarray:
    """Kariyam et al.'s equation 5: factor * (r - min r) / (max r - min r)."""
    frame = pd.DataFrame(numeric.T)
    frame = frame.rank() if by == "rank" else frame
    spans = (frame.max() - frame.min()).replace(0, 1)
    return (factor * (frame - frame.min()) / spans).to_numpy(float).T.copy()
