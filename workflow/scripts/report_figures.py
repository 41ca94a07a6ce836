from mixmedoids.study.jobs.logs import job
from mixmedoids.study.jobs.results import publishing
from mixmedoids.writing import write_figures

with job(snakemake) as spec, publishing(snakemake.output.stamp) as draft:
    write_figures(spec, snakemake.input.fits, draft.folder)
