import os
import shutil

import pandas as pd
import pytest
from helpers import ROOT, as_written, python

from mixmedoids import KMedoids, explore, generate_clusters, read_table
from mixmedoids.cli.arguments import parse
from mixmedoids.clustering.methods import METHODS
from mixmedoids.datasets.catalogue import CATALOGUE, snapshot
from mixmedoids.distances.metrics import METRIC_NAMES
from mixmedoids.explore.exploration import Exploration

PARCELS = ROOT / "config" / "examples" / "parcels.csv"
CLUSTER = ("cluster", PARCELS, "-k", 3, "--out", "out")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_command_the_estimator_and_predict_agree(cli):
    options = (
        "--ignore",
        "route",
        "--ordinal",
        "size=small,medium,large",
        "--weight",
        "weight_kg=2",
    )
    outcome = cli(*CLUSTER, *options, "--metric", "wishart", "--method", "skm")
    lines = [" ".join(line.split()) for line in outcome.out.splitlines()]
    assert {"route left out as asked", "size ordinal 3 levels", "fragile binary"} <= set(lines)
    types = {"route": "ignore", "size": ["small", "medium", "large"]}
    model = KMedoids(3, "wishart", "skm", weights={"weight_kg": 2}, column_types=types)
    labelled = pd.read_csv("out/labels.csv")
    assert labelled["cluster"].tolist() == model.fit(pd.read_csv(PARCELS)).labels_.tolist()
    assert pd.read_csv("out/medoids.csv").equals(
        labelled.iloc[model.medoid_indices_].reset_index(drop=True)
    )
    assert KMedoids.load("out/model.json").get_params() == model.get_params()
    assert cli("predict", "out/model.json", "out/labels.csv", "--out", "again").status == 0
    assert pd.read_csv("again/labels.csv").equals(labelled.assign(cluster_2=labelled["cluster"]))


def test_a_range_of_k_finds_clear_clusters(cli):
    generate_clusters(150, 4, binary=0, categorical=0, separation=0.6)[0].to_csv(
        "table.csv", index=False
    )
    outcome = cli(
        "cluster", "table.csv", "-k", "2-7", "--metric", "gower", "euclidean", "--out", "out"
    )
    assert outcome.out.count("  euclidean  ") == 6
    assert pd.read_csv("out/labels.csv")["cluster"].nunique() == 4


def test_tables_and_plots_from_a_notebook():
    frame = pd.DataFrame(
        {"cm": [1, 2, 3, 101, 102, 103.5], "kind": list("AAbccc")}, index=list("uvwxyz")
    )
    found = explore(frame, [2, 6])
    assert found.labels.to_dict() == dict(zip("uvwxyz", [0, 0, 0, 1, 1, 1], strict=True))
    assert found.medoids.index.tolist() == ["v", "y"]
    profiles = found.profiles.set_index("column")
    assert profiles["cluster 0"].tolist() == ["2 (1 to 3)", "A 67%, b 33%"]
    assert profiles.loc["kind", "explained"] == pytest.approx(7 / 11)
    assert found.comparison["chosen"].tolist() == [True, False]
    assert KMedoids(**found.parameters).fit(frame).labels_.tolist() == found.labels.tolist()
    for plot in (
        found.plot_comparison,
        found.plot_silhouettes,
        found.plot_map,
        found.plot_consensus,
    ):
        assert plot().axes[0].get_xlabel()
        assert plot()._repr_png_().startswith(b"\x89PNG")


def test_stability_tells_groups_from_noise():
    options = {"numeric": 8, "binary": 0, "categorical": 0}
    clear, none = (generate_clusters(200, 4, **options, separation=s)[0] for s in (0.6, -0.95))
    assert explore(clear, 4).comparison["stability"].item() > 0.95
    assert explore(none, 4).comparison["stability"].item() < 0.6


@pytest.mark.parametrize("name", [name for name, entry in CATALOGUE.items() if entry.uci])
def test_the_uci_files_as_they_are(cli, name):
    assert cli("cluster", snapshot(name), "-k", 3, "--ignore", "class", "--out", "out").status == 0
    labelled = as_written("out/labels.csv")
    assert labelled.pop("cluster").nunique() == 3
    assert labelled.equals(as_written(snapshot(name)))


@pytest.mark.parametrize(("rows", "k"), [("1,a\n", 1), ("1,a\n1,a\n", 1), ("1,a\n2,b\n", 2)])
def test_the_smallest_tables(cli, tmp_path, rows, k):
    (tmp_path / "table.csv").write_text("x,y\n" + rows)
    assert cli("cluster", "table.csv", "-k", k, "--out", ".").status == 0
    assert pd.read_csv("labels.csv")["cluster"].nunique() == k


