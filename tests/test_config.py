import json
import shutil
from inspect import signature

import pytest
from helpers import DATA, ROOT, write_study

from mixmedoids import InputError, generate_clusters
from mixmedoids.study.checks import check_study
from mixmedoids.study.config import read_config
from mixmedoids.study.fitting import fits
from mixmedoids.study.grid import SETTING_DEFAULTS
from mixmedoids.study.jobs import Study

BASE = "title: Mine\nsimulated: {n: 30}\n"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (BASE + "replicatons: 3", ["line 3", 'Did you mean "replications"']),
        (BASE + "distances:\n  - gower\n  - wishard", ["line 5: distances[1]", '"wishart"']),
        (BASE + "methods: [pam, {name: skm, restart: 3}]", ["methods[1].restart", '"restarts"']),
        (BASE + "methods: [{name: x, start: centrl}]", ["methods[0]", '"central"']),
        (BASE + "methods: [pam, pam]", ["methods[1]", "twice"]),
        (BASE + "methods: []", ["line 3: methods", "empty"]),
        (BASE + "methods: ['absent:f']", ["methods[0]", "no file absent.py"]),
        (BASE + "scores: [rnd]", ["scores[0]", '"rand"']),
        (BASE + "replications: 2.0", ["line 3", "whole number"]),
        (BASE + "distances: [{name: gower, weights: {n9: 2}}]", ['"n9"']),
        (BASE + "datasets: [irs]", ["datasets[0]", '"iris"']),
        (BASE + "datasets: [{file: gone.csv}]", ["line 3", "no file", "gone.csv"]),
        (BASE + "datasets: [{name: iris, k: 200}]", ["datasets[0]", "k=200"]),
        (BASE + "datasets: [{name: iris, class: clas}]", ['Did you mean "class"']),
        (BASE + "title: Again", ["line 3", "each key once"]),
        (BASE + "methods: [pam", ["Correct the YAML"]),
        ("simulated: {n: 5, k: [2, 9]}", ["line 1: simulated", "k=9 is more than n=5"]),
        ("simulated: {n: 2000000}", ["line 1: simulated", "32,000.0 GB"]),
        (BASE + "methods: ['mine.py:f']", ["methods[0]", "Write mine:f"]),
        (BASE + "methods: [{name: x, start: mine.f}]", ["methods[0]", "module:function"]),
        ("title: Mine", ["nothing to cluster"]),
        ("", ["holds no"]),
    ],
)
def test_a_mistake_is_refused_with_its_place(tmp_path, text, parts):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError) as caught:
        check_study(Study(read_config([tmp_path / "mine.yaml"])))
    assert all(part in str(caught.value) for part in ["mine.yaml", *parts]), caught.value


@pytest.mark.parametrize("name", ["tables/contents.json", "fits.csv", "report.html"])
def test_a_run_replaces_no_file_that_is_not_its_own(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    config = read_config([write_study(tmp_path, {"simulated": {}, "output": str(tmp_path)})])
    with pytest.raises(InputError, match=f"{name} was edited or not written by"):
        check_study(Study(config))


def test_a_missing_class_is_refused(tmp_path):
    (tmp_path / "own.csv").write_text("x,class\n1.5,a\n2.5,?\n3.5,b\n")
    with pytest.raises(InputError, match=r'holds "\?" in row 2'):
        check_study(
            Study(read_config([write_study(tmp_path, {"datasets": [{"file": "own.csv"}]})]))
        )


def test_moving_the_folder_keeps_the_jobs(tmp_path, monkeypatch):
    found = []
    for name in ("here", "there"):
        monkeypatch.chdir(folder := shutil.copytree(ROOT / "config/examples", tmp_path / name))
        found.append([Study(read_config([path])).jobs for path in sorted(folder.glob("*.yaml"))])
    assert found[0] == found[1]


def test_a_setting_has_the_defaults_of_the_generator():
    defaults = {
        name: item.default for name, item in signature(generate_clusters).parameters.items()
    }
    defaults["columns"] = {kind: defaults[kind] for kind in ("numeric", "binary", "categorical")}
    assert {key: defaults[key] for key in SETTING_DEFAULTS} == SETTING_DEFAULTS


def jobs(folder, study):
    return Study(read_config([write_study(folder, study)])).jobs


def numbers(folder, study):
    rows = [row for job in jobs(folder, study).values() for row in fits(json.loads(job.spec), [])]
    return {tuple(row[:12] + row[13:]) for row in rows}  # all but the seconds


def test_growing_a_study_changes_no_number(tmp_path):
    study = {"simulated": {"n": 40, "k": 3}, "methods": ["km", "skm"], "replications": 2}
    study["subsets"] = {"count": 2}
    grown = {
        "simulated": {"n": [30, 40], "k": [2, 3]},
        "distances": ["podani", "gower"],
        "methods": ["pam", "skm", "km"],
        "replications": 3,
        "subsets": {"count": 3},
        "batch_size": 2,
    }
    assert numbers(tmp_path, study) < numbers(tmp_path, grown)
    assert not numbers(tmp_path, study) & numbers(tmp_path, study | {"seed": 1})


def test_growing_a_study_keeps_the_old_jobs(tmp_path):
    study = {"simulated": {"k": 3}, "datasets": ["iris"], "replications": 100}
    grown = {"simulated": {"k": [2, 3]}, "datasets": ["wine", "iris"], "replications": 1000}
    assert set(jobs(tmp_path, study)) < set(jobs(tmp_path, grown))


def test_resources_follow_the_size_of_a_job(tmp_path):
    small, large = jobs(tmp_path, {"simulated": {"n": [100, 10_000]}, "replications": 50}).values()
    assert large.mem_mb - small.mem_mb == 800
    assert large.runtime > small.runtime


def test_a_million_fits_need_few_jobs(tmp_path):
    grid = {"n": [100, 200, 500, 1000, 2000], "k": [3, 4, 6, 8, 10]}
    study = Study(read_config([write_study(tmp_path, {"simulated": grid, "replications": 20_000})]))
    assert study.fit_count == 1_000_000
    assert len(study.jobs) < 500


def test_a_config_of_format_1_opens():
    study = Study(read_config([DATA / "format1" / "study.yaml"]))
    check_study(study)
    assert study.fit_count == 144


@pytest.mark.parametrize("path", sorted((ROOT / "config").glob("*.yaml")))
def test_the_shipped_configs_are_valid(path):
    study = Study(read_config([path]))
    check_study(study)
    assert study.jobs


def test_a_study_says_which_rows_it_skipped(capsys):
    path = DATA / "reading" / "footnote.csv"
    check_study(
        Study(
            read_config(
                [ROOT / "config/quick.yaml"],
                {"experiments": {"own": {"datasets": [{"file": str(path), "class": "soil"}]}}},
            )
        )
    )
    assert "footnote: skipped 2 row(s) below the table" in capsys.readouterr().err
