rule tables:
    input:
        fits=rules.collect.output.parquet,
        stamp=STAMPS["fits"],
    output:
        folder=report(directory(f"{OUT}/tables"), patterns=["{name}.csv"], category="Tables"),
        verdicts=report(f"{OUT}/verdicts.csv", category="Summary"),
        stamp=STAMPS["tables"],
    log:
        f"{OUT}/logs/tables.log",
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=summary_mem_mb(),
        runtime=summary_runtime(),
        disk_mb=100,
    params:
        spec=stage_spec("tables"),
    script:
        "../scripts/report_tables.py"


rule figures:
    input:
        fits=rules.collect.output.parquet,
        stamp=STAMPS["fits"],
    output:
        folder=report(directory(f"{OUT}/figures"), patterns=["{name}.png"], category="Figures"),
        stamp=STAMPS["figures"],
    log:
        f"{OUT}/logs/figures.log",
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=summary_mem_mb(),
        runtime=summary_runtime(),
        disk_mb=100,
    params:
        spec=stage_spec("figures"),
    script:
        "../scripts/report_figures.py"


rule page:
    input:
        tables=rules.tables.output.folder,
        figures=rules.figures.output.folder,
        stamps=[STAMPS["tables"], STAMPS["figures"]],
    output:
        page=report(f"{OUT}/report.html", category="Summary"),
        stamp=STAMPS["page"],
    log:
        f"{OUT}/logs/page.log",
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
        disk_mb=100,
    params:
        spec=stage_spec("page"),
    script:
        "../scripts/report_page.py"
