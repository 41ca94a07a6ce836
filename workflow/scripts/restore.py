from pathlib import Path

from mixmedoids.study.jobs.logs import job
from mixmedoids.study.jobs.results import restore_missing

with job(snakemake) as stamps:
    restore_missing(Path(snakemake.output.done).parents[1], stamps)
