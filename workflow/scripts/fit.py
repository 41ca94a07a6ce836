from mixmedoids.study.jobs.fitting import fit_batch
from mixmedoids.study.jobs.logs import job

with job(snakemake) as batch:
    fit_batch(batch, snakemake.output.fits, snakemake.threads)
