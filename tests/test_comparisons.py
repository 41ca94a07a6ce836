"""The statistics of a study's tables compare like with like."""

import numpy as np
import pandas as pd
import pytest
from helpers import typesets

from mixmedoids.datasets.catalogue import snapshot
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.reporting.figures import comparison_pictures
from mixmedoids.study.reporting.tables import comparison_sheets


@pytest.fixture
def sheets(study):
    def run(plugin=None, **config):
        results = study(plugin, **config)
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
    ranks = found["distance_ranks"].numbers.groupby("data")["rank by ari"].mean()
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
    ranks = sheets(datasets=[{"file": "bare.csv", "k": 6}], **options)["methods"].numbers
    assert ranks["rank by mean_distance"].iloc[0] < 1.5


def test_a_distance_cannot_win_by_its_own_silhouette(sheets):
    fourth = {"name": "fourth", "base": "gower", "omega": 4}
    study = {"simulated": {"n": 60}, "distances": ["gower", fourth], "methods": ["pam"]}
    tables = sheets(scores=["silhouette", "gower_silhouette"], **study)
    own = tables["means"].numbers.set_index("distance")["silhouette"]
    assert own["fourth"] > own["gower"] + 0.2
    for name in ("winners", "paired_pipelines", "paired_distances", "by_distance", "effects"):
        assert set(tables[name].numbers["score"]) == {"gower_silhouette"}
    assert "rank by silhouette" not in tables["distance_ranks"].numbers
    assert tables["winners"].numbers["best"].tolist() == ["gower + pam"]
    alone = sheets(scores=["silhouette"], **study)
    assert alone["winners"].frame.empty
    assert "not compared by silhouette" in alone["winners"].preface[0]


def test_fixed_settings_add_nothing_to_an_interval(sheets, tmp_path):
    grid = {"n": 40, "k": 2, "separation": [-0.5, 0.9]}
    (row,) = sheets(simulated=grid, methods=["pam"])["methods"].numbers.to_dict("records")
    settings = pd.read_csv(tmp_path / "out/fits.csv").groupby("data")["ari"]
    error = np.sqrt((settings.var() / 10).sum()) / 2
    assert 2.09 * error < row["ari high"] - row["ari"] < 2.27 * error  # t with 9 to 18 degrees


@pytest.mark.parametrize(
    "source", [{"datasets": ["heart"]}, {"simulated": {"generator": "mine:same"}}]
)
def test_more_seeds_on_one_table_are_no_more_evidence(sheets, source):
    plugin = "from mixmedoids import generate_clusters\nsame = lambda rng: generate_clusters(80)"
    tables = sheets(plugin, **source, methods=["km", "skm"], replications=100, scores=["ari"])
    for name in ("paired_methods", "paired_pipelines"):
        (row,) = tables[name].numbers.to_dict("records")
        assert np.isnan(row["p"])
        assert row["low"] < 0 < row["high"]
    assert "friedman" not in tables
    assert "there is no test" in tables["winners"].preface[0]


def test_who_won_where_and_by_how_much(sheets):
    plugin = """
        import numpy as np, pandas as pd
        def draw(rng, side):
            classes = np.arange(40) % 2
            columns = {name: rng.normal(classes * 9.0 * (name in side)) for name in "xy"}
            return pd.DataFrame(columns), classes
        def cut(frame, k, rng, column):
            return frame[column] > frame[column].median()
        def errors(classes, labels):
            return min((classes != labels).mean(), (classes == labels).mean())
    """
    grid = {"name": "s", "generator": "mine:draw", "params": {"side": ["x", "xx", "y"]}}
    method = {"labels": "mine:cut", "label": "Cut", "sweep": {"column": ["y", "x"]}}
    scores = [{"function": "mine:errors", "better": "lower"}, "ari"]
    tables = sheets(plugin, simulated=grid, methods=[method], scores=scores)
    verdict = tables["winners"].preface[0]
    assert verdict.startswith("On 3 simulated settings, Cut (column = x) has the best mean errors")
    assert "It leads Cut (column = y) by 0.1" in verdict
    assert "Cut (column = x) is best on 2 of them" in verdict
    assert "on s side=y, where Cut (column = y) leads Cut (column = x) by 0.4" in verdict
    assert (tables["winners"].numbers["low"] > 0.3).all()
    assert tables["pipelines"].bold == [(0, 2), (0, 3)]
    largest = tables["effects"].numbers.iloc[0]
    assert (largest["term"], largest["eta_squared"] > 0.8) == ("side × method", True)


def test_failing_does_not_pay(sheets):
    plugin = """
        def picky(frame, k, rng):
            return frame.iloc[:, 2] > 2.5 if len(frame) == 150 else None
    """
    methods = [{"labels": "mine:picky"}, "pam"]
    tables = sheets(plugin, datasets=["iris", "heart", "vote"], methods=methods, replications=1)
    table = tables["pipelines"].numbers.set_index("pipeline")
    assert table.loc["picky", "failed"] == pytest.approx(2 / 3)
    assert table.loc["picky", "ari"] == pytest.approx(0.568 / 3, abs=0.001)
    assert "2 of 6 fits failed" in tables["winners"].preface[-1]


