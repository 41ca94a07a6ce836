from pathlib import Path

from mixmedoids.study.fetching import fetch
from mixmedoids.study.jobs.logs import job

with job(snakemake) as download:
    fetch(download, Path(snakemake.output.data))
