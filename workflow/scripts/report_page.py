from mixmedoids.report.page import write_study_page
from mixmedoids.study.results import publishing
from mixmedoids.study.running import job

with job(snakemake) as spec, publishing(snakemake.output.stamp) as draft:
    write_study_page(
        spec, snakemake.input.tables, snakemake.input.figures, draft.top / "report.html"
    )
