from mixmedoids.study.fitting import fit_batch
from mixmedoids.study.running import job

with job(snakemake) as spec:
    fit_batch(spec, list(snakemake.input), snakemake.output.fits, snakemake.threads)
