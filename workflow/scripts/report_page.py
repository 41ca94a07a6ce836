from mixmedoids.report.page import write_study_page
from mixmedoids.study.running import job

with job(snakemake) as spec:
    write_study_page(spec, snakemake.input.tables, snakemake.input.figures, snakemake.output.page)
