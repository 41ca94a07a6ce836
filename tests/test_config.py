import json
import shutil
from inspect import signature

import pandas as pd
import pytest
import yaml
from helpers import DATA, ROOT, write_study
from studies import checked, plan_of, run_study

from mixmedoids import InputError, generate_clusters
from mixmedoids.study.jobs.results import check_output
from mixmedoids.study.sources.generators import gaussian
from mixmedoids.study.spec.config import Config
from mixmedoids.study.spec.models import StudyEntry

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
        (BASE + "methods: [{name: skm, ties: randm}]", ["methods[0].ties", '"random"']),
        (BASE + "methods: [{name: kprototypes, ties: last}]", ["`ties` does not go with"]),
        (BASE + "methods: [{name: value_blocks, params: {a: 1}}]", ["no parameters"]),
        (BASE + "scores: [{name: f, base: class_f}]", ["scores[0]", '"class_f_measure"']),
        (BASE + "datasets: [{name: heart, fill: {thall: 7}}]", ["datasets[0]", '"thal"']),
        (BASE + "datasets: [{name: heart, fill: {thal: 8}}]", ['"8"', "Choose from: 3, 6, 7"]),
        (BASE + "datasets: [{name: heart, fill: {age: old}}]", ['"old"', "Use a number"]),
        (BASE + "datasets: [{name: heart, only_classes: [0, 2]}]", ['"2"', "no row has"]),
        ("experiments: {a: {datasets: [iris], reading: {text: x}}}", ["Add `paper`"]),
        (BASE + "title: Again", ["line 3", "each key once"]),
        (BASE + "methods: [pam", ["Correct the YAML"]),
        (BASE + "simulated: {n: 40}", ['line 3: found duplicate key "simulated". Correct']),
        ("simulated: {n: 5, k: [2, 9]}", ["line 1: simulated", "k=9 is more than n=5"]),
        ("simulated: {n: 2000000}", ["line 1: simulated", "32,000.0 GB"]),
        (BASE + "methods: ['mine.py:f']", ["methods[0]", "Write mine:f"]),
        (BASE + "methods: [{name: x, start: mine.f}]", ["methods[0]", "module:function"]),
        (BASE + "methods: [{name: skm, restarts: [1, 5]}]", ["restarts", "sweep: {restarts"]),
        (BASE + "methods: [{name: skm, sweep: {restarts: [0]}}]", ["sweep.restarts", "at least 1"]),
        (BASE + "methods: [{name: pam, sweep: {starts: [1]}}]", ["methods[0]", '"starts"']),
        (BASE + "methods: [kprototype]", ['"kprototypes"']),
        (BASE + "methods: [{name: famd_kmeans, params: {axis: 2}}]", ['Did you mean "axes"']),
        (BASE + "methods: [{name: famd_kmeans, max_iter: 2}]", ["`max_iter` does not go"]),
        (BASE + "methods: [{estimator: 'sklearn.cluster:KMean'}]", ['Did you mean "KMeans"']),
        (BASE + "methods: [{estimator: 'sklearn.cluster:KMeans', input: frame}]", ["encoded"]),
        (BASE + "methods: [{estimator: 'sklearn.cluster:KMeans', params: {ninit: 2}}]", ["n_init"]),
        (BASE + "methods: [{estimator: 'fractions:Fraction'}]", ["no scikit-learn estimator"]),
        (BASE + "distances: [{name: gower, sweep: {omgea: [1]}}]", ['"omgea"', "omega"]),
        (BASE + "choose_k: silhouete", ["line 3: choose_k", '"silhouette"']),
        (BASE + "choose_k: {rule: silhouette, most: 40}", ["k=40", "only 30 rows"]),
        (BASE + "choose_k: {most: 4}", ["choose_k", "Add `rule`"]),
        (BASE + "scores: [{name: seed, function: 'math:hypot'}]", ["scores[0]", '"seed"']),
        (BASE + "subsets: {fraction: 2}", ["subsets.fraction", "at most 1"]),
        ("simulated: {generator: latnt}", ['Did you mean "latent"']),
        ("simulated: {generator: latent, separation: 0}", ["no parameter `separation`"]),
        ("simulated: {generator: latent, strength: 1}", ["simulated.strength", "`params`"]),
        ("simulated: {missing: [0, 5]}", ["simulated.missing[1]", "below 1"]),
        ("simulated: [{n: 9}, {n: [9, x]}]", ["simulated[1].n[1]", "whole number"]),
        ("simulated: {columns: {numeric: [2, 4]}}", ["columns.numeric", "list of mixes"]),
        ("simulated: {sizes: equl}", ['Did you mean "equal"']),
        ("simulated: {k: 3, sizes: [1, 2]}", ["k=3 positive"]),
        ("simulated: {n: 900000}\nmethods: [famd_kmeans]\nscores: [gower_silhouette]", ["GB"]),
        (BASE + "factor_labels: {skwe: S}", ["line 3: factor_labels", '"skew"']),
        ("title: Mine", ["nothing to cluster"]),
        ("", ["holds no"]),
    ],
)
def test_a_mistake_is_refused_with_its_place(tmp_path, text, parts):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError) as caught:
        checked(tmp_path / "mine.yaml")
    assert all(part in str(caught.value) for part in ["mine.yaml", *parts]), caught.value


