import time

from mixmedoids.bundle import PAPERS_CONFIG
from mixmedoids.errors import InputError
from mixmedoids.study.config import read_config
from mixmedoids.study.jobs import Study
from mixmedoids.study.running import after_failure

STARTED = time.time()


def load_study():
    """A given config file stands alone; --config amends it, or else the papers' config."""
    paths = workflow.overwrite_configfiles or [PAPERS_CONFIG]
    try:
        study = Study(read_config(paths, workflow.config_settings.config))
        if workflow.is_main_process:
            from mixmedoids.study.checks import check_study

            check_study(study)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    return study


STUDY = load_study()
OUT = STUDY.output
STAMPS = {stage: STUDY.stamp(stage) for stage in STUDY.specs}


def final_outputs():
    return [f"{OUT}/report.html", f"{OUT}/verdicts.csv", f"{OUT}/fits.csv", *STAMPS.values()]


def batch_files():
    folders = {False: "batches", True: "timed"}
    return [f"{OUT}/{folders[job.timed]}/{name}.csv" for name, job in STUDY.jobs.items()]


def fetch_spec(wildcards):
    return STUDY.fetches[wildcards.dataset]


def job_field(name):
    return lambda wildcards: getattr(STUDY.jobs[wildcards.job], name)


def stage_spec(stage):
    # A function, so that Snakemake does not take the braces of JSON for wildcards.
    return lambda wildcards: STUDY.specs[stage]


def summary_mem_mb():
    return 1000 + STUDY.fit_count // 1000


def summary_runtime():
    return 15 + STUDY.fit_count // 200_000


wildcard_constraints:
    dataset=r"[\w.]+",
    job=r"[\w.-]+",


onsuccess:
    if all(Path(path).exists() for path in final_outputs()):
        print(f"The report is {OUT}/report.html", file=sys.stderr)


onerror:
    print(after_failure(OUT, STAMPS, STARTED), file=sys.stderr)
