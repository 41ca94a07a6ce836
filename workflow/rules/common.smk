import json

from mixmedoids.workflow import Run, short_errors

with short_errors():
    RUN = Run(config, workflow.configfiles)
OUT = RUN.output
STAMPS = RUN.stamps


def final_outputs(wildcards):
    return RUN.targets()


def batch_files():
    return [f"{job.folder}/{name}.csv" for name, job in RUN.plan.jobs.items()]


def job_of(wildcards):
    return RUN.plan.jobs[wildcards.job]


def job_downloads(wildcards):
    return job_of(wildcards).downloads


def job_mem_mb(wildcards):
    return job_of(wildcards).mem_mb


def job_runtime(wildcards):
    return job_of(wildcards).runtime


def job_spec(wildcards):
    return job_of(wildcards).spec


def all_cores(wildcards):
    return workflow.cores or 1


def fetch_spec(wildcards):
    return RUN.plan.fetches[wildcards.dataset]


def stage_spec(stage):
    # A function, so that Snakemake does not take the braces of JSON for wildcards.
    return lambda wildcards: RUN.plan.specs[stage]


def restore_spec(wildcards):
    return json.dumps(STAMPS)


def summary_mem_mb():
    return 1000 + RUN.plan.fit_count // 1000


def summary_runtime():
    return 15 + RUN.plan.fit_count // 200_000


wildcard_constraints:
    dataset=r"[\w.]+",
    job=r"[\w.-]+",


onstart:
    with short_errors():
        RUN.start()


onsuccess:
    RUN.finish()


onerror:
    RUN.fail()
