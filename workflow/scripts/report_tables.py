from mixmedoids.study.jobs.logs import job
from mixmedoids.study.jobs.results import publishing
from mixmedoids.writing import write_tables

with job(snakemake) as spec, publishing(snakemake.output.stamp) as draft:
    write_tables(spec, snakemake.input.fits, draft.folder, draft.top / "verdicts.csv")
