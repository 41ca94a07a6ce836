from mixmedoids.report.study import write_figures
from mixmedoids.study.running import job

with job(snakemake) as spec:
    write_figures(spec, snakemake.input.fits, snakemake.output.folder)
