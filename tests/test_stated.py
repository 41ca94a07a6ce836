"""Which fits of a run count as a paper's."""

import pytest
from helpers import snakemake, write_study
from studies import run_study

from mixmedoids.papers.catalogue import PAPERS, evidence_for, papers_config, stated_experiments
from mixmedoids.papers.replication import replicate
from mixmedoids.papers.stated import Match
from mixmedoids.study.spec.assembly import study_of

STATED = {
    "simulated": [{"name": "a", "n": 30}, {"name": "b", "n": 30, "k": 3}],
    "datasets": [{"name": "zoo", "scale": {"by": "value"}}],
    "distances": ["gower", "podani"],
    "methods": ["pam", "skm"],
    "scores": ["rand"],
    "replications": 2,
}
A, B = STATED["simulated"]


def match_of(folder, **edits):
    stated = run_study(folder, STATED)["study"].experiment
    return Match(run_study(folder, STATED | edits)["study"], stated)


@pytest.mark.parametrize(
    ("edits", "column", "name", "reason"),
    [
        ({"simulated": [A | {"separation": 0.6}, B]}, "data", "a", "separation is 0.6, not 0.2"),
        ({"simulated": [A | {"missing": 0.1}, B]}, "data", "a", "missing is 0.1, not 0"),
        ({"simulated": [A | {"generator": "latent"}, B]}, "data", "a", "latent"),
        ({"simulated": [A | {"k": 5}, A | {"name": "c"}, B]}, "data", "a", "k is 5, not 4"),
        ({"simulated": [B]}, "data", "a", "nothing with these values"),
        ({"datasets": ["zoo"]}, "data", "zoo", "scale by is unset, not value"),
        ({"datasets": [{"name": "zoo", "base": "iris"}]}, "data", "zoo", "iris, not zoo"),
        ({"datasets": [STATED["datasets"][0] | {"k": 3}]}, "data", "zoo", "k is 3, not unset"),
        (
            {"distances": ["gower", {"name": "podani", "omega": 1}]},
            "distance",
            "podani",
            "omega is 1.0, not 0.5",
        ),
        ({"methods": ["pam", {"name": "skm", "restarts": 1}]}, "method", "skm", "is 1, not 20"),
        ({"methods": ["pam", {"name": "skm", "ties": "last"}]}, "method", "skm", "ties is last"),
        (
            {"methods": ["pam", {"name": "skm", "choose_k": "silhouette"}]},
            "method",
            "skm",
            "k rule",
        ),
    ],
)
def test_an_edited_part_is_left_out_with_the_reason(tmp_path, edits, column, name, reason):
    match = match_of(tmp_path, **edits)
    everything = {
        "data": {"a", "b", "zoo"},
        "distance": {"gower", "podani"},
        "method": {"pam", "skm"},
    }
    everything[column].remove(name)
    assert {key: set(match.results.fits[key]) for key in everything} == everything
    (omission,) = match.omissions
    assert omission.part == f"{column} {name}"
    assert reason in omission.reason
    assert match.whole("rand", "pam", "skm") is None
    assert (match.whole("rand", "pam") is not None) == (column == "method")


def test_other_subsets_leave_nothing_and_another_score_leaves_no_score(tmp_path):
    match = match_of(tmp_path, subsets={"fraction": 0.8})
    assert match.results is None
    assert "0.8, not 1" in match.omissions[0].reason
    match = match_of(tmp_path, scores=[{"name": "rand", "base": "ari"}])
    assert not match.results.has_score("rand")
    assert match.whole("rand", "pam") is None


def test_fewer_replications_support_no_claim(tmp_path):
    assert match_of(tmp_path, replications=1).whole("rand", "pam") is None
    assert match_of(tmp_path, replications=3).whole("rand", "pam") is not None


def test_names_labels_additions_and_other_spellings_do_not_matter(tmp_path):
    zoo = {"name": "animals", "base": "zoo", "rows": "complete", "scale": {"by": "value"}}
    match = match_of(
        tmp_path,
        simulated=[B | {"name": "c"}, A | {"separation": 0.2}, {"n": 40}],
        datasets=[zoo],
        distances=["podani", {"name": "mine", "base": "gower", "label": "Mine"}],
        methods=[
            "km",
            "pam",
            {"name": "twenty", "start": "central", "restarts": 20, "max_iter": 100},
        ],
        scores=["ari", {"name": "agreement", "base": "rand"}],
    )
    assert match.omissions == []
    fits = match.whole("rand", "pam", "skm").fits
    assert fits.groupby("data")["k"].first().to_dict() == {"a": 4, "b": 3, "zoo": 7}
    assert len(fits) == 3 * 2 * 2 * 2
    assert fits["rand"].equals(fits["agreement"])


