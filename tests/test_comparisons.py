"""The statistics of a study's tables compare like with like."""

import json

import pandas as pd
import pytest
from helpers import write_study

from mixmedoids.datasets.catalogue import snapshot
from mixmedoids.report.comparison_figures import comparison_pictures
from mixmedoids.report.comparisons import comparison_sheets
from mixmedoids.report.factors import Results
from mixmedoids.study.config import read_config
from mixmedoids.study.fitting import COLUMNS, fits
from mixmedoids.study.jobs import Study


@pytest.fixture
def sheets(tmp_path):
    def run(**config):
        study, frames = Study(read_config([write_study(tmp_path, config)])), []
        for spec in (json.loads(job.spec) for job in study.jobs.values()):
            files = [snapshot(spec["data"]["base"])] if "base" in spec["data"] else []
            frames.append(pd.DataFrame(fits(spec, files), columns=[*COLUMNS, *spec["scores"]]))
        (outline,) = json.loads(study.specs["tables"])["outline"]
        found = pd.concat(frames, ignore_index=True)
        results = Results(
            outline, found.astype(dict.fromkeys([*outline["scores"], "seconds"], float))
        )
        assert all(picture.render("png") for picture in comparison_pictures(results))
        return {sheet.name: sheet for sheet in comparison_sheets(results)}

    return run


def test_repeating_a_fixed_data_set_narrows_no_interval(sheets):
    few, many = (
        sheets(datasets=["iris", "wine"], methods=["pam"], replications=r) for r in (2, 20)
    )
    assert few["methods"].cells()[1][1] == many["methods"].cells()[1][1]
    assert "±" not in many["by_data"].cells()[1][2]


def test_a_factor_is_not_confounded_with_another(sheets):
    grids = [{"n": 30, "k": 2, "separation": [0, 0.1]}, {"n": 30, "k": 6, "separation": [0.2, 0.3]}]
    found = sheets(simulated=grids, replications=2, scores=["ari"])
    assert found["by_separation_1"].frame["separation"].tolist() == ["0", "0.1"]
    assert found["by_separation_2"].frame["separation"].tolist() == ["0.2", "0.3"]


def test_grids_may_share_a_baseline(sheets):
    grids = [{"n": 30, "sizes": ["equal", "random"]}, {"n": 30, "noise": [0, 2]}]
    found = sheets(simulated=grids, replications=2, methods=["pam", {"name": "data", "base": "km"}])
    assert {"by_sizes", "by_noise"} <= set(found)
    assert found["methods"].frame["fits"].tolist() == [6, 6]


def test_distances_are_ranked_on_the_data_that_they_share(sheets):
    zoo = {"name": "zoo", "distances": ["gower", "huang"]}
    found = sheets(datasets=["iris", zoo], distances=["gower", "wishart", "podani"], replications=1)
    ranks = found["distance_ranks"].frame.groupby("data")["rank by ari"].mean()
    assert ranks.to_dict() == pytest.approx({"iris": 2, "zoo": 1.5})


def test_a_mean_without_failed_fits_is_marked(sheets):
    methods = ["pam", {"name": "sfkm", "identical_start": "fail"}]
    found = sheets(datasets=["iris", "zoo"], methods=methods, replications=1)
    assert [row[1].endswith("(50% failed)") for row in found["methods"].cells()[1:]] == [
        False,
        True,
    ]
    assert found["paired_methods"].frame["pairs"].iloc[0] == 1


def test_types_amend_those_of_a_shipped_set(sheets):
    changed = {"name": "changed", "base": "heart", "types": {"ignore": ["age"]}}
    read = sheets(datasets=["heart", changed], replications=1)["data"].frame
    assert read.query("`used as` == 'numeric'")["columns"].tolist() == [
        "age, trestbps, chol, thalach, oldpeak",
        "trestbps, chol, thalach, oldpeak",
    ]


def test_a_table_without_classes_is_scored_by_distance(sheets, tmp_path):
    pd.read_csv(snapshot("wine")).drop(columns="class").to_csv(tmp_path / "bare.csv", index=False)
    options = {"methods": ["pam", "km"], "scores": ["mean_distance", "silhouette"]}
    ranks = sheets(datasets=[{"file": "bare.csv", "k": 6}], **options)["methods"].frame
    assert ranks["rank by mean_distance"].iloc[0] < 1.5
