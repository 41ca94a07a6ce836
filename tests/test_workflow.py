import json
import os
import signal
import subprocess
import sys
import time
from importlib.metadata import version
from io import StringIO

import pandas as pd
import pytest
from helpers import ROOT, agreement, python, snakemake, typesets, write_study

from mixmedoids import replay

EXAMPLES = ROOT / "config" / "examples"
STUDY = {
    "simulated": {"n": 60, "k": 3},
    "datasets": ["vote"],
    "distances": ["gower", "learned", "marweco"],
    "methods": ["pam", "skm", "varkm"],
    "replications": 4,
    "subsets": {"count": 2},
    "compare": False,
}
FITS = "results/run/fits.csv"


@pytest.fixture(scope="module")
def clean_fits(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    snakemake(folder, "--configfile", write_study(folder, STUDY), "--until", "collect")
    return (folder / FITS).read_text()


def test_the_learned_distance_in_a_study(clean_fits):
    fits = pd.read_csv(StringIO(clean_fits)).query("data != 'vote' and method == 'pam'")
    means = fits.groupby("distance")["ari"].mean()
    assert means["learned"] > means["gower"] + 0.1


def test_results_are_equal_on_one_core_of_a_generic_cpu_at_another_batch_size(tmp_path, clean_fits):
    env = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path / "numba")}
    study = write_study(tmp_path, STUDY | {"batch_size": 3})
    snakemake(tmp_path, "--configfile", study, "--until", "collect", cores=1, env=env)
    assert len(list(tmp_path.glob("results/run/batches/*"))) == 4
    assert (tmp_path / FITS).read_text() == clean_fits


def test_results_are_equal_under_a_cluster_executor(tmp_path, clean_fits):
    cluster = (
        "--executor",
        "cluster-generic",
        "--cluster-generic-submit-cmd",
        "bash submit",
        "--jobs",
        4,
    )
    study = write_study(tmp_path, STUDY | {"seed": 5})
    words = ("--configfile", study, "--config", "seed=0", "--seconds-between-status-checks", 1)
    (tmp_path / "submit").write_text('echo "$1" >> submitted; bash "$1" >&2; echo 1')
    snakemake(tmp_path, *cluster, *words)
    assert len((tmp_path / "submitted").read_text().splitlines()) == 6
    assert (tmp_path / FITS).read_text() == clean_fits


def test_a_killed_run_resumes(tmp_path, clean_fits):
    write_study(tmp_path, STUDY | {"batch_size": 2})
    words = ("-m", "mixmedoids", "run", "--cores", "1")
    run = subprocess.Popen([sys.executable, *words], cwd=tmp_path, start_new_session=True)
    while len(list(tmp_path.glob("results/run/logs/fit/*"))) < 2:
        assert run.poll() is None
        time.sleep(0.01)
    os.killpg(run.pid, signal.SIGKILL)
    run.wait()
    done = {path: path.stat().st_mtime_ns for path in tmp_path.glob("results/run/batches/*.csv")}
    assert 0 < len(done) < 4
    python(*words, cwd=tmp_path)
    assert (tmp_path / FITS).read_text() == clean_fits
    assert any(path.stat().st_mtime_ns == then for path, then in done.items())


def test_a_config_mistake_starts_no_job(tmp_path):
    said = snakemake(
        tmp_path, "--configfile", write_study(tmp_path, STUDY | {"methods": ["pan"]}), ok=False
    )
    assert 'Did you mean "pam"' in said
    assert "Traceback" not in said
    assert not (tmp_path / "results").exists()


def test_own_distances_and_wrong_shapes(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import mixmedoids\n"
        "def scaled(frame, by): return by * mixmedoids.pairwise_distances(frame)\n"
        "def short(distances, k, rng): return [0]\n"
    )
    own = {"function": "mine:scaled", "params": {"by": 2}}
    study = {
        "simulated": {"n": 30},
        "distances": ["gower", own],
        "methods": ["pam"],
        "replications": 1,
    }
    snakemake(tmp_path, "--configfile", write_study(tmp_path, study), "--until", "collect")
    ours, theirs = pd.read_csv(tmp_path / FITS)["total_distance"]
    assert theirs == pytest.approx(2 * ours)
    study = write_study(tmp_path, study | {"methods": ["pam", "mine:short"]})
    said = snakemake(tmp_path, "--configfile", study, ok=False)
    assert 'Method "short" failed on "n=30 k=4", replication 0' in said
    assert "shape (1,)" in said


@pytest.mark.parametrize(
    ("name", "factor", "fits"),
    [("separation", "separation", 480), ("own_data", "distance", 80), ("own_method", "k", 180)],
)
def test_the_examples(tmp_path, name, factor, fits):
    snakemake(tmp_path, "--configfile", EXAMPLES / f"{name}.yaml")
    results = tmp_path / "results" / "run" / name
    found = pd.read_csv(results / "fits.csv")
    assert len(found) == fits
    assert (results / "figures" / f"by_{factor}.pdf").exists()
    assert f'id="by_{factor}"' in (results / "report.html").read_text()
    means = found.groupby("method")["ari"].mean()
    paired = pd.read_csv(results / "tables" / "paired_methods.csv").iloc[0]
    assert paired["difference"] == pytest.approx(means["pam"] - means["skm"], abs=1e-6)
    ranks = pd.read_csv(results / "tables" / "methods.csv")["rank by ari"]
    assert ranks.mean() == pytest.approx((len(means) + 1) / 2)
    if name == "separation":
        cells = pd.read_csv(results / "tables" / "by_separation.csv")
        assert cells.query("score == 'ari' and method == 'pam'")["mean"].is_monotonic_increasing


