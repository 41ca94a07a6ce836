from pathlib import Path

from mixmedoids.study.jobs.logs import job
from mixmedoids.study.jobs.results import publishing
from mixmedoids.study.reporting.page import write_page

with job(snakemake) as spec, publishing(snakemake.output.stamp) as draft:
    write_page(
        spec,
        Path(snakemake.input.provenance),
        Path(snakemake.input.tables),
        Path(snakemake.input.figures),
        draft.top / "report.html",
    )
