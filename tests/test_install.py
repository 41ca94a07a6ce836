"""Installed outside the checkout, with nothing but the runtime dependencies."""

import shutil
import subprocess

import pandas as pd
import pytest
from helpers import ROOT, python


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    for name in ("src", "workflow", "config"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in (
        "Snakefile",
        "pyproject.toml",
        "README.md",
        "LICENSE",
        "environment.yml",
        "requirements.txt",
    ):
        shutil.copy(ROOT / name, folder)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for words in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def interpreter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    python("-m", "venv", folder, cwd=folder)
    python(
        "-m",
        "pip",
        "install",
        "-r",
        ROOT / "requirements.txt",
        cwd=folder,
        executable=folder / "bin/python",
    )
    return folder / "bin" / "python"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_study_runs_in_an_empty_folder(repository, interpreter, tmp_path, source):
    target = f"git+{repository.as_uri()}"
    if source == "wheel":
        python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=repository)
        (target,) = tmp_path.glob("*.whl")
    options = {"cwd": tmp_path, "executable": interpreter}
    python("-m", "pip", "uninstall", "--yes", "mixmedoids", **options)
    python("-m", "pip", "install", "--no-index", "--no-build-isolation", target, **options)
    command = {"executable": interpreter.with_name("mixmedoids")}
    python("init", "mine", cwd=tmp_path, **command)
    study = tmp_path / "mine" / "study.yaml"
    if source == "git":
        study.write_text(study.read_text().replace("# - {name:", "- {name:"))
    python("run", cwd=study.parent, **command)
    methods = pd.read_csv(study.parent / "results/run/tables/methods.csv")["method"].tolist()
    assert methods == ["pam", "skm", "skm_50", "farthest", "mixture"][: 5 if source == "git" else 2]
    assert "fit_timed" in python("run", "--dry-run", cwd=tmp_path, **command)
