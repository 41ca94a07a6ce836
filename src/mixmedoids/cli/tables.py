"""The commands for analysts: `cluster` and `predict`."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import pandas as pd

from mixmedoids.cli.arguments import TYPE_OPTIONS
from mixmedoids.clustering.methods import resolve_method
from mixmedoids.distances.metrics import LEARNED, resolve_metric
from mixmedoids.errors import InputError, printable, quoted
from mixmedoids.explore.exploration import explore, for_reading
from mixmedoids.machine import limited_threads, threads_for
from mixmedoids.model.clusterer import MAX_EXACT_ROWS, Progress
from mixmedoids.model.prediction import TableModel
from mixmedoids.model.storage import load_model
from mixmedoids.output import write_csv
from mixmedoids.ownership import OutputFolder
from mixmedoids.report.sheets import shown
from mixmedoids.table.cells import tidy
from mixmedoids.table.columns import Column, Reading
from mixmedoids.table.encoding import find_column
from mixmedoids.table.reading import TableFile, open_table

LABELS, MEDOIDS, MODEL, REPORT = FILES = "labels.csv", "medoids.csv", "model.json", "report.html"
RECORD = ".mixmedoids.sha256"
LARGE_FILE_BYTES = 500_000
QUIET_SECONDS = 2


def cluster_command(arguments: Namespace) -> None:
    metrics = [
        name.strip().lower() for text in arguments.metric or [LEARNED] for name in text.split(",")
    ]
    method, limit = arguments.method.lower(), arguments.max_exact_rows
    for metric in metrics:  # before a long read
        resolve_metric(metric)
    resolve_method(method)
    out = _output_folder(arguments, FILES, [arguments.file])
    with _opened(arguments) as (file, progress):
        exploration = explore(
            file.cells,
            arguments.k,
            metrics,
            method,
            random_state=arguments.seed,
            weights=dict(arguments.weight) or None,
            column_types=_column_types(arguments, list(file.cells.columns)),
            max_exact_rows=MAX_EXACT_ROWS if limit is None else limit,
            progress=progress,
        )
    with out.replacing(overwrite=arguments.overwrite) as folder:
        progress("writing the results")
        medoids = file.written.loc[exploration.medoids.index]
        labels = exploration.labels.to_numpy()
        write_csv(_labelled(file.written, labels), folder / LABELS, file.encoding)
        write_csv(_labelled(medoids, np.arange(len(medoids))), folder / MEDOIDS, file.encoding)
        exploration.save_model(folder / MODEL)
        (folder / REPORT).write_text(
            exploration.to_html(f"Clusters of {printable(arguments.file.name)}"), "utf-8"
        )
    _print_table(exploration.columns)
    if len(exploration.comparison) > 1:
        _print_table(for_reading(exploration.comparison))
    if exploration.notice:
        print(exploration.notice)
    print(repr(exploration))
    print(f"Structure: {exploration.structure}.")
    print(f"Wrote {', '.join(FILES)} to {arguments.out}.")


def predict_command(arguments: Namespace) -> None:
    model = load_model(arguments.model).model
    if not isinstance(model, TableModel):
        raise InputError(f"{arguments.model} was fitted on a matrix. Use it with KMedoids.load.")
    if (arguments.out / MEDOIDS).exists() and (arguments.out / MODEL).exists():
        raise InputError(
            f"{arguments.out} holds a fit, with labels of its own. Choose another --out."
        )
    out = _output_folder(arguments, [LABELS], [arguments.file, arguments.model])
    names = [str(column.name) for column in model.medoids.columns]
    with _opened(arguments, model.medoids.reading, names) as (file, progress):
        progress("labelling")
        frame = file.cells
        table = model.encoded(frame)
        labels = model.nearest(table)[0]
    with out.replacing(overwrite=arguments.overwrite) as folder:
        write_csv(_labelled(file.written, labels), folder / LABELS, file.encoding)
    rows = dict.fromkeys(frame, ("left out", "not in the model"))
    for column in table.columns:
        note = _unseen_note(column, table.unseen.get(column.name, 0))
        rows[find_column(column.name, list(frame.columns), "")] = column.kind, note
    _print_table(
        pd.DataFrame(
            [(name, *row) for name, row in rows.items()], columns=["column", "used as", "note"]
        )
    )
    print(f"Wrote {len(frame):,} labelled rows to {arguments.out / LABELS}.")


def _unseen_note(column: Column, count: int) -> str:
    if not count:
        return ""
    if column.kind == "ordinal":
        return f"{count:,} with an unseen level, counted as empty"
    return f"{count:,} with {'a rare or ' if column.forgotten_levels else ''}an unseen level"


def _output_folder(arguments: Namespace, names: Sequence[str], inputs: list[Path]) -> OutputFolder:
    for path in filter(Path.exists, (arguments.out / name for name in names)):
        if any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"Writing {path} would overwrite the input. Choose another --out.")
    out = OutputFolder(arguments.out, RECORD, "Choose another --out, or pass --overwrite.")
    out.check(names, arguments.overwrite)
    return out


@contextmanager
def _opened(
    arguments: Namespace, of_the_fit: Reading | None = None, names: Sequence[str] = ()
) -> Iterator[tuple[TableFile, Progress]]:
    """Read the file, and name it in any error of the block."""
    path, began = arguments.file, monotonic()
    is_large = path.is_file() and path.stat().st_size > LARGE_FILE_BYTES

    def progress(step: str) -> None:
        if (seconds := monotonic() - began) > QUIET_SECONDS or is_large:
            print(f"[{seconds:5.1f} s] {step}", file=sys.stderr)

    with limited_threads(threads_for(arguments.threads, "--threads")):
        progress(f"reading {path}")
        file = open_table(path, vars(arguments), of_the_fit, names)
        print(f"{path}: {len(file.cells):,} rows; {file.cells.attrs['source']}.")
        try:
            yield file, progress
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


def _column_types(arguments: Namespace, names: list[str]) -> dict[str, Any] | None:
    declared, known = list(arguments.ordinal), set(map(tidy, names))
    for kind in TYPE_OPTIONS:
        for text in getattr(arguments, kind):
            parts = [text] if tidy(text) in known else text.split(",")
            declared += [(name, kind) for name in parts]
    types: dict[str, Any] = {}
    for name, kind in declared:
        name = find_column(name, names, "An option names")
        if types.setdefault(name, kind) != kind:
            raise InputError(f"Column {quoted(name)} is given two types. Remove one.")
    return types or None


def _labelled(frame: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    name, number = "cluster", 1
    while name in {str(column).casefold() for column in frame}:
        name = f"cluster_{(number := number + 1)}"
    return frame.assign(**{name: labels})


def _print_table(frame: pd.DataFrame) -> None:
    rows = [
        [shown(cell) for cell in row] for row in (frame.columns, *frame.itertuples(index=False))
    ]
    widths = [min(40, max(map(len, cells))) for cells in zip(*rows, strict=True)]
    for row in rows:
        print("  " + "  ".join(map(str.ljust, row, widths)).rstrip())