@pytest.mark.parametrize("name", ["tables/contents.json", "fits.csv", "report.html"])
def test_a_run_replaces_no_file_that_is_not_its_own(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    plan = plan_of(write_study(tmp_path, {"simulated": {}, "output": str(tmp_path)}))
    with pytest.raises(InputError, match=f"{name} was edited or not written by"):
        check_output(plan.output, plan.stamps)


def test_a_missing_class_is_refused(tmp_path):
    (tmp_path / "own.csv").write_text("x,class\n1.5,a\n2.5,?\n3.5,b\n")
    with pytest.raises(InputError, match=r'holds "\?" in row 2'):
        checked(write_study(tmp_path, {"datasets": [{"file": "own.csv"}]}))


def test_moving_the_folder_keeps_the_jobs(tmp_path, monkeypatch):
    found = []
    for name in ("here", "there"):
        monkeypatch.chdir(folder := shutil.copytree(ROOT / "config/examples", tmp_path / name))
        found.append([list(plan_of(path).jobs) for path in sorted(folder.glob("*.yaml"))])
    assert found[0] == found[1]


def test_a_setting_has_the_defaults_of_the_generator():
    defaults = {
        name: item.default for name, item in signature(generate_clusters).parameters.items()
    }
    defaults["columns"] = {kind: defaults[kind] for kind in ("numeric", "binary", "categorical")}
    _, *parameters = signature(gaussian).parameters.values()
    assert [item.default for item in parameters] == [defaults[item.name] for item in parameters]


def jobs(folder, study):
    return plan_of(write_study(folder, study)).jobs


def numbers(folder, study):
    fits = run_study(folder, study)["study"].fits.loc[:, :"rand"]
    return set(fits.drop(columns="seconds").itertuples(index=False))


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
    study = plan_of(write_study(tmp_path, {"simulated": grid, "replications": 20_000}))
    assert study.fit_count == 1_000_000
    assert len(study.jobs) < 500


def test_a_config_of_format_1_gives_the_fits_that_it_gave(tmp_path, monkeypatch):
    monkeypatch.chdir(DATA / "format1")
    config = Config.of_file(DATA / "format1" / "study.yaml")
    run_study(tmp_path, config.values)
    then = pd.read_csv(DATA / "format1_fits.csv")
    now = pd.read_csv(tmp_path / "out" / "fits.csv")
    pd.testing.assert_frame_equal(now.iloc[:, : then.shape[1]], then, rtol=1e-9)


@pytest.mark.parametrize("path", sorted((ROOT / "config").glob("*.yaml")))
def test_the_shipped_configs_are_valid(path):
    assert checked(path).jobs


def test_a_study_says_which_rows_it_skipped(tmp_path, capsys):
    entry = {"file": str(DATA / "reading" / "footnote.csv"), "class": "soil"}
    checked(write_study(tmp_path, {"datasets": [entry]}))
    assert "footnote: skipped 2 row(s) below the table" in capsys.readouterr().err


def test_the_schema_is_that_of_the_types():
    schema = json.loads((ROOT / "workflow/schemas/config.schema.json").read_text())
    assert schema == StudyEntry.model_json_schema(), "Run `make schema`."


def test_a_file_keeps_its_meaning_when_snakemake_reads_it(tmp_path):
    text = "datasets: [{file: a.csv, types: {ordinal: {x: [no, yes]}}}]\nmemory_gb: 1e1\nseed: 1\n"
    (path := tmp_path / "study.yaml").write_text(text)
    config = Config.of_workflow(yaml.safe_load(text) | {"seed": 2, "compare": "false"}, [path])
    assert config.entry.datasets[0].types.ordinal == {"x": ["no", "yes"]}
    assert (config.entry.memory_gb, config.entry.seed, config.entry.compare) == (10, 2, False)
    assert "line 2" in config.where(("memory_gb",))


def test_so_does_a_section_of_it_and_a_merged_mapping(tmp_path):
    text = "other: 1\nstudy:\n  simulated: {separation: 1e-1, n: 50}\n"
    (path := tmp_path / "parent.yaml").write_text(text)
    config = Config.of_workflow(yaml.safe_load(text)["study"], [path])
    assert config.entry.simulated.separation == 0.1
    assert "line 3" in config.where(("simulated",))
    path.write_text("simulated: {separation: 1e-1, n: 50}")
    merged = Config.of_workflow({"simulated": {"separation": "1e-1", "n": 9}}, [path])
    assert merged.values == {"simulated": {"separation": 0.1, "n": 9}}


def test_an_old_method_may_have_the_name_of_a_baseline(study):
    fits = study(simulated={"n": 30}, methods=[{"name": "hierarchical", "start": "build"}]).fits
    assert fits["total_distance"].notna().all()
