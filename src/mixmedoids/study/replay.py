"""Get the data and the labels of one fit of a finished study."""

import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.errors import InputError, quoted
from mixmedoids.study.experiments import Study
from mixmedoids.study.jobs.fitting import plugins_in
from mixmedoids.study.paths import downloads_in
from mixmedoids.study.plugins import is_users_file
from mixmedoids.study.runner import Batch, Replication, labels_checksum
from mixmedoids.study.serial import decisive_json, from_json
from mixmedoids.study.stored import read_study

NAMES = ("experiment", "distance", "method")


class Replayed(NamedTuple):
    frame: pd.DataFrame  # its index has the rows' positions in the whole table
    classes: np.ndarray
    labels: np.ndarray


def replay(
    results_folder: str | PathLike[str], row: int | pd.Series | Mapping[str, Any]
) -> Replayed:
    """Return the frame, the classes and the labels of one row of a study's fits.csv.

    `row` is the row itself, such as `fits.loc[fits["ari"].idxmin()]`, or its position from 0. The
    fit is made again, and refused unless it is the same as in the run.
    """
    folder = Path(results_folder).expanduser().resolve()
    stored = read_study(folder / "fits.parquet")
    record = _record_of(pd.read_parquet(folder / "fits.parquet"), row)
    if record["outcome"] == "fail":
        raise InputError("This fit failed, and has no labels. Choose another row.")
    batch = _batch_of(stored.study, record)
    (distance,), (method,), subset = batch.distances, batch.methods, int(record["subset"])
    working_folder = folder / stored.working_folder
    with chdir(working_folder if working_folder.is_dir() else "."), _as_in_a_job(batch):
        replication = Replication(batch, int(record["replication"]), downloads_in(folder))
        if replication.checksum != record["data_checksum"]:
            raise _changed(f"The table of {quoted(batch.source.name)} is")
        tasks = replication.tasks(distance, replication.fitted(distance), subset)
        fit = replication.fit(distance, method, subset, tasks)
    if fit is None or labels_checksum(fit.labels) != record["labels_checksum"]:
        raise _changed(f"The labels of {quoted(method.name)} are")
    rows = fit.task.rows
    return Replayed(rows.table.to_frame().set_axis(rows.positions), rows.classes, fit.labels)


def _changed(what: str) -> InputError:
    return InputError(
        f"{what} not the same as in the run. If code has changed, run the study again; else let "
        "your functions draw all random numbers from `rng`."
    )


def _record_of(fits: pd.DataFrame, row: Any) -> pd.Series:
    if isinstance(row, Integral):
        if not -len(fits) <= int(row) < len(fits):
            raise InputError(f"row is {row}, but there are {len(fits)} fits. Count from 0.")
        return fits.iloc[row]
    if isinstance(row, pd.DataFrame) and len(row) == 1:
        row = row.iloc[0]
    if isinstance(row, tuple) and hasattr(row, "_asdict"):
        row = row._asdict()
    if not isinstance(row, pd.Series | Mapping) or any(key not in row for key in ("seed", *NAMES)):
        raise InputError("row is not one row of fits.csv. Give fits.iloc[i], or its position i.")
    # The seed stands for the data, the replication and the subset.
    fits = fits[fits["seed"] == int(row["seed"])]
    for key in NAMES:
        if fits[key].nunique() > 1 or key == "method":
            name = str(row[key])
            fits = fits[(fits[key] == name) | ("'" + fits[key] == name)]  # as the CSV guards it
    if fits.empty:
        raise InputError("This study has no such row. Read it from the folder's own fits.csv.")
    return fits.iloc[0]


def _batch_of(study: Study, record: pd.Series) -> Batch:
    (experiment,) = (item for item in study.experiments if item.name == record["experiment"])
    (source,) = (item for item in experiment.sources if item.name == record["data"])
    ((distance, method),) = (
        item
        for item in experiment.pipelines_of(source)
        if (item.distance.name, item.method.name) == (record["distance"], record["method"])
    )
    batch = Batch(experiment.name, study.seed, source, [distance], [method], [], experiment.subsets)
    return from_json(decisive_json(batch))  # as the job got it, with the keys of `params` sorted


@contextmanager
def _as_in_a_job(batch: Batch) -> Iterator[None]:
    """Import this study's plug-ins afresh, and leave the caller's process as it was."""
    folders = [Path(folder) for plugin in plugins_in(batch) for folder in plugin.folders]

    def own_modules() -> dict[str, Any]:
        """The user's modules that these folders have, wherever they were imported from."""
        return {
            name: module
            for name, module in list(sys.modules.items())
            if name != "__main__" and _is_in(folders, name.partition(".")[0])
        }

    earlier, search_path = own_modules(), list(sys.path)
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    for name in earlier:
        del sys.modules[name]
    sys.path[:0] = [str(folder.resolve()) for folder in folders]
    try:
        yield
    finally:
        for name in own_modules():
            del sys.modules[name]
        sys.modules.update(earlier)
        sys.path[:] = search_path
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002


def _is_in(folders: list[Path], package: str) -> bool:
    files = (f"{package}.py", f"{package}/__init__.py")
    return any(is_users_file(folder / file) for folder in set(folders) for file in files)
