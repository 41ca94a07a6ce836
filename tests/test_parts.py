"""Any generator, distance, method and score goes into a study, and each fit comes out again."""

import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import agreement, partition
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import calinski_harabasz_score, silhouette_score

from mixmedoids import InputError, explore, pairwise_distances, replay
from mixmedoids.datasets.catalogue import snapshot
from mixmedoids.study.baselines import BASELINES, kprototypes
from mixmedoids.study.runner import seed_of
from mixmedoids.study.sources.generators import GENERATORS

CLEAR = {"generator": "latent", "n": 60, "k": 3, "params": {"strength": 6}}
BLOBS = """
    import numpy as np, pandas as pd
    def draw(rng, gap=9, k=3, n=45):
        classes = np.arange(n) % k
        frame = pd.DataFrame({name: rng.normal(gap * classes) for name in ("x", "noise1")})
        frame["size"] = pd.Categorical.from_codes(classes, range(k), ordered=True)
        return frame, np.array(list("abcdefg"))[classes]
"""


def fits_csv():
    return pd.read_csv("out/fits.csv")


@pytest.mark.parametrize("name", BASELINES)
def test_a_baseline_finds_clear_groups_in_any_mix_of_columns(study, name):
    mixes = [{"numeric": 5}, {"categorical": 9}, {"numeric": 4, "binary": 2, "categorical": 2}]
    grid = CLEAR | {"columns": mixes, "missing": [0, 0.03], "levels": 5}
    fits = study(simulated=grid, methods=[name], replications=1).fits
    assert fits["clusters"].tolist() == [3] * 6
    assert fits["ari"].min() > 0.85


def test_a_method_without_a_distance_is_not_crossed(study):
    methods = ["pam", "onehot_kmeans", "hierarchical"]
    fits = study(simulated={"n": 30}, distances=["gower", "huang"], methods=methods).fits
    assert fits.groupby("method")["distance"].agg(set).to_dict() == {
        "pam": {"gower", "huang"},
        "hierarchical": {"gower", "huang"},
        "onehot_kmeans": {"none"},
    }
    assert len(fits) == 5 * 10


def test_hierarchical_gives_k_clusters_among_ties(study):
    fits = study(datasets=["zoo", "vote"], methods=["hierarchical"], replications=1).fits
    assert fits["clusters"].tolist() == [7, 2]


def test_estimators_get_their_input_their_k_and_a_seed(study):
    plugin = """
        from sklearn import cluster, decomposition, mixture, pipeline
        ready = cluster.KMeans(n_init=1)
        def piped(axes):
            return pipeline.make_pipeline(decomposition.PCA(axes), mixture.GaussianMixture())
        def fixed(n_clusters):
            return pipeline.make_pipeline(cluster.KMeans(n_clusters))
        def changer(matrix, k, rng):
            matrix[:] = 0
            return rng.integers(k, size=len(matrix))
    """
    average = {"metric": "precomputed", "linkage": "average"}
    methods = [
        {
            "estimator": "sklearn.cluster:AgglomerativeClustering",
            "input": "matrix",
            "params": average,
        },
        {
            "name": "a_changer",
            "labels": "mine:changer",
            "input": "matrix",
            "sweep": {"input": ["matrix"]},
        },
        {"estimator": "mine:ready"},
        {"estimator": "mine:piped", "params": {"axes": 2}},
        {"estimator": "mixmedoids:KMedoids", "input": "table"},
        {"estimator": "sklearn.cluster:KMeans", "params": {"n_clusters": 2}},
        {"estimator": "mine:fixed", "params": {"n_clusters": 3}},
        {"estimator": "sklearn.cluster:DBSCAN", "params": {"eps": 1e-3}},
    ]
    fits = study(plugin, simulated={"n": 50, "k": 5}, methods=methods, replications=2).fits
    assert fits.groupby("method", sort=False)["clusters"].max().tolist() == [5, 5, 5, 5, 5, 2, 3, 1]
    replayed = [replay("out", row) for row in range(len(fits))]  # it refuses other labels
    frame, _, labels = replayed[0]
    expected = AgglomerativeClustering(5, **average).fit_predict(pairwise_distances(frame))
    assert partition(labels) == partition(expected)