@pytest.mark.parametrize("better", ["higher", "lower"])
def test_nor_does_an_undefined_score(sheets, better):
    plugin = f"""
        from sklearn.metrics import adjusted_rand_score
        shy = lambda frame, k, rng: frame.iloc[:, 2] > (2.5 if len(frame) == 150 else 999)
        never = lambda frame, k, rng: None
        def score(classes, labels):
            ari = adjusted_rand_score(classes, labels) if labels.any() else float("nan")
            return ari if {better == "higher"} else 1 - ari
    """
    methods = [{"labels": "mine:shy"}, {"labels": "mine:never"}, "pam"]
    scores = [{"function": "mine:score", "better": better}]
    tables = sheets(plugin, datasets=["iris", "heart"], methods=methods, scores=scores)
    assert tables["winners"].numbers["best"].tolist() == ["gower + pam"] * 2
    assert tables["pipelines"].numbers["rank"].tolist() == pytest.approx(
        [1, 2, np.nan], nan_ok=True
    )
    assert "10 fits without a score count as the worst. Left out" in tables["winners"].preface[-1]


def test_a_failure_is_behind_even_the_worst_score(sheets):
    plugin = """
        small = lambda frame, k, rng: frame["b1"] if len(frame) < 50 else None
        tiny = lambda frame, k, rng: frame["b2"] if len(frame) < 40 else None
        minus = lambda classes, labels: -1.0
    """
    methods = [{"labels": "mine:tiny"}, {"labels": "mine:small"}]
    tables = sheets(plugin, simulated={"n": [30, 40, 60]}, methods=methods, scores=["mine:minus"])
    assert tables["winners"].numbers["best"].tolist()[1] == "small"
    assert tables["winners"].preface[0].startswith("On 3 simulated settings, small")
    assert "n" in set(tables["effects"].numbers["term"])


def test_settings_and_methods_are_never_shown_alike(sheets):
    plugin = "import mixmedoids\ndraw = lambda rng, k=2: mixmedoids.generate_clusters(30, k)"
    grid = {"generator": "mine:draw", "skew": [0, 1]}
    methods = [{"name": name, "label": "X"} for name in ("pam", "km")]
    tables = sheets(plugin, simulated=[grid, grid | {"k": 3}], methods=methods, replications=2)
    assert tables["winners"].frame["data"].nunique() == 4
    assert tables["methods"].frame["method"].tolist() == ["pam", "km"]


def test_a_sweep_has_its_curve(sheets):
    methods = ["pam", "km", {"name": "km", "sweep": {"restarts": [30, 1]}}]
    distances = [{"name": "gower", "sweep": {"omega": [0.5, 2]}}]
    tables = sheets(simulated={"n": 60, "k": 6}, methods=methods, distances=distances)
    curve = tables["by_restarts"].numbers.query("score == 'ari'")
    means = curve.pivot(index="restarts", columns="pipeline", values="mean")
    assert means["gower omega=2 + pam"].nunique() == 1
    assert means.loc[30, "gower omega=2 + km"] > means.loc[1, "gower omega=2 + km"]
    assert means["gower omega=2 + km, unswept"].nunique() == 1
    assert tables["by_omega"].numbers["omega"].unique().tolist() == [0.5, 2]


def test_labels_reach_every_table_but_not_the_csv(sheets):
    plugin = "from mixmedoids import pairwise_distances as d\nown = lambda frame, p: d(frame) ** p"
    tables = sheets(
        plugin,
        label="Trial",
        factor_labels={"skew": "Skewness", "p": "λ"},
        simulated={"n": 60, "skew": [0, 1]},
        distances=["learned", "wishart", {"function": "mine:own", "sweep": {"p": [1, 2]}}],
        methods=["pam"],
        choose_k={"rule": "silhouette", "most": 4},
        replications=3,
    )
    assert tables["pipelines_by_skew"].title == "Pipelines by Skewness: Trial"
    assert "Skewness × distance" in set(tables["effects"].frame["term"])
    assert "skew × distance" in set(tables["effects"].numbers["term"])
    assert tables["winners"].frame["data"].tolist() == ["Skewness 0", "Skewness 1"]
    assert "own (λ = " in tables["winners"].preface[0]
    assert "k is that from 2 to 4" in tables["pipelines"].note
    shares = tables["chosen_k"].numbers[["too few", "right", "too many"]]
    assert shares.sum(axis=1).tolist() == pytest.approx([1] * 4)
    assert shares["too many"].sum() == 0 < shares["too few"].sum()


def test_latex_fits_the_page_whatever_the_table(tmp_path):
    rng, tables = np.random.default_rng(0), tmp_path / "tables"
    tables.mkdir()
    for rows, columns, letters in ((0, 2, 5), (3, 40, 13), (200, 4, 8), (70, 15, 30), (33, 3, 400)):
        cells = ["".join(rng.choice(list("ab W_%"), letters)) for _ in range(rows * columns)]
        frame = pd.DataFrame(np.reshape(cells, (rows, columns))).add_prefix("a long λ heading ")
        Sheet(f"t{rows}", "", "Title", frame, "A note. " * 60).write(tables)
    assert typesets(tables, tmp_path)
