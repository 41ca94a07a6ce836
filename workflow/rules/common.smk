import time
from contextlib import contextmanager

from mixmedoids.bundle import PAPERS_CONFIG
from mixmedoids.errors import InputError
from mixmedoids.study.config import read_config
from mixmedoids.study.jobs import Study
from mixmedoids.study.results import STAGES, clear_outdated
from mixmedoids.study.running import after_failure, take_over

STARTED = time.time()


@contextmanager
def short_errors():
    try:
        yield
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


def load_study():
    """A given config file stands alone; --config amends it, or else the papers' config."""
    paths = workflow.overwrite_configfiles or [PAPERS_CONFIG]
    with short_errors():
        study = Study(read_config(paths, workflow.config_settings.config), workflow.is_main_process)
        if workflow.is_main_process:
            from mixmedoids.study.checks import check_study

            # Lock before Snakemake looks at the folder; a new one is made only when jobs start.
            if Path(study.output).is_dir() and not workflow.output_settings.dryrun:
                take_over(study)
            check_study(study)
    return study


STUDY = load_study()
OUT = STUDY.output
STAMPS = STUDY.stamps


def final_outputs():
    names = [name for stage in STAGES.values() for name in stage.files]
    return [*(f"{OUT}/{name}" for name in names), *STAMPS.values()]


def batch_files():
    return [f"{job.folder}/{name}.csv" for name, job in STUDY.jobs.items()]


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


onstart:
    with short_errors():
        take_over(STUDY)


onsuccess:
    if all(Path(path).exists() for path in final_outputs()):
        clear_outdated(Path(OUT))
        print(f"The report is {OUT}/report.html", file=sys.stderr)


onerror:
    print(after_failure(OUT, STAMPS, STARTED), file=sys.stderr)
