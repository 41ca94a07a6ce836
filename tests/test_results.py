"""A study's output folder: nothing of the user's is lost, and one run works in it at a time."""

import shutil
import subprocess
import sys
import time

import pandas as pd
import pytest
from helpers import python, snakemake, write_study

from mixmedoids import InputError
from mixmedoids.ownership import OutputFolder

STUDY = {"simulated": {"n": 30, "k": [2, 3]}, "methods": ["pam", "km"], "replications": 2}
OTHER = STUDY | {"simulated": {"n": [30, 31], "k": 2}}


def run(folder, study, *words, **options):
    return snakemake(folder, "--configfile", write_study(folder, study), *words, **options)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    run(folder := tmp_path_factory.mktemp("finished"), STUDY)
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def test_a_rerun_replaces_only_our_unedited_files(folder):
    results = folder / "results/run"
    (results / "tables/.git").mkdir()
    mine = [results / name for name in ("tables/methods.pdf", "tables/.git/HEAD", "figures/a.png")]
    edited = [results / "tables/methods.tex", results / "report.html"]
    for path in mine + edited:
        path.write_text("mine")
    assert "Nothing to be done" in run(folder, STUDY)
    for path in edited:
        said = run(folder, OTHER, ok=False)
        assert f"{path.name} was edited" in said
        assert "Traceback" not in said
        assert path.read_text() == "mine"
        path.unlink()
    run(folder, OTHER)
    assert [path.read_text() for path in mine] == ["mine"] * 3
    assert "mine" not in [path.read_text() for path in edited]
    assert [path.name for path in results.glob("tables/by_*.csv") if "by_k" in path.name] == []
    assert not (results / "outdated").exists()


def test_a_forced_rerun_keeps_edits_too(folder):
    edited = [folder / "results/run" / name for name in ("report.html", "tables/methods.tex")]
    for path in edited:
        path.write_text("mine")
    for rule in ("page", "tables"):
        assert "was edited" in run(folder, STUDY, "--forcerun", rule, ok=False)
        assert [path.read_text() for path in edited] == ["mine"] * 2


def test_deleted_results_come_back(folder):
    names = ("tables/methods.tex", "figures/by_k.png", "fits.parquet")
    paths = [folder / "results/run" / name for name in names]
    shutil.rmtree(paths[0].parent)
    paths[1].unlink()
    run(folder, STUDY)
    assert all(path.exists() for path in paths)
    paths[2].unlink()
    run(folder, STUDY)
    assert all(path.exists() for path in paths)


def test_no_report_stands_over_the_fits_of_another_study(folder):
    run(folder, OTHER, "--until", "collect")
    results = folder / "results/run"
    assert set(pd.read_csv(results / "fits.csv")["k"]) == {2}
    assert not [*results.glob("report.html"), *results.glob("tables/*"), *results.glob("figures/*")]
    assert (results / "outdated/report.html").exists()


def test_results_without_checksums_are_kept(folder):
    results = folder / "results/run"
    for record in results.rglob(".*.sha256"):
        record.unlink()
    for stamp in results.glob("state/*-*"):  # an older release has other digests
        stamp.rename(f"{stamp}0")
    (results / "provenance.json").unlink()
    (results / "tables/methods.tex").write_text("mine")
    assert "are kept in" in run(folder, STUDY)
    assert (results / "earlier/tables/methods.tex").read_text() == "mine"
    assert "tabular" in (results / "tables/methods.tex").read_text()


def test_one_run_at_a_time_works_in_an_output_folder(tmp_path):
    (first := tmp_path / "first").mkdir()
    (first / "mine.py").write_text(
        "import os, time\n"
        "def start(distances, k, rng):\n"
        "    open('started', 'w').close()\n"
        "    while not os.path.exists('go'):\n"
        "        time.sleep(0.05)\n"
        "    return range(k)\n"
    )
    shared = {"output": str(tmp_path / "shared"), "compare": False}
    write_study(first, STUDY | shared | {"methods": ["mine:start"]})
    running = subprocess.Popen([sys.executable, "-m", "mixmedoids", "run"], cwd=first)
    try:
        while not (first / "started").exists():
            assert running.poll() is None
            time.sleep(0.05)
        refusals = [
            snakemake(first, "--configfile", "study.yaml", ok=False),
            run(tmp_path, OTHER | shared, ok=False),
            python("-m", "mixmedoids", "run", cwd=tmp_path, ok=False),
        ]
        run(tmp_path, OTHER | shared, "--dry-run")
    finally:
        (first / "go").touch()
        assert running.wait() == 0
    assert ["Another run is at work" in said for said in refusals] == [True] * 3
    run(tmp_path, OTHER | shared)
    assert set(pd.read_csv(tmp_path / "shared/fits.csv")["method"]) == {"pam", "km"}


def test_a_dry_run_keeps_no_run_out(folder):
    (folder / "mine.py").write_text(
        "import os, time\n"
        "open('started', 'w').close()\n"
        "while not os.path.exists('go'):\n"
        "    time.sleep(0.05)\n"
        "start = lambda distances, k, rng: range(k)\n"
    )
    write_study(folder, STUDY | {"methods": ["mine:start"]}).rename(folder / "slow.yaml")
    dry = subprocess.Popen(
        [sys.executable, "-m", "mixmedoids", "run", "slow.yaml", "-n"], cwd=folder
    )
    try:
        while not (folder / "started").exists():
            assert dry.poll() is None
            time.sleep(0.05)
        assert "The report is" in run(folder, STUDY | {"title": "Meanwhile"})
    finally:
        (folder / "go").touch()
        assert dry.wait() == 0


def test_an_edit_made_while_the_job_runs_is_kept(tmp_path):
    out = OutputFolder(tmp_path, ".record", "Move it.")
    with out.replacing() as partial:
        (partial / "a").write_text("first")
    with pytest.raises(InputError, match="was edited"), out.replacing() as partial:
        (partial / "a").write_text("second")
        (partial / "b").write_text("second")
        (tmp_path / "a").write_text("mine")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".record", "a"]
    assert (tmp_path / "a").read_text() == "mine"
