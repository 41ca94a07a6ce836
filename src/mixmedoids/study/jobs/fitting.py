"""The job that fits one batch, with a row of output for each fit."""

import csv
import logging
import sys
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter

from threadpoolctl import threadpool_limits

from mixmedoids.machine import limited_threads
from mixmedoids.output import atomic_write
from mixmedoids.study.digests import code_of
from mixmedoids.study.jobs.watching import recording_reads
from mixmedoids.study.paths import downloads_in
from mixmedoids.study.plugins import Function
from mixmedoids.study.runner import Batch, Record, run_batch
from mixmedoids.study.serial import objects_in

PROGRESS_SECONDS = 20
log = logging.getLogger(__name__)


def plugins_in(value: object) -> list[Function]:
    return [item for item in objects_in(value) if isinstance(item, Function) and item.is_plugin]


def has_users_code(value: object) -> bool:
    return any(plugin.is_beside_config for plugin in plugins_in(value))


def modules_of(value: object) -> frozenset[str]:
    """Return our modules that a batch starts from: this one, and those of its parts."""
    modules = {__name__}
    for item in objects_in(value):
        modules.add(type(item).__module__)
        if isinstance(item, Function) and not item.is_plugin:
            modules.add(item.module)
    return frozenset(modules)


def fit_batch(batch: Batch, path: str, threads: int) -> None:
    log.info(
        "Fitting replications %d to %d of %s. Distances: %s. Methods: %s.",
        batch.first,
        batch.end - 1,
        batch.source.name,
        ", ".join(distance.name for distance in batch.distances),
        ", ".join(method.name for method in batch.methods),
    )
    plugins = plugins_in(batch)
    libraries = code_of(modules_of(batch))[1] if plugins else {}
    with ExitStack() as stack:
        stack.enter_context(limited_threads(1 if batch.timed else threads))
        partial = stack.enter_context(atomic_write(path))
        file = stack.enter_context(partial.open("w", encoding="utf-8", newline=""))
        stack.enter_context(recording_reads(plugins, libraries, path))
        for method in batch.methods:
            method.warm_up()
        if batch.timed:  # only now, as it reaches only the libraries that are loaded
            stack.enter_context(threadpool_limits(1))
        writer = csv.writer(file)
        writer.writerow([*Record._fields, *(score.name for score in batch.scores)])
        fits, failed, shown = 0, 0, perf_counter()
        for record, scores in run_batch(batch, downloads_in(Path(path).parent.parent)):
            writer.writerow([*record, *scores])
            fits, failed = fits + 1, failed + (record.outcome == "fail")
            if perf_counter() - shown > PROGRESS_SECONDS:
                shown = perf_counter()
                _show_progress(batch, record)
    log.info("Wrote %d fits to %s; %d of them failed.", fits, path, failed)


def _show_progress(batch: Batch, record: Record) -> None:
    done, count = record.replication - batch.first, batch.end - batch.first
    progress = f"{batch.source.name}: {done} of {count} replications"
    log.info(progress)
    print(progress, file=sys.__stderr__)
