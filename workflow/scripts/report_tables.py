from mixmedoids.report.study import write_tables
from mixmedoids.study.results import publishing
from mixmedoids.study.running import job

with job(snakemake) as spec, publishing(snakemake.output.stamp) as draft:
    write_tables(spec, snakemake.input.fits, draft.folder, draft.top / "verdicts.csv")
