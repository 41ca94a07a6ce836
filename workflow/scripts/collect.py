from mixmedoids.study.collecting import collect
from mixmedoids.study.results import publishing
from mixmedoids.study.running import job

with job(snakemake) as spec, publishing(snakemake.output.stamp) as draft:
    collect(list(snakemake.input), spec["outline"], draft.top)
