"""The job that joins all batches into one long table."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, get_type_hints

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from mixmedoids.errors import InputError, quoted
from mixmedoids.output import write_csv
from mixmedoids.study.experiments import Experiment, StageSpec
from mixmedoids.study.jobs.provenance import provenance_of
from mixmedoids.study.jobs.reads import accept_rewritten, check_same_reads, reads_of
from mixmedoids.study.jobs.results import PROVENANCE
from mixmedoids.study.parts import Level, Part
from mixmedoids.study.runner import Record
from mixmedoids.study.stored import StoredStudy, write_fits

ONLY_IN_PARQUET = ["seconds", "data_checksum", "labels_checksum"]
_ARROW_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    int | None: pa.int64(),
    float | None: pa.float64(),
}


def collect(batches: Sequence[str], spec: StageSpec, folder: Path) -> None:
    """Rows follow the config's order, whatever the batches."""
    if Path(batches[0]).parent.parent != Path(spec.output):
        raise InputError("A module's `prefix` would hide results from the study. Set `output`.")
    reads = reads_of(batches)
    check_same_reads(reads.values())
    accept_rewritten(reads)
    experiments = spec.study.experiments
    scores = list(dict.fromkeys(score.name for item in experiments for score in item.scores))
    fits = _read(batches, scores)
    _check_same_data(fits)
    _warn_of_total_failure(fits)
    parts = [_ordered(fits[fits["experiment"] == item.name], item) for item in experiments]
    factors = pd.concat(map(_factors, parts, experiments))
    fits = pd.concat(parts)
    later = ["clusters", "data_checksum", "labels_checksum"]
    fits = fits[[*fits.columns.drop([*scores, *later]), *scores, *later]]
    for key, levels in factors.items():
        fits[key] = _one_type(levels)
    fits = fits.astype(dict.fromkeys(["k", "iterations", "clusters", "labels_checksum"], "Int64"))
    if not fits["k"].hasnans:
        fits = fits.astype({"k": int})
    write_csv(fits.drop(columns=ONLY_IN_PARQUET), folder / "fits.csv")
    working_folder = os.path.relpath(Path.cwd(), Path(spec.output).resolve())
    write_fits(fits, StoredStudy(spec.study, working_folder), folder / "fits.parquet")
    (folder / PROVENANCE).write_text(provenance_of(spec.study, reads.values()).as_json(), "utf-8")


def _read(batches: Sequence[str], scores: list[str]) -> pd.DataFrame:
    types = {name: _ARROW_TYPES[kind] for name, kind in get_type_hints(Record).items()}
    options = {
        "parse_options": csv.ParseOptions(newlines_in_values=True),
        "convert_options": csv.ConvertOptions(
            column_types=types | dict.fromkeys(scores, pa.float64())
        ),
    }
    tables = [csv.read_csv(batch, **options) for batch in batches]
    return pa.concat_tables(tables, promote_options="default").to_pandas()


def _check_same_data(fits: pd.DataFrame) -> None:
    """Pipelines run in separate jobs, and compare only if each job drew the same tables."""
    versions = fits.groupby(["experiment", "data", "replication"])["data_checksum"].nunique()
    if (versions > 1).any():
        _, name, replication = versions.idxmax()
        raise InputError(
            f"{quoted(name)} gave two different tables for replication {replication}. Let its "
            "generator draw all random numbers from `rng`."
        )


def _warn_of_total_failure(fits: pd.DataFrame) -> None:
    always_fails = (fits["outcome"] == "fail").groupby(fits["method"]).all()
    for method in always_fails.index[always_fails]:
        warning = (
            f"Every fit of {quoted(method)} failed. If it is yours, see that it returns labels."
        )
        for stream in (sys.stderr, sys.__stderr__):  # the log, and the terminal
            print(warning, file=stream)


def _ordered(fits: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    distances = [distance.name for distance in experiment.all_distances]
    orders = {
        "data": [source.name for source in experiment.sources],
        "distance": list(dict.fromkeys([*distances, *fits["distance"].unique()])),
        "method": [method.name for method in experiment.methods],
    }

    def position(cells: pd.Series) -> Any:
        return pd.Index(orders[cells.name]).get_indexer(cells) if cells.name in orders else cells

    return fits.sort_values(["data", "replication", "subset", "distance", "method"], key=position)


def _factors(fits: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    """Return a column for each factor that the experiment varies or sweeps."""
    columns = {}
    for key in experiment.varied_factors:
        levels = fits["data"].map(_levels(experiment.sources, key))
        if key not in fits:
            columns[key] = levels
        elif (levels.notna() & (levels != fits[key])).any():  # as n does, under subsets
            columns[f"setting_{key}"] = levels
    swept: Mapping[str, Sequence[Part]] = {
        "distance": experiment.all_distances,
        "method": experiment.methods,
    }
    for kind, parts in swept.items():
        for key in dict.fromkeys(key for part in parts for key in part.factors):
            columns[key] = fits[kind].map(_levels(parts, key))
    return pd.DataFrame(columns, index=fits.index)


def _levels(parts: Iterable[Part], key: str) -> pd.Series:
    levels: dict[str, Level] = {
        part.name: part.factors[key] for part in parts if key in part.factors
    }
    return pd.Series(levels, dtype=object)


def _one_type(levels: pd.Series) -> pd.Series:
    if any(isinstance(level, str) for level in levels.unique()):
        return levels.astype(str)
    is_whole = all(isinstance(level, int) for level in levels.dropna().unique())
    return levels.astype("Int64" if is_whole else float)
