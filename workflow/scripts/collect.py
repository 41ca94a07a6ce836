from mixmedoids.study.jobs.collecting import collect
from mixmedoids.study.jobs.logs import job
from mixmedoids.study.jobs.results import publishing

with job(snakemake) as spec, publishing(snakemake.output.stamp) as draft:
    collect(list(snakemake.input), spec, draft.top)