@pytest.mark.parametrize(
    ("entry", "body", "message"),
    [
        ("labels", "return [0, 1]", r"Method .* shape \(2,\)\. Return one label for each of 30"),
        ("labels", "return [None] * 30", "left row 0 without a label"),
        ("labels", "return given[2].random(30)", "labels have fractions"),
        ("labels", "return [0] * 30, [1]", r"shape \(2,\)"),
        ("labels", "raise SystemExit(3)", "mine.py, line 3, `raise SystemExit"),
        ("generator", "return pd.DataFrame({'x': [1, 2]})", "return frame, classes"),
        ("generator", "return pd.DataFrame({'x': [1.5, 2]}), [0]", "one for each of 2 rows"),
        ("generator", "return 1 / 0", 'Source "f" failed in replication 0, seed .* line 3'),
        ("score", "return 'high'", 'Score "f" failed on .* returned "high"'),
        ("rule", "return 99", r"returned \"99\". Return one of \[2, 3"),
    ],
)
def test_a_faulty_plugin_is_named(study, entry, body, message):
    config = {
        "labels": {"methods": [{"labels": "mine:f"}]},
        "generator": {"simulated": {"generator": "mine:f"}},
        "score": {"scores": ["mine:f"]},
        "rule": {"choose_k": "mine:f"},
    }[entry]
    with pytest.raises(InputError, match=message):
        study(
            f"import pandas as pd\ndef f(*given):\n    {body}", **{"simulated": {"n": 30}} | config
        )


def test_errors_count_as_failed_fits_if_asked(study):
    plugin = "def f(frame, k, rng):\n    return frame['b1'].cat.codes // int(rng.integers(2)) ** -1"
    methods = [{"labels": "mine:f", "on_error": "fail"}]
    fits = study(plugin, simulated={"n": 30}, methods=methods).fits
    assert set(fits["outcome"]) == {"ok", "fail"}
    with pytest.raises(InputError, match="has no labels"):
        replay("out", fits[fits["outcome"] == "fail"].iloc[0])


def test_each_factor_is_a_column(study):
    grid = {"generator": "mine:draw", "n": [30, 40], "params": {"gap": [1, 2.5]}, "missing": 0.1}
    study(
        BLOBS,
        simulated=grid,
        datasets=["iris"],
        distances=[{"name": "gower", "sweep": {"omega": [1, 2]}}],
        methods=["pam", {"name": "skm", "sweep": {"restarts": [1, 20]}}],
        subsets={},
        replications=1,
    )
    fits = fits_csv()
    assert list(fits)[-4:] == ["setting_n", "gap", "omega", "restarts"]
    assert len(fits.dropna().drop_duplicates(list(fits)[-4:])) == 16
    assert fits.query("data == 'iris'")["gap"].isna().all()
    assert (fits["setting_n"] / fits["n"]).dropna().eq(2).all()
    assert fits.query("restarts == 20")["method"].unique().tolist() == ["skm restarts=20"]


def test_a_step_of_a_sweep_equals_the_plain_method(study):
    swept = study(simulated={"n": 40}, methods=[{"name": "skm", "sweep": {"restarts": [2, 20]}}])
    plain = study(simulated={"n": 40}, methods=["skm"])
    assert swept.fits.query("restarts == 20")["ari"].tolist() == plain.fits["ari"].tolist()


def test_a_factor_gives_way_to_a_column_of_its_name(study):
    plugin = (
        BLOBS + "    other = lambda rng, seed: draw(rng)\n    cut = lambda f, k, r, **p: f['x'] > 4"
    )
    grid = {"generator": "mine:other", "params": {"seed": [1, 2]}, "skew": [0, 1]}
    methods = [{"labels": "mine:cut", "sweep": {"skew": ["a", "b"], "ari": [0]}}]
    study(plugin, simulated=grid, methods=methods, replications=1)
    assert list(fits_csv())[-4:] == ["setting_seed", "skew", "method_skew", "method_ari"]


