from mixmedoids.study.collecting import collect
from mixmedoids.study.running import job

with job(snakemake) as spec:
    collect(list(snakemake.input), spec["outline"], snakemake.output.csv, snakemake.output.parquet)
