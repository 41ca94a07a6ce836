"""Each job's log: what it did, what it printed and, last of all, how it ended."""

import gc
import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from time import perf_counter
from typing import Any

from mixmedoids.errors import InputError, printable
from mixmedoids.study.serial import from_json

FAILURE = "error: "
MOST_SHOWN = 3
log = logging.getLogger("mixmedoids")


@contextmanager
def job(snakemake: Any) -> Iterator[Any]:
    """Yield the job's spec. Bad input ends the job with one line; the log has the traceback."""
    began = perf_counter()
    # The file stays open, as threads and libraries may write to it until the process ends.
    file = Path(snakemake.log[0]).open("w", 1, "utf-8", "backslashreplace")  # noqa: SIM115
    handler = logging.StreamHandler(file)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        with redirect_stdout(file), redirect_stderr(file):
            log.info("Rule %s began.", snakemake.rule)
            yield from_json(snakemake.params.spec)
    except InputError as error:
        if error.__cause__:
            traceback.print_exception(error.__cause__, file=file)
        print(f"\n{FAILURE}{printable(str(error))}", file=file)
        sys.exit(f"{FAILURE}{error}")
    except Exception as error:
        traceback.print_exception(error, file=file)
        print(f"\n{FAILURE}{printable(repr(error))}", file=file)
        sys.exit(f"{FAILURE}{error!r}")
    log.info("Done in %.1f s.", perf_counter() - began)
    gc.freeze()  # the process is about to end, and need not tidy up


def failures(output: Path, since: float) -> list[str]:
    """Return what went wrong in the jobs of this run."""
    lines = []
    for path in sorted(output.glob("logs/**/*.log")):
        if path.stat().st_mtime >= since:
            last = path.read_text("utf-8", "replace").rstrip().rpartition("\n")[2]
            if last.startswith(FAILURE):
                lines.append(f"{last}\n  (log: {path})")
    if len(lines) > MOST_SHOWN:
        lines[MOST_SHOWN:] = [f"... and {len(lines) - MOST_SHOWN} more in {output}/logs."]
    return lines