def test_markup_and_formulas_stay_text(cli, tmp_path, open_page):
    markup, formula = '<img src=x onerror="document.title=1"> $\\bad{$', "=HYPERLINK(A1)"
    cells = {
        markup: [markup, "@x", "+x", "a\rb"] * 2,
        formula: [formula, "-2+3"] * 4,
        "n": [-1.5, 2] * 4,
    }
    pd.DataFrame(cells).to_csv("<b>.csv", index=False, lineterminator="\r\n")
    assert cli("cluster", "<b>.csv", "-k", 4, "--out", "out").status == 0
    for name in ("labels", "medoids"):
        table = as_written(f"out/{name}.csv")
        assert list(table) == [markup, "'" + formula, "n", "cluster"]
        assert set(table[markup]) == {markup, "'@x", "'+x", "a\rb"}
        assert set(table["'" + formula]) == {"'" + formula, "'-2+3"}
        assert set(table["n"]) == {"-1.5", "2.0"}
    for width in (1366, 390):
        page = open_page(tmp_path / "out/report.html", width)
        assert page.title() == "Clusters of <b>.csv"
        assert markup in page.inner_text("body")
        assert (
            page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 2
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert not page.fetched


def test_the_input_is_never_overwritten(cli, tmp_path):
    (tmp_path / "out").mkdir()
    shutil.copy(PARCELS, "out/labels.csv")
    os.link("out/labels.csv", "link.csv")
    before = contents(tmp_path)
    for source in ("out/labels.csv", "link.csv"):
        outcome = cli("cluster", source, "-k", 2, "--out", "out", "--overwrite")
        assert "would overwrite the input" in outcome.err
    assert contents(tmp_path) == before


def test_only_our_unedited_output_is_replaced(cli, tmp_path):
    assert cli(*CLUSTER).status == cli(*CLUSTER, "-k", 4).status == 0
    assert len(read_table("out/medoids.csv")) == 4
    assert "holds a fit" in cli("predict", "out/model.json", PARCELS, "--out", "out").err
    (tmp_path / "out/medoids.csv").write_text("my notes")
    assert "--overwrite" in cli(*CLUSTER).err
    assert (tmp_path / "out/medoids.csv").read_text() == "my notes"
    assert cli(*CLUSTER, "--overwrite").status == 0


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_output_appears_whole_or_not_at_all(cli, tmp_path, monkeypatch, error):
    cli(*CLUSTER)
    before = contents(tmp_path)

    def fail(*arguments):
        raise error

    monkeypatch.setattr(Exploration, "to_html", fail)
    assert cli(*CLUSTER, "-k", 5).status != 0
    assert cli(*CLUSTER, "--out", "other").status != 0
    assert contents(tmp_path) == before
    assert not (tmp_path / "other").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--metric", "gowr"), 'Did you mean "gower"'),
        (("--ignore", "rout"), 'Did you mean "route"'),
        (("--numeric", "size"), 'Column "size"'),
        (("--numeric", "weight_kg", "--ignore", "weight_kg"), "two types"),
        (("-k", "0"), "at least 1"),
        (("-k", "2-99999999999"), "combinations"),
        (("--out", PARCELS), "needs a folder"),
    ],
)
def test_bad_options(cli, words, message):
    outcome = cli(*CLUSTER, *words)
    assert outcome.status == 2
    assert message in outcome.err


def test_run_finds_the_study_among_the_options_of_snakemake():
    arguments = parse(["run", "--cores", "1", "-n", "mine.yaml", "--configfile", "more.yaml"])
    assert str(arguments.study) == "mine.yaml"
    assert arguments.snakemake == ["--cores", "1", "-n", "--configfile", "more.yaml"]


def test_list_shows_every_name(cli):
    assert {*METRIC_NAMES, *METHODS, *CATALOGUE} <= set(cli("list").out.split())


def test_init_keeps_existing_files(cli, tmp_path):
    (tmp_path / "study.yaml").write_text("mine")
    assert "exists already" in cli("init", ".").err
    assert contents(tmp_path) == {tmp_path / "study.yaml": b"mine"}


@pytest.mark.parametrize("words", [("-c", "import mixmedoids"), ("-m", "mixmedoids", "--help")])
def test_nothing_heavy_is_loaded_at_the_start(tmp_path, words):
    loaded = {
        line.split("|")[-1].strip()
        for line in python("-X", "importtime", *words, cwd=tmp_path).splitlines()
    }
    assert "mixmedoids" in loaded
    assert not loaded & {"snakemake", "matplotlib", "numba", "pandas", "sklearn"}
