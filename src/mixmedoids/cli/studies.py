"""The commands for researchers: `init` and `run`."""

import os
import shutil
from argparse import Namespace
from pathlib import Path

from mixmedoids.bundle import PROFILES, SNAKEFILE, STARTER
from mixmedoids.errors import InputError
from mixmedoids.machine import free_memory

STUDY = "study.yaml"


def init_command(arguments: Namespace) -> None:
    folder, files = arguments.folder, sorted(path for path in STARTER.iterdir() if path.is_file())
    if taken := [folder / path.name for path in files if (folder / path.name).exists()]:
        raise InputError(f"{taken[0]} exists already. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path in files:
        shutil.copyfile(path, folder / path.name)
    print(f"Wrote {' and '.join(path.name for path in files)} to {folder}.")
    print("Edit them, then run `mixmedoids run` in that folder.")


def run_command(arguments: Namespace) -> int:
    study, extra = arguments.study, list(arguments.snakemake)
    if study and arguments.papers:
        raise InputError("Give either a study or --papers, not both.")
    if study and study.is_dir():
        os.chdir(study)
        study = Path(STUDY)
    names_one = any(word.startswith("--configfile") for word in extra)
    if not (study or arguments.papers or names_one) and Path(STUDY).exists():
        study = Path(STUDY)
    if study and not study.is_file():
        raise InputError(f"There is no file {study.resolve()}. `mixmedoids init` writes one.")
    # The workflow's own lock ends with the process, so a killed run needs no --unlock.
    options = ["--snakefile", str(SNAKEFILE), "--nolock", "--rerun-incomplete", "--keep-going"]
    if study:
        from mixmedoids.study.spec.config import read_yaml

        read_yaml(study)  # Snakemake would not say where the YAML is wrong
        options += ["--configfile", str(study)]
    if "--profile" in extra[:-1]:
        at = extra.index("--profile") + 1
        if not Path(extra[at]).exists() and (PROFILES / extra[at]).is_dir():
            extra[at] = str(PROFILES / extra[at])
    if not any(word.startswith(("--profile", "--executor", "-e")) for word in extra):
        options += ["--cores", "all", "--resources", f"mem_mb={free_memory() // 10**6}"]
    return _snakemake([*options, "--quiet", "rules", "host", *extra])


def _snakemake(options: list[str]) -> int:
    from snakemake.cli import main

    try:
        main(options)
    except ValueError as error:  # Snakemake's word on an option, such as --config a.b=1
        raise InputError(f"Snakemake refuses an option: {error}") from None
    except SystemExit as end:
        return end.code if isinstance(end.code, int) else int(end.code is not None)
    return 0
