"""What surrounds a job: its log, its short errors, and the stamp of its outputs."""

import gc
import json
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mixmedoids.errors import InputError

CONTENTS = "contents.json"  # lists the tables or figures of a folder
FAILURE = "error: "
STAGE_OUTPUTS = {
    "fits": ("fits.csv", "fits.parquet"),
    "tables": ("tables", "verdicts.csv"),
    "figures": ("figures",),
    "page": ("report.html",),
}


def check_output(output: str) -> None:
    """A run replaces its files and whole folders, so nothing else may lie there."""
    folder = Path(output)
    paths = [folder / name for names in STAGE_OUTPUTS.values() for name in names]
    foreign = [path for path in paths if path.is_file() and not (folder / "state").is_dir()]
    for path in filter(Path.is_dir, paths):
        listed = json.loads((path / CONTENTS).read_text()) if (path / CONTENTS).is_file() else []
        ours = {
            item["name"] + end for item in listed for end in (".csv", ".md", ".tex", ".png", ".pdf")
        }
        ours |= {CONTENTS, "Thumbs.db"}
        foreign += [
            item for item in path.iterdir() if item.name not in ours and item.name[0] != "."
        ]
    if foreign:
        raise InputError(
            f"{foreign[0]} is not from a run of mixmedoids, and this run would replace it. Move "
            "it, or set another `output`."
        )


@contextmanager
def job(snakemake: Any) -> Iterator[dict[str, Any]]:
    """Yield the job's spec. Bad input ends the job with one line; the log has the traceback."""
    log = Path(snakemake.log[0])
    log.write_text("")
    if stamp := snakemake.output.get("stamp"):
        # The outputs are about to be replaced, so no earlier stamp may vouch for them.
        for earlier in Path(stamp).parent.glob(Path(stamp).name.split("-")[0] + "-*"):
            earlier.unlink()
    try:
        yield json.loads(snakemake.params.spec)
    except InputError as error:
        cause = "".join(traceback.format_exception(error.__cause__)) if error.__cause__ else ""
        log.write_text(f"{FAILURE}{error}\n{cause}", encoding="utf-8")
        sys.exit(f"{FAILURE}{error}")
    if stamp:
        Path(stamp).touch()
    gc.freeze()  # the process is about to end, and need not tidy up


def after_failure(output: str, stamps: dict[str, str], since: float) -> str:
    """Move results of an earlier config out of the way, and return what went wrong."""
    folder, lines = Path(output), []
    logs = [log for log in sorted(folder.glob("logs/**/*.log")) if log.stat().st_mtime >= since]
    for log in logs:
        if (text := log.read_text("utf-8")).startswith(FAILURE):
            lines.append(f"{text.splitlines()[0]}\n  (log: {log})")
    lines = lines[:3] + [f"... and {len(lines) - 3} more in {folder}/logs."] * (len(lines) > 3)
    moved = False
    for stage, stamp in stamps.items():
        for path in (folder / name for name in STAGE_OUTPUTS[stage]):
            if path.exists() and not Path(stamp).exists():
                target = folder / "outdated" / path.name
                target.parent.mkdir(exist_ok=True)
                shutil.rmtree(target, ignore_errors=True)
                moved = bool(path.replace(target))
    lines += [f"The earlier run's results are now in {folder}/outdated."] * moved
    return "\n".join([*lines, "Finished jobs are kept; run again to go on."])
