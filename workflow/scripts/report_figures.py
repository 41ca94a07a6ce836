from mixmedoids.report.study import write_figures
from mixmedoids.study.results import publishing
from mixmedoids.study.running import job

with job(snakemake) as spec, publishing(snakemake.output.stamp) as draft:
    write_figures(spec, snakemake.input.fits, draft.folder)
