"""Read a data set with known classes, and apply its rows, column types and scaling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mixmedoids.datasets.labelled import UNSCORED, Labelled
from mixmedoids.errors import InputError, quoted, suggestion
from mixmedoids.table.cells import ERROR_WORDS, Texts, as_text, place
from mixmedoids.table.columns import MISSING, Table
from mixmedoids.table.encoding import encode, find_column
from mixmedoids.table.inference import infer_table
from mixmedoids.table.labels import are_answers, as_answers, tidy_labels
from mixmedoids.table.reading import open_table

NO_CLASS = ("?", "na", "n/a", "nan", "null", *ERROR_WORDS)
# As a config gives them: columns by kind, `ordinal` with each column's levels, and `others`.
Types = Mapping[str, Any]


@dataclass(frozen=True)
class Preparation:
    class_column: str | None = None  # by default "class"
    k: int | None = None  # by default the number of classes
    needs_k: bool = True
    types: Types = field(default_factory=dict)
    only_classes: Sequence[Any] = field(default_factory=list)
    fill: Mapping[str, Any] = field(default_factory=dict)  # by column, for its empty cells
    complete_rows: bool = False
    missing_as_level: bool = False
    scale_by: str | None = None  # "rank" or "value"
    scale_factor: float = 1
    reading: Mapping[str, Any] = field(default_factory=dict)  # options of `read_table`


def prepare(path: str | Path, how: Preparation, known_types: Types | None = None) -> Labelled:
    """`known_types` are those that the set's source gives; `how.types` amend them."""
    file = open_table(path, how.reading)
    frame = file.cells
    names = list(frame.columns)
    types = _column_types(known_types or {}, names) | _column_types(how.types, names)
    class_column = None
    needs_classes = how.only_classes or (how.k is None and how.needs_k)
    if how.class_column or "class" in names or needs_classes:
        class_column = find_column(how.class_column or "class", names, "`class` names the")
        types[class_column] = "ignore"
    if how.only_classes:
        frame = frame[_is_among(frame[class_column], how.only_classes)]
    table = _filled(infer_table(frame, types), how.fill)
    if how.complete_rows:
        if not (complete := ~table.incomplete_rows()).any():
            raise InputError("No row is complete. Remove `rows: complete`.")
        frame = frame[complete]
        table = _filled(infer_table(frame, types), how.fill, " in the complete rows")
    if how.missing_as_level:
        table = _missing_as_level(table)
    if how.scale_by:
        table = replace(table, numeric=_scaled(table.numeric, how.scale_by, how.scale_factor))
    classes = np.full(len(table), UNSCORED)
    if class_column is not None:
        classes = _classes(frame[class_column], any_label=how.k is not None)
    table = replace(table, skipped=tuple(file.skipped))
    return Labelled(table, classes, how.k or int(classes.max()) + 1)


def _column_types(types: Types, names: list[str]) -> dict[str, Any]:
    declared: dict[str, Any] = dict.fromkeys(names, types["others"]) if "others" in types else {}
    for kind in sorted(types.keys() - {"others"}):
        for column in types[kind]:
            name = find_column(str(column), names, f"`types.{kind}` names the")
            declared[name] = types[kind][column] if kind == "ordinal" else kind
    return declared


def _class_names(series: pd.Series, spelt_like: pd.Series) -> np.ndarray:
    """Yes and no are merged in their spellings, if the cells of `spelt_like` are such answers."""
    texts = Texts.of(series)
    keys = tidy_labels(texts)
    keys = as_answers(keys) if are_answers(tidy_labels(Texts.of(spelt_like))) else keys
    return texts.by_row(np.array(keys, object), "")


def _is_among(series: pd.Series, classes: Sequence[Any]) -> np.ndarray:
    names = _class_names(series, series)
    wanted = _class_names(pd.Series(list(map(as_text, classes))), series)
    known = [name for name in pd.unique(names) if name]
    for written, name in zip(classes, wanted, strict=True):
        if name not in known:
            raise InputError(
                f"`only_classes` names {quoted(written)}, which no row has. "
                + suggestion(written, known)
            )
    return np.isin(names, wanted)


def _classes(series: pd.Series, any_label: bool) -> np.ndarray:
    names = _class_names(series, series)
    if (empty := np.isin(names, [""] if any_label else ["", *NO_CLASS])).any():
        row = int(empty.argmax())
        what = f"holds {quoted(series.iloc[row])}" if names[row] else "is empty"
        other = " If it is a class, set `k`." if names[row] else ""
        raise InputError(
            f"The class column {quoted(series.name)} {what} in {place(series, row)}. "
            f"Fill it in, or delete the row.{other}"
        )
    return pd.factorize(names)[0]


def _filled(table: Table, values: Mapping[str, Any], where: str = "") -> Table:
    """Each value is read as a new row's cell would be."""
    if not values:
        return table
    numeric, codes = table.numeric.copy(), table.codes.copy()
    names = [column.name for column in table.columns]
    for name, value in values.items():
        index = names.index(find_column(name, names, "`fill` names the"))
        column = table.columns[index]
        try:
            cell = encode(
                pd.DataFrame({column.name: [value]}), Table.of([(column, np.empty(0))], 0)
            )
        except InputError:
            cell = None
        if cell is None or cell.incomplete_rows()[0] or any(cell.unseen.values()):
            remedy = f"Use a {'date' if column.kind == 'datetime' else 'number'}."
            if column.levels:
                remedy = suggestion(value, column.levels)
            raise InputError(
                f"`fill` gives {quoted(value)}, which is no value of the {column.kind} column "
                f"{quoted(column.name)}{where}. {remedy}"
            )
        if index < len(numeric):
            numeric[index, np.isnan(numeric[index])] = cell.numeric.item()
        else:
            row = codes[index - len(numeric)]
            row[row == MISSING] = cell.codes.item()
    return replace(table, numeric=numeric, codes=codes)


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
