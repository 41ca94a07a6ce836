"""The commands for analysts: `cluster` and `predict`."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

import numpy as np
import pandas as pd

from mixmedoids.cli.arguments import TYPE_OPTIONS
from mixmedoids.cli.destination import check_destination, destination
from mixmedoids.clustering.methods import resolve_method
from mixmedoids.distances.metrics import LEARNED, resolve_metric
from mixmedoids.errors import InputError, printable, quoted
from mixmedoids.machine import limited_threads, threads_for
from mixmedoids.model.fitting import MAX_EXACT_ROWS, Progress
from mixmedoids.model.prediction import TableModel
from mixmedoids.model.storage import load_model
from mixmedoids.output import write_csv
from mixmedoids.report.exploration import explore, for_reading
from mixmedoids.report.sheets import shown
from mixmedoids.table.encoding import find_column
from mixmedoids.table.reading import OPTIONS, read_table

LABELS, MEDOIDS, MODEL, REPORT = FILES = "labels.csv", "medoids.csv", "model.json", "report.html"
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
    check_destination(arguments.out, FILES, [arguments.file], arguments.overwrite)
    with _opened(arguments) as (frame, progress):
        found = explore(
            frame,
            arguments.k,
            metrics,
            method,
            random_state=arguments.seed,
            weights=dict(arguments.weight) or None,
            column_types=_column_types(arguments, list(frame.columns)),
            max_exact_rows=MAX_EXACT_ROWS if limit is None else limit,
            progress=progress,
        )
    with destination(arguments.out) as folder:
        progress("writing the results")
        write_csv(_labelled(frame, found.labels.to_numpy()), folder / LABELS)
        write_csv(_labelled(found.medoids, np.arange(len(found.medoids))), folder / MEDOIDS)
        found.save_model(folder / MODEL)
        (folder / REPORT).write_text(
            found.to_html(f"Clusters of {printable(arguments.file.name)}"), "utf-8"
        )
    _print_table(found.columns)
    if len(found.comparison) > 1:
        _print_table(for_reading(found.comparison))
    if found.notice:
        print(found.notice)
    print(f"{found!r}\nStructure: {found.structure}.\nWrote {', '.join(FILES)} to {arguments.out}.")


def predict_command(arguments: Namespace) -> None:
    model = load_model(arguments.model).model
    if not isinstance(model, TableModel):
        raise InputError(f"{arguments.model} was fitted on a matrix. Use it with KMedoids.load.")
    if (arguments.out / MEDOIDS).exists() and (arguments.out / MODEL).exists():
        raise InputError(
            f"{arguments.out} holds a fit, with labels of its own. Choose another --out."
        )
    check_destination(
        arguments.out, [LABELS], [arguments.file, arguments.model], arguments.overwrite
    )
    with _opened(arguments) as (frame, progress):
        progress("labelling")
        table = model.encoded(frame)
        labels = model.nearest(table)[0]
    with destination(arguments.out) as folder:
        write_csv(_labelled(frame, labels), folder / LABELS)
    rows = dict.fromkeys(frame, ("left out", "not in the model"))
    for column in table.columns:
        count = table.unseen.get(column.name)
        note = f"{count:,} with an unseen level" if count else ""
        rows[find_column(column.name, list(frame.columns), "")] = column.kind, note
    _print_table(
        pd.DataFrame(
            [(name, *row) for name, row in rows.items()], columns=["column", "used as", "note"]
        )
    )
    print(f"Wrote {len(frame):,} labelled rows to {arguments.out / LABELS}.")


@contextmanager
def _opened(arguments: Namespace) -> Iterator[tuple[pd.DataFrame, Progress]]:
    """Read the file, and name it in any error of the block."""
    path, began = arguments.file, monotonic()
    is_large = path.is_file() and path.stat().st_size > LARGE_FILE_BYTES

    def progress(step: str) -> None:
        if (seconds := monotonic() - began) > QUIET_SECONDS or is_large:
            print(f"[{seconds:5.1f} s] {step}", file=sys.stderr)

    with limited_threads(threads_for(arguments.threads, "--threads")):
        progress(f"reading {path}")
        frame = read_table(path, **{name: getattr(arguments, name) for name in OPTIONS})
        print(f"{path}: {len(frame):,} rows; {frame.attrs['source']}.")
        try:
            yield frame, progress
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


def _column_types(arguments: Namespace, names: list[str]) -> dict[str, Any] | None:
    declared = list(arguments.ordinal)
    for kind in TYPE_OPTIONS:
        for text in getattr(arguments, kind):
            declared += [(name, kind) for name in ([text] if text in names else text.split(","))]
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
