"""Run a study inside the test's own process, without the workflow."""

import csv
import textwrap
from pathlib import Path

from helpers import write_study

from mixmedoids.study.jobs.collecting import collect
from mixmedoids.study.jobs.planning import Plan
from mixmedoids.study.reporting.results import results_of
from mixmedoids.study.runner import Record, run_batch
from mixmedoids.study.serial import from_json
from mixmedoids.study.spec.assembly import study_of
from mixmedoids.study.spec.checks import check_study
from mixmedoids.study.spec.config import Config


def plan_of(path):
    config = Config.of_file(path)
    return Plan(study_of(config), config)


def checked(path):
    plan = plan_of(path)
    check_study(plan.study, plan.config, Path())
    return plan


def run_study(folder, study, plugin=None):
    """Return the results of each experiment. fits.csv and the like are in `folder`/out."""
    if plugin:
        (folder / "mine.py").write_text(textwrap.dedent(plugin))
    plan = checked(write_study(folder, study | {"output": str(out := folder / "out")}))
    (out / "batches").mkdir(parents=True, exist_ok=True)
    paths = [f"{job.folder}/{name}.csv" for name, job in plan.jobs.items()]
    for path, job in zip(paths, plan.jobs.values(), strict=True):
        batch = from_json(job.spec)
        with Path(path).open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow([*Record._fields, *(score.name for score in batch.scores)])
            writer.writerows([*record, *scores] for record, scores in run_batch(batch, out))
    collect(paths, spec := from_json(plan.specs["fits"]), out)
    return results_of(spec, out / "fits.parquet")