@pytest.mark.parametrize("generator", [*GENERATORS, "mine:draw"])
def test_faults_apply_to_every_generator(study, generator):
    faults = {"skew": 1, "outliers": 20, "noise": 2, "noise_labels": 3, "missing": 0.2}
    grids = [{"generator": generator, "n": 500, "k": 2} | added for added in ({}, faults)]
    methods = ["pam", "onehot_kmeans"]
    study(BLOBS, simulated=grids, distances=["learned"], methods=methods, replications=1)
    (clean, _, _), (frame, classes, _) = replay("out", 0), replay("out", -1)
    assert frame.shape == (520, clean.shape[1] + 5)
    assert np.bincount(classes + 1)[0] == 20
    assert not clean.isna().any(axis=None)
    assert frame.isna().mean(axis=None) == pytest.approx(0.2, abs=0.02)
    assert frame.notna().any(axis=1).all()
    noise = frame.filter(regex=r"^noise\d").iloc[:500, -2:]
    inliers, outliers = (frame.iloc[rows, 0] for rows in (classes >= 0, classes < 0))
    assert (outliers - inliers.mean()).abs().max() < 5 * inliers.std()
    assert (noise.skew() > 1.5).all()
    for _, labels in frame.filter(like="noise_label").items():
        assert abs(agreement(classes, labels.cat.codes)) < 0.02


def test_latent_classes_are_independent_within_and_grow_apart_with_strength(study):
    grid = {"generator": "latent", "n": 1500, "k": 2, "params": {"strength": [0, 1, 3]}}
    fits = study(simulated=grid, methods=["famd_kmeans"], replications=3).fits
    none, some, much = fits.groupby("strength")["ari"].mean()
    assert abs(none) < 0.01 < 0.3 < some < much
    frame, classes, _ = replay("out", 4)
    numbers = frame.apply(lambda cells: cells.cat.codes if cells.dtype == "category" else cells)
    numbers = numbers[classes == 0]
    assert abs(numbers.corr().fillna(0) - np.eye(8)).max(axis=None) < 0.15


def test_a_generator_must_give_each_job_the_same_table(study):
    plugin = BLOBS + (
        "    unseeded = lambda rng: draw(np.random.default_rng())\n"
        "    legacy = lambda rng: draw(np.random)\n"
    )
    options = {"methods": ["pam", "onehot_kmeans"], "replications": 2}
    assert study(plugin, simulated={"generator": "mine:legacy"}, **options).drawn == {"legacy"}
    with pytest.raises(InputError, match="two different tables"):
        study(plugin, simulated={"generator": "mine:unseeded"}, **options)


def test_an_unknown_k_is_chosen_by_the_stated_rule(study):
    plugin = BLOBS + "    last = lambda frame, candidates: max(candidates)"
    rules = ["known", "silhouette", "evidence", {"rule": "mine:last", "most": 6}]
    methods = [{"name": f"m{i}", "base": "pam", "choose_k": rule} for i, rule in enumerate(rules)]
    grid = {"generator": "mine:draw", "params": {"k": [3, 5], "n": 100}}
    options = {"distances": ["gower", "learned"], "scores": ["right_k"], "replications": 1}
    fits = study(plugin, simulated=grid, methods=methods, **options).fits
    assert fits["clusters"].tolist() == [3, 3, 3, 6] * 2 + [5, 5, 5, 6] * 2
    assert fits["right_k"].tolist() == [1, 1, 1, 0] * 4


def test_the_rules_for_k_need_no_classes_and_follow_their_definitions(study):
    frame = pd.read_csv(snapshot("wine")).drop(columns="class")
    frame.to_csv("bare.csv", index=False)
    methods = [{"name": "hierarchical", "sweep": {"choose_k": ["silhouette", "evidence"]}}]
    study(datasets=[{"file": "bare.csv"}], methods=methods, scores=["silhouette"], replications=1)
    matrix, average = pairwise_distances(frame), {"metric": "precomputed", "linkage": "average"}
    widths = [
        silhouette_score(
            matrix, AgglomerativeClustering(k, **average).fit_predict(matrix), metric="precomputed"
        )
        for k in range(2, 11)
    ]
    assert fits_csv()["silhouette"][0] == pytest.approx(max(widths))
    explored = explore(frame, random_state=seed_of(0, "bare", 0, 0))
    assert fits_csv()["clusters"][1] == explored.parameters["n_clusters"]
    assert fits_csv()["k"].isna().all()


