from mixmedoids.report.study import write_tables
from mixmedoids.study.running import job

with job(snakemake) as spec:
    write_tables(spec, snakemake.input.fits, snakemake.output.folder, snakemake.output.verdicts)
