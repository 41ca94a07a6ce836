"""The tables to look things up in: all means, run times, and how the data were read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from mixmedoids.report.sheets import Sheet
from mixmedoids.study.parts import Part
from mixmedoids.study.reporting.results import DETAILS, Results


def detail_sheets(results: Results) -> Iterator[Sheet]:
    yield _means(results)
    yield _times(results)
    if not all(source.is_random for source in results.experiment.sources):
        yield _data(results)


def _labelled(table: pd.DataFrame, results: Results) -> pd.DataFrame:
    """Put display names in the place of names."""
    experiment = results.experiment
    parts: dict[str, Sequence[Part]] = {
        "data": experiment.sources,
        "distance": experiment.all_distances,
        "method": experiment.methods,
    }
    table = table.copy()
    for kind in parts.keys() & set(table.columns):
        labels = {part.name: part.shown() for part in parts[kind]}
        table[kind] = [labels.get(name, name) for name in table[kind]]
    return table.rename(columns={score.name: score.label for score in experiment.scores})


def _means(results: Results) -> Sheet:
    experiment = results.experiment
    groups = results.fits.assign(failed=results.failed).groupby(
        ["data", "distance", "method"], sort=False
    )
    table = groups[[*(score.name for score in experiment.scores), "total_distance"]].mean()
    table = table.assign(fits=groups.size(), failed=groups["failed"].sum()).reset_index()
    return Sheet(
        experiment.file_name("means"),
        results.section(DETAILS),
        "Means of every combination",
        _labelled(table, results),
        "Failed fits are left out.",
        numbers=table,
        key_columns=3,
    )


def _times(results: Results) -> Sheet:
    experiment = results.experiment
    seconds = results.fits.groupby(["data", "method"], sort=False)["seconds"].median()
    times = 1000 * seconds.unstack("method", sort=False)[[item.name for item in experiment.methods]]
    labelled = times.set_axis([method.shown() for method in experiment.methods], axis=1)
    labelled = labelled.rename(index={source.name: source.label for source in experiment.sources})
    note = "Median milliseconds of one fit on one thread, without the distance and its matrix."
    if not experiment.timed:
        note += " Other jobs ran beside these; set `timed: true` for times to publish."
    return Sheet(
        experiment.file_name("run_times"),
        results.section(DETAILS),
        "Run times",
        labelled.reset_index(allow_duplicates=True),
        note,
        numbers=times.reset_index(allow_duplicates=True),
    )


def _data(results: Results) -> Sheet:
    rows = []
    for source in results.experiment.sources:
        if source.is_random:
            continue
        table, _, k = source.draw(np.random.default_rng(0), results.downloads)
        kinds = defaultdict(list)
        for column in table.columns:
            kinds[column.kind].append(column.name)
        for name, reason in table.left_out.items():
            kinds[f"left out ({reason})"].append(name)
        for skipped in table.skipped:
            kinds["skipped"].append(skipped)
        rows += [
            [source.name, len(table), k or None, kind, ", ".join(names)]
            for kind, names in kinds.items()
        ]
    table = pd.DataFrame(rows, columns=["data", "rows", "k", "used as", "columns"]).astype(
        {"k": "Int64"}
    )
    name, section = results.experiment.file_name("data"), results.section(DETAILS)
    title = "How the data sets were read"
    return Sheet(name, section, title, _labelled(table, results), numbers=table)
