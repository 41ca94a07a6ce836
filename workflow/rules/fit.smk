rule fetch:
    output:
        data=f"{OUT}/data/{{dataset}}.csv",
        types=f"{OUT}/data/{{dataset}}.json",
    log:
        f"{OUT}/logs/fetch/{{dataset}}.log",
    localrule: True  # compute nodes often have no network
    conda:
        "../../environment.yml"
    threads: 1
    params:
        spec=fetch_spec,
    script:
        "../scripts/fetch.py"


rule fit:
    input:
        data=job_downloads,
    output:
        fits=f"{OUT}/batches/{{job}}.csv",
    log:
        f"{OUT}/logs/fit/{{job}}.log",
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=job_mem_mb,
        runtime=job_runtime,
        disk_mb=100,
    params:
        spec=job_spec,
    script:
        "../scripts/fit.py"


# Claims every core so that nothing runs beside it, and then uses one.
use rule fit as fit_timed with:
    output:
        fits=f"{OUT}/timed/{{job}}.csv",
    threads: all_cores


# Snakemake does not delete an output marked `update`; the job replaces it only if it is unedited.
rule collect:
    input:
        batches=batch_files(),
    output:
        csv=update(f"{OUT}/fits.csv"),
        parquet=update(f"{OUT}/fits.parquet"),
        provenance=update(f"{OUT}/provenance.json"),
        stamp=STAMPS["fits"],
    log:
        f"{OUT}/logs/collect.log",
    conda:
        "../../environment.yml"
    threads: 1
    resources:
        mem_mb=summary_mem_mb(),
        runtime=summary_runtime(),
        disk_mb=summary_mem_mb(),
    params:
        spec=stage_spec("fits"),
    script:
        "../scripts/collect.py"