@pytest.mark.parametrize("paper", PAPERS)
def test_the_shipped_config_has_what_each_paper_states(paper):
    shipped = {item.name: item for item in study_of(papers_config()).experiments}
    for stated, _ in stated_experiments(paper):
        ours = shipped[stated.name]
        assert (ours.sources, ours.distances) == (stated.sources, stated.distances)
        assert all(method in ours.methods for method in stated.methods)


def test_a_sweep_in_a_reading_gives_a_row_for_each_step(tmp_path):
    reading = {
        "reading": {"paper": "kariyam2022", "text": "Other ties", "tried": 2},
        "datasets": [{"name": "zoo", "scale": {"by": "value"}}],
        "distances": ["manhattan"],
        "methods": [{"name": "varkm", "sweep": {"ties": ["first", "lowest_row"]}}],
        "scores": ["accuracy"],
        "replications": 1,
    }
    run = run_study(tmp_path, {"experiments": {"mine": reading}})
    assert evidence_for("budiaji2019", run, 0).readings == []
    sheets, verdicts = replicate(run, 0)
    readings = next(sheet for sheet in sheets if sheet.name == "readings").numbers
    assert readings[["ours", "matches"]].to_numpy().tolist() == [["96.0", False], ["92.1", True]]
    assert "ties = lowest_row" in readings["reading"][1]
    assert {verdict.table for verdict in verdicts} == {"3"}  # the worked example needs no fits


@pytest.mark.parametrize(
    ("paper", "data", "message"),
    [
        ("kariyam", "zoo", 'paper is "kariyam". Did you mean "kariyam2022"?'),
        ("kariyam2022", "iris", 'kariyam2022 prints no figure for the data "iris".'),
        ("kariyam2022", "zoo", 'kariyam2022 prints no figure for "gower + pam" on "zoo"'),
    ],
)
def test_a_reading_of_no_published_figure_is_refused(tmp_path, paper, data, message):
    experiment = {"datasets": [data], "methods": ["pam"], "reading": {"paper": paper, "text": "x"}}
    path = write_study(tmp_path, {"experiments": {"a": experiment}})
    said = snakemake(tmp_path, "--configfile", path, ok=False)
    assert f"experiments.a.reading: {message}" in said


def sheets_of(folder, **experiments):
    sheets, verdicts = replicate(run_study(folder, {"experiments": experiments}), 0)
    for sheet in sheets:
        sheet.write(folder)
    return {sheet.name: sheet for sheet in sheets}, verdicts


def test_a_renamed_method_is_judged_and_too_few_seeds_refute_nothing(tmp_path):
    real = {
        "datasets": ["wine", {"name": "iris", "types": {"others": "numeric"}}],
        "distances": ["podani", "canberra"],
        "methods": [{"name": "mine", "base": "skm"}],
        "scores": ["accuracy"],
    }
    for seeds, of_wine in ((100, ["differs"]), (2, [])):
        sheets, verdicts = sheets_of(tmp_path, budiaji_real=real | {"replications": seeds})
        assert ("too few seeds" in sheets["overview"].frame["what we found"][0]) == (seeds == 2)
        assert [item.verdict for item in verdicts if item.table == "8"] == ["reproduced", *of_wine]


def test_our_own_additions_may_be_left_out(tmp_path):
    real = papers_config().values["experiments"]["kariyam_real"]
    sheets, _ = sheets_of(tmp_path, kariyam_real=real | {"methods": real["methods"][:2]})
    lacking = set(sheets["not_judged"].frame["experiment"]) - {"its claims"}
    assert lacking == {"simulation", "restarts", "timing", "budiaji_real", "duplicates"}
    overview = sheets["overview"].frame.iloc[1]
    assert "this run looks for no cause" in overview["what we found"]
    assert "simple to check" not in overview["how sure"]


def test_a_claim_needs_only_the_sets_that_it_rests_on(tmp_path):
    real = papers_config().values["experiments"]["kariyam_real"]
    for left_out, is_judged in (("primary_tumor", True), ("zoo", False)):
        sets = [item for item in real["datasets"] if item["name"] != left_out]
        claims = sheets_of(tmp_path, kariyam_real=real | {"datasets": sets})[0]["claims"].frame
        assert claims["claim"].str.contains("comparable").any() == is_judged


def test_figures_that_match_in_different_runs_are_said_to(tmp_path):
    reading = papers_config().values["experiments"]["zoo_random_ties"]
    sheets, _ = sheets_of(tmp_path, ties=reading, copy=reading | {"replications": 3})
    readings = sheets["readings"].numbers
    assert readings["matches"].tolist()[:4] == [True, True, False, False]
    assert "runs that give ARI and accuracy at once: 0 of 200" in readings["reading"][0]