def test_the_quick_run_gives_no_simulation_verdicts_and_says_so(tmp_path):
    words = ("--configfile", ROOT / "config" / "quick.yaml")
    snakemake(tmp_path, *words)
    results = tmp_path / "results" / "run" / "quick"
    verdicts = pd.read_csv(results / "verdicts.csv")
    assert set(verdicts["paper"]) == {"kariyam2022"}
    assert "gives no simulation verdicts" in (results / "report.html").read_text()
    snakemake(tmp_path, *words, "--report", "snakemake.html")
    assert "published_against_ours" in (tmp_path / "snakemake.html").read_text()


def test_names_stay_text_in_every_form(tmp_path):
    names = ["=1+1", r"[a] <b>$x^$ & 50% \input{x} #_|", "method", "_k"]
    methods = [{"name": name, "base": "km"} for name in names]
    study = {
        "title": "<i>",
        "simulated": {"n": 30, "k": [2, 3]},
        "methods": methods,
        "replications": 2,
    }
    snakemake(tmp_path, "--configfile", write_study(tmp_path, study))
    results = tmp_path / "results" / "run"
    page = (results / "report.html").read_text()
    assert "<b>$" not in page
    assert "<i>" not in page
    assert "&lt;b&gt;$x^$" in page
    for path in (results / "fits.csv", results / "tables" / "methods.csv"):
        assert pd.read_csv(path)["method"].unique().tolist() == ["'=1+1", *names[1:]]
    assert (
        r"\[a\] \<b\>\$x^\$ \& 50% \\input{x} #\_\|" in (results / "tables/methods.md").read_text()
    )
    assert typesets(results / "tables", tmp_path)


def test_a_whole_paper_with_its_own_parts(tmp_path, open_page):
    snakemake(tmp_path, "--configfile", EXAMPLES / "paper.yaml", "--config", "replications=3")
    results = tmp_path / "results" / "run" / "paper"
    page = open_page(results / "report.html", 390, 844)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert "has the best mean ARI" in page.locator(".preface").first.inner_text()
    assert page.locator(".preface").first.bounding_box()["y"] < 300
    provenance = json.loads((results / "provenance.json").read_text())
    assert list(provenance["sources"].values()) == [(EXAMPLES / "mine.py").read_text()]
    assert f"scikit-learn {version('scikit-learn')}" in provenance["libraries"]
    assert "def draw(rng" in page.content()
    for name in ("critical_difference", "pipelines", "pipelines_by_overlap", "by_weight_real"):
        assert (results / "figures" / f"{name}.pdf").exists()
    table = (results / "tables" / "pipelines.tex").read_text()
    assert all(part in table for part in (r"\label{tab:pipelines}", r"\textbf{0.", "Gower + PAM"))
    assert typesets(results / "tables", tmp_path)
    fits = pd.read_csv(results / "fits.csv")
    for _, row in fits.drop_duplicates(["distance", "method"]).iterrows():
        _, classes, labels = replay(results, row)
        assert agreement(classes, labels) == pytest.approx(row["ari"])
    page = (ROOT / "docs/study-results.md").read_text("utf-8")
    python("-c", page.split("```python")[1].split("```")[0], cwd=tmp_path)
    logs = [log.read_text() for log in results.glob("logs/**/*.log")]
    assert all("Done in" in log and "Notice" not in log for log in logs)


def test_a_log_holds_what_a_plugin_said_and_raised(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import warnings\n"
        "def fit(frame, k, rng):\n"
        "    print('so far'), warnings.warn('so good')\n"
        "    return frame['absent']\n"
    )
    study = {"simulated": {"n": 30}, "methods": [{"labels": "mine:fit"}]}
    said = snakemake(tmp_path, "--configfile", write_study(tmp_path, study), ok=False)
    assert "mine.py, line 4, `return frame['absent']` raised KeyError" in said
    assert "Traceback" not in said
    (log,) = tmp_path.glob("results/run/logs/fit/*")
    assert all(part in log.read_text() for part in ("30 rows", "so far", "so good", "Traceback"))


def test_the_workflow_as_a_module(tmp_path, clean_fits):
    (tmp_path / "Snakefile").write_text(
        f"module study:\n    snakefile: {str(ROOT / 'Snakefile')!r}\n    config: {STUDY!r}\n"
        "use rule * from study as study_*\n"
        "onstart:\n    study.onstart()\n"
        "onsuccess:\n    study.onsuccess()\n"
        "rule all:\n    default_target: True\n    input: rules.study_all.input\n"
    )
    assert "The report is" in snakemake(tmp_path, root=tmp_path)
    assert (tmp_path / FITS).read_text() == clean_fits


def test_the_workflow_passes_its_linter():
    assert "good condition" in snakemake(ROOT, "--lint")
