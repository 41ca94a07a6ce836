from mixmedoids.study.fetching import fetch
from mixmedoids.study.running import job

with job(snakemake) as spec:
    fetch(spec, snakemake.output.data)
