"""The full replication, held to results/reference and to the published numbers."""

import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, as_written, snakemake, typesets
from studies import run_study

from mixmedoids import KMedoids, pairwise_distances
from mixmedoids.bundle import PAPERS_CONFIG
from mixmedoids.datasets.catalogue import snapshot
from mixmedoids.papers.budiaji2019.simulation import Simulation
from mixmedoids.papers.budiaji2019.timing import across_implementations
from mixmedoids.papers.verdicts import judge
from mixmedoids.scores import accuracy, contingency
from mixmedoids.study.spec.config import Config

REFERENCE = ROOT / "results" / "reference"
PAPERS = Config.of_file(PAPERS_CONFIG).values["experiments"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    snakemake(folder := tmp_path_factory.mktemp("papers"))
    return folder / "results" / "run"


def test_no_number_or_verdict_moves(run):
    made = {path.name: path for path in [run / "verdicts.csv", *run.glob("tables/*.csv")]}
    rest_on_times = {"budiaji_run_times.csv", "simulation_run_times.csv", "overview.csv"}
    assert made.keys() - rest_on_times == {path.name for path in REFERENCE.glob("*.csv")}
    assert as_written(made["verdicts.csv"]).equals(as_written(REFERENCE / "verdicts.csv"))
    for path in REFERENCE.glob("*.csv"):
        ours, reference = pd.read_csv(made[path.name]), pd.read_csv(path)
        if path.name == "claims.csv":  # two of them rest on run times
            ours, reference = (
                claims[~claims["measure"].str.startswith("time")] for claims in (ours, reference)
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
    assert page.locator(".claim").count() == 11
    last = page.locator("#overview p").nth(-1 if width > 1000 else 2).bounding_box()
    assert last["y"] + last["height"] < height
    assert not any(
        letter.isdigit() for letter in "".join(page.locator("#overview p").all_inner_texts())
    )
    assert "We confirm that SKM finds groups better than SFKM" in page.inner_text("#overview")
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


def test_readings_give_most_differences_and_turn_no_verdict(run):
    verdicts = as_written(run / "verdicts.csv")
    real = verdicts[verdicts["item"].str.contains(r" (?:ari|accuracy|purity|f_measure)$")]
    differing = real.query("verdict == 'differs'").set_index("item")
    readings = pd.read_csv(run / "tables/readings.csv", dtype={"published": str, "ours": str})
    assert list(readings) == ["paper", "item", "published", "reading", "ours", "matches"]
    matched = differing.index.isin(readings.query("matches")["item"])
    assert (len(differing), matched.sum()) == (22, 16)
    single = readings[~readings["ours"].str.contains(" to ")]
    assert (single["matches"] == (single["ours"] == single["published"])).all()
    assert differing[matched]["note"].str.startswith("Another reading gives").all()
    assert differing[~matched]["note"].str.partition(".")[0].to_dict() == {
        "soybean sfkm ari": "No cause was found",
        "primary_tumor varkm f_measure": "No cause was found",
        "heart varkm f_measure": "No cause was found",
        "heart varkm ari": "The print contradicts itself",
        "zoo varkm purity": "The print contradicts itself",
        "zoo varkm f_measure": "The print contradicts itself",
    }


def test_the_published_wine_is_also_the_second_best_optimum():
    frame = pd.read_csv(snapshot("wine"))
    classes = np.unique(frame.pop("class"), return_inverse=True)[1]
    dist = pairwise_distances(frame, metric="podani")
    ends = [KMedoids(3, "precomputed", "km", seed).fit(dist) for seed in range(300)]
    optima = {round(end.inertia_, 6): accuracy(contingency(classes, end.labels_)) for end in ends}
    assert [round(100 * optima[total], 1) for total in sorted(optima)[:2]] == [90.4, 92.7]


def test_an_edited_setting_and_an_edited_preparation_get_no_verdict(run, tmp_path):
    shutil.copytree(run, tmp_path / "results/run")  # so that only the edits are fitted
    config = PAPERS_CONFIG.read_text("utf-8")
    for old, new in (
        ("{name: k=4, k: 4}", "{name: k=4, k: 4, separation: 0.6}"),
        ("        scale: {by: rank, factor: 5}", "        scale: {by: value, factor: 5}"),
    ):
        assert config.count(old) == 1
        config = config.replace(old, new)
    (tmp_path / "edited.yaml").write_text(config, "utf-8")
    snakemake(tmp_path, "--configfile", "edited.yaml")
    edited = tmp_path / "results/run"
    before = as_written(run / "verdicts.csv")
    is_edited = before["item"].str.startswith(("k=4 ", "breast_cancer "))
    assert is_edited.sum() == 21 + 6
    assert as_written(edited / "verdicts.csv").equals(before[~is_edited].reset_index(drop=True))
    not_judged = as_written(edited / "tables/not_judged.csv")
    assert "“SFKM is worst”" in not_judged["no verdict on"][1]
    assert not_judged.iloc[::2, 2:].to_numpy().tolist() == [
        ["data k=4", "It was edited: separation is 0.6, not 0.2."],
        ["data breast_cancer", "It was edited: scale by is value, not rank."],
    ]
    claims = " ".join(as_written(edited / "tables/claims.csv")["claim"])
    assert "s = 20" in claims
    assert not any(words in claims for words in ("SFKM is worst", "equals PAM", "Var-KM"))
    page = (edited / "report.html").read_text("utf-8")
    assert "separation is 0.6, not 0.2" in page
    assert "simulation meets" not in page


def test_the_claim_on_speed_shows_both_implementations(run):
    claim = as_written(run / "tables/claims.csv").query("claim.str.contains('faster')").iloc[0]
    expected = "holds" if float(claim["high"]) < 1 else "undecided"
    if float(claim["low"]) > 1:
        expected = "depends on the implementation"
    assert claim["verdict"] == expected
    assert "0.79 to 1.17" in claim["remark"]


@pytest.mark.parametrize(
    ("ours", "holds_in_r", "verdict"),
    [
        ("holds", True, "holds"),
        ("holds", False, "depends on the implementation"),
        ("does not hold", True, "depends on the implementation"),
        ("does not hold", False, "does not hold"),
        ("does not hold", None, "undecided"),
        ("undecided", True, "undecided"),
    ],
)
def test_our_times_alone_refute_nothing(ours, holds_in_r, verdict):
    assert across_implementations(ours, holds_in_r) == verdict


def test_the_constant_guess_and_the_marks_can_be_recounted(run):
    cells = as_written(run / "verdicts.csv").query("item.str.endswith(' rand')")
    low, high = (cells[bound].astype(float) for bound in ("low", "high"))
    best = max(((low <= value / 100) & (value / 100 <= high)).sum() for value in range(101))
    counts = as_written(run / "tables/verdict_counts.csv")
    assert counts["consistent with a constant guess"].tolist() == [str(best), "", "", ""]
    marks = as_written(run / "tables/simulation_marks.csv")
    agree = (marks["published"] == marks["ours"]).sum()
    assert f"in {agree} of 112 cases" in (run / "report.html").read_text("utf-8")
