"""What surrounds a job and a run: logs, short errors, and the last word."""

import gc
import json
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mixmedoids.errors import InputError
from mixmedoids.study.results import keep_unrecorded_results, lock, restore_missing, set_aside

if TYPE_CHECKING:
    from mixmedoids.study.jobs import Study

FAILURE = "error: "
MOST_SHOWN = 3


@contextmanager
def job(snakemake: Any) -> Iterator[dict[str, Any]]:
    """Yield the job's spec. Bad input ends the job with one line; the log has the traceback."""
    log = Path(snakemake.log[0])
    log.write_text("")
    try:
        yield json.loads(snakemake.params.spec)
    except InputError as error:
        cause = "".join(traceback.format_exception(error.__cause__)) if error.__cause__ else ""
        log.write_text(f"{FAILURE}{error}\n{cause}", encoding="utf-8")
        sys.exit(f"{FAILURE}{error}")
    gc.freeze()  # the process is about to end, and need not tidy up


def take_over(study: "Study") -> None:
    """Make the output folder this run's, until the process ends."""
    lock(Path(study.output).resolve())
    if folder := keep_unrecorded_results(Path(study.output)):
        print(
            f"An older release's results may have been edited, and are kept in {folder}.",
            file=sys.stderr,
        )
    restore_missing(Path(study.output), study.stamps)
    study.versions.save()


def after_failure(output: str, stamps: Mapping[str, str], since: float) -> str:
    """Move results of an earlier config out of the way, and return what went wrong."""
    folder, lines = Path(output), []
    logs = [log for log in sorted(folder.glob("logs/**/*.log")) if log.stat().st_mtime >= since]
    for log in logs:
        if (text := log.read_text("utf-8")).startswith(FAILURE):
            lines.append(f"{text.splitlines()[0]}\n  (log: {log})")
    if len(lines) > MOST_SHOWN:
        lines[MOST_SHOWN:] = [f"... and {len(lines) - MOST_SHOWN} more in {folder}/logs."]
    for stage, stamp in stamps.items():
        if not Path(stamp).exists():
            set_aside(folder, stage)
    if (folder / "outdated").is_dir():
        lines.append(f"The earlier run's results are in {folder}/outdated.")
    return "\n".join([*lines, "Finished jobs are kept; run again to go on."])