def test_scores_of_the_classes_and_of_the_data(study):
    scores = [
        "ami",
        "sklearn.metrics:adjusted_mutual_info_score",
        {"name": "ch", "function": "sklearn.metrics:calinski_harabasz_score", "input": "table"},
    ]
    grid = {"n": 40, "columns": {"numeric": 3}, "outliers": 4}
    fits = study(simulated=grid, scores=scores, replications=2).fits
    assert fits["ami"].tolist() == pytest.approx(fits["adjusted_mutual_info_score"].tolist())
    frame, _, labels = replay("out", 0)
    assert fits["ch"].iloc[0] == pytest.approx(calinski_harabasz_score(frame, labels))


def test_an_own_distance_gets_k_only_if_it_has_no_default_for_it(study):
    plugin = """
        import numpy as np
        def learned(frame, k, rng): return k * (1 - np.eye(len(frame)))
        def neighbours(frame, k=7): return k * (1 - np.eye(len(frame)))
    """
    options = {"methods": ["pam"], "replications": 1, "simulated": {"n": 14}}
    fits = study(plugin, distances=["mine:learned", "mine:neighbours"], **options).fits
    assert fits["total_distance"].tolist() == [40, 70]


def test_replay_gives_any_row_from_anywhere(study, tmp_path, monkeypatch):
    shutil.copy(snapshot("heart"), "own.csv")
    methods = [{"name": "=km", "base": "km"}, {"name": "7", "base": "onehot_kmeans"}]
    sources = {"simulated": {"generator": "mine:draw"}, "datasets": [{"file": "own.csv"}]}
    options = {"distances": ["learned", "gower"], "subsets": {"count": 2}, "replications": 2}
    study(BLOBS, methods=methods, **sources, **options)
    fits = fits_csv().sample(frac=1, random_state=0).reset_index(drop=True)
    moved = shutil.copytree(tmp_path, tmp_path.with_name(f"{tmp_path.name}_moved"))
    (tmp_path / "own.csv").unlink()
    monkeypatch.chdir(moved.parent)
    for _, row in fits.iterrows():
        frame, classes, labels = replay(moved / "out", row)
        assert (len(frame), agreement(classes, labels)) == (row["n"], pytest.approx(row["ari"]))
    frame = replay(moved / "out", -1).frame
    assert frame["age"].equals(pd.read_csv(moved / "own.csv")["age"][frame.index].astype(float))


def test_replay_passes_params_as_the_job_got_them(study):
    plugin = BLOBS + "    first = lambda rng, gaps: draw(rng, next(iter(gaps.values())))"
    study(plugin, simulated={"generator": "mine:first", "params": {"gaps": {"z": 0, "a": 9}}})
    assert agreement(*replay("out", 0)[1:]) == 1


def test_replay_refuses_what_is_no_longer_the_same(study, tmp_path):
    plugin = BLOBS + "    cut = lambda frame, k, rng: frame['x'] > 4"
    study(plugin, simulated={"generator": "mine:draw"}, methods=[{"labels": "mine:cut"}])
    source = (path := tmp_path / "mine.py").read_text()
    for old, new, message in (("> 4", "> 12", "The labels of"), ("gap=9", "gap=8", "The table of")):
        path.write_text(source.replace(old, new))
        with pytest.raises(InputError, match=message):
            replay("out", 0)
    path.write_text(source + "\n# a comment")
    assert len(replay("out", 0).labels) == 45
    for folder, row, message in (
        ("out", 10, "10 fits"),
        ("out", "a", "not one row"),
        (".", 0, "no file"),
    ):
        with pytest.raises(InputError, match=message):
            replay(folder, row)


@pytest.mark.parametrize("seed", range(5))
def test_k_modes_does_not_depend_on_how_the_processor_sorts_ties(monkeypatch, seed):
    frame = pd.DataFrame(np.random.default_rng(seed).integers(3, size=(80, 6))).astype("category")

    def labels_with(argsort):
        monkeypatch.setattr(np, "argsort", argsort)
        return kprototypes(frame, 4, np.random.default_rng(seed), restarts=1).tolist()

    ties_first = labels_with(lambda values: np.lexsort([np.arange(len(values)), values]))
    ties_last = labels_with(lambda values: np.lexsort([-np.arange(len(values)), values]))
    assert ties_first == ties_last
