"""The full replication, held to results/reference and to the published numbers."""

from dataclasses import replace

import naive
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, as_written, snakemake, typesets
from studies import plan_of, run_study

from mixmedoids import KMedoids
from mixmedoids.bundle import PAPERS_CONFIG
from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.starts import variance_blocks
from mixmedoids.distances.gdf import METRICS
from mixmedoids.distances.pairwise import pairwise_distances
from mixmedoids.papers.budiaji2019.simulation import Simulation
from mixmedoids.papers.verdicts import judge
from mixmedoids.scores import accuracy, ari, contingency
from mixmedoids.study.spec.config import Config

REFERENCE = ROOT / "results" / "reference"
PAPERS = Config.of_file(PAPERS_CONFIG).values["experiments"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    snakemake(folder := tmp_path_factory.mktemp("papers"))
    return folder / "results" / "run"


def test_no_number_or_verdict_moves(run):
    made = {path.name: path for path in [run / "verdicts.csv", *run.glob("tables/*.csv")]}
    assert {name for name in made if "run_times" not in name} == {
        path.name for path in REFERENCE.glob("*.csv")
    }
    assert as_written(made["verdicts.csv"]).equals(as_written(REFERENCE / "verdicts.csv"))
    for path in REFERENCE.glob("*.csv"):
        ours, reference = pd.read_csv(made[path.name]), pd.read_csv(path)
        if path.name == "claims.csv":  # one of them rests on run times
            ours, reference = (
                claims[~claims["claim"].str.contains("faster")] for claims in (ours, reference)
            )
        pd.testing.assert_frame_equal(ours, reference, rtol=2e-6, atol=1e-12, obj=path.name)


def test_every_published_number_has_a_verdict_and_every_discrepancy_a_note(run):
    verdicts = as_written(run / "verdicts.csv")
    simulated = verdicts["item"].str.endswith(" rand")
    assert (simulated.sum(), (verdicts["table"] == "3").sum(), len(verdicts)) == (
        336,
        57,
        336 + 57 + 47,
    )
    assert set(verdicts[simulated]["verdict"]) <= {"consistent", "differs"}
    assert (verdicts.query("verdict == 'differs'")["note"] != "").all()
    equal = verdicts["published"] == verdicts["ours"]
    assert (equal == (verdicts["verdict"] == "reproduced")).all()


def test_the_verdict_rule():
    found = [judge("82.2", runs) for runs in (["82.2", "88.1"], ["88.1", "82.2"], ["88.1", "80.0"])]
    assert found == ["reproduced", "consistent", "differs"]


def missed_rules(fits):
    rules = Simulation(fits).rules()
    return {int(rule[0]) for rule in rules.query("verdict == 'missed'")["rule"]}


def test_the_simulation_meets_the_four_rules(run):
    assert (
        missed_rules(pd.read_parquet(run / "fits.parquet").query("experiment == 'simulation'"))
        == set()
    )


@pytest.mark.parametrize(
    ("fault", "rules"),
    [
        ({"methods": [{"name": "skm", "restarts": 1}]}, {2, 3}),
        ({"methods": [{"name": "pam", "refinement": "none"}]}, {3}),
        ({"distances": [{"name": "wishart", "scale": "range"}]}, {4}),
    ],
)
def test_the_rules_catch_a_fault(run, tmp_path, fault, rules):
    config = {"experiments": {"simulation": PAPERS["simulation"] | fault}}
    faulty = run_study(tmp_path, config)["simulation"].fits
    sound = pd.read_parquet(run / "fits.parquet").query("experiment == 'simulation'")
    mixed = pd.concat([faulty, sound])
    mixed = mixed.drop_duplicates(["data", "replication", "subset", "distance", "method"])
    assert len(mixed) == len(sound)
    assert missed_rules(mixed) >= rules


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (390, 844)])
def test_the_report_in_a_browser(run, open_page, width, height):
    page = open_page(run / "report.html", width, height)
    loaded = page.evaluate("[...document.images].map(image => image.naturalWidth > 0)")
    assert loaded == [True] * len(list(run.glob("figures/*.png")))
    assert not page.fetched
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator(".claim").count() == 6
    last = page.locator(".claim").nth(-1 if width > 1000 else 0).bounding_box()
    assert last["y"] + last["height"] < height
    notes = as_written(run / "verdicts.csv").query("verdict == 'differs'")["note"]
    assert all(note in page.inner_text("body") for note in set(notes))


def test_every_table_and_figure_of_the_papers_is_there(run, tmp_path):
    tables = [
        *(f"budiaji_table{i}" for i in range(1, 9)),
        *(f"kariyam_table{i}" for i in range(2, 7)),
    ]
    figures = [*(f"budiaji_figure{i}" for i in range(1, 5)), "kariyam_figure1a", "kariyam_figure1b"]
    assert all(
        (run / f"tables/{name}.{end}").exists() for name in tables for end in ("csv", "md", "tex")
    )
    assert all(
        (run / f"figures/{name}.{end}").exists() for name in figures for end in ("png", "pdf")
    )
    assert typesets(run / "tables", tmp_path)


def test_a_rerun_has_nothing_to_do(run):
    assert "Nothing to be done" in snakemake(run.parents[1])


def prepared(experiment, name):
    experiments = {item.name: item for item in plan_of(PAPERS_CONFIG).study.experiments}
    source = next(item for item in experiments[experiment].sources if item.name == name)
    table, classes, k = source.draw(None, None)
    types = {column.name: column.kind for column in table.columns}
    return table.to_frame(), types, classes, k


def percent(classes, labels):
    return round(100 * accuracy(contingency(classes, labels)), 1)


def test_the_cause_given_for_wine():
    frame, _, classes, k = prepared("budiaji_real", "wine")
    squared = KMedoids(k, replace(METRICS["podani"], omega=1), "skm").fit(frame)
    assert percent(classes, squared.labels_) == 92.7
    dist = pairwise_distances(frame, metric="podani")
    ends = [KMedoids(k, "precomputed", "km", seed).fit(dist) for seed in range(300)]
    optima = sorted({(round(end.inertia_, 6), percent(classes, end.labels_)) for end in ends})
    assert [share for _, share in optima[:2]] == [90.4, 92.7]


def test_the_cause_given_for_soybean():
    frame, types, classes, k = prepared("budiaji_real", "soybean")
    dist = pairwise_distances(frame, column_types=types)
    ends = [KMedoids(k, "precomputed", "skm", seed).fit(dist) for seed in range(100)]
    least = min(end.inertia_ for end in ends)
    best = [end.medoid_indices_ for end in ends if np.isclose(end.inertia_, least)]
    assert {percent(classes, naive.assign(dist, medoids)) for medoids in best} == {93.6, 97.9}
    assert len({frozenset(medoids) for medoids in best}) == 1


def test_the_cause_given_for_zoo():
    frame, types, classes, k = prepared("kariyam_real", "zoo")
    dist = pairwise_distances(frame, metric="manhattan", column_types=types)
    labels = naive.assign(
        dist, naive.alternate(dist, variance_blocks(Matrix(dist), k, 1, 0)[0], order=sorted)
    )
    assert (percent(classes, labels), round(ari(contingency(classes, labels)), 3)) == (92.1, 0.943)
