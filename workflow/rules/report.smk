rule tables:
    input:
        fits=f"{OUT}/fits.parquet",
        stamp=STAMPS["fits"],
    output:
        verdicts=report(update(f"{OUT}/verdicts.csv"), category="Summary"),
        stamp=report(directory(STAMPS["tables"]), patterns=["{name}.csv"], category="Tables"),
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
        fits=f"{OUT}/fits.parquet",
        stamp=STAMPS["fits"],
    output:
        stamp=report(directory(STAMPS["figures"]), patterns=["{name}.png"], category="Figures"),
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
        provenance=f"{OUT}/provenance.json",
        tables=STAMPS["tables"],
        figures=STAMPS["figures"],
    output:
        page=report(update(f"{OUT}/report.html"), category="Summary"),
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


# Asked for only when a current table or figure was deleted.
rule restore:
    input:
        page=STAMPS["page"],
    output:
        done=temp(touch(RUN.restored)),
    log:
        f"{OUT}/logs/restore.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        spec=restore_spec,
    script:
        "../scripts/restore.py"
