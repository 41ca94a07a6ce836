import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from helpers import DATA
from sklearn.metrics import rand_score

from mixmedoids import InputError, KMedoids, generate_clusters
from mixmedoids.datasets.generator import categorize, cluster_shapes
from mixmedoids.datasets.separation import separation

DRAWS = 60
R_STATISTICS = pd.read_csv(DATA / "generator_stats.csv")


@pytest.mark.parametrize("case", json.loads((DATA / "separation.json").read_text())["cases"])
def test_separation_equals_r(case):
    value, direction = separation(
        *(np.array(case[key], float) for key in ("mean1", "mean2", "cov1", "cov2"))
    )
    assert value == pytest.approx(case["separation"], abs=1e-6)
    assert direction == pytest.approx(case["direction"], abs=1e-6)


def separations(means, covariances):
    found = np.full((len(means),) * 2, np.nan)
    for i, j in combinations(range(len(means)), 2):
        found[i, j] = found[j, i] = separation(means[i], means[j], covariances[i], covariances[j])[
            0
        ]
    return found


def statistics(x, classes, k):
    groups = [x[classes == label] for label in range(k)]
    means = np.array([group.mean(axis=0) for group in groups])
    within = np.array([group.var(axis=0, ddof=1).mean() for group in groups])
    apart = separations(means, [np.cov(group.T) for group in groups])
    return {
        "column_sd": x.std(axis=0, ddof=1).mean(),
        "within_var": within.mean(),
        "within_var_ratio": within.max() / within.min(),
        "nearest_sep": np.nanmin(apart, axis=1).mean(),
        "farthest_sep": np.nanmax(apart),
        "abs_corr": abs(np.corrcoef(x.T))[np.triu_indices(x.shape[1], 1)].mean(),
        "eta2_spread": (means.var(axis=0) / x.var(axis=0)).std(ddof=1),
        "pam_rand": rand_score(classes, KMedoids(k, "euclidean").fit(x).labels_),
    }


@pytest.mark.parametrize(("k", "p"), R_STATISTICS[["k", "p"]].drop_duplicates().to_numpy().tolist())
def test_data_sets_are_distributed_like_those_of_r(k, p):
    rng, options = np.random.default_rng(0), {"binary": 0, "categorical": 0, "sizes": "equal"}
    drawn = [
        generate_clusters(50 * k, k, numeric=p, **options, random_state=rng) for _ in range(DRAWS)
    ]
    ours = pd.DataFrame(statistics(frame.to_numpy(), classes, k) for frame, classes in drawn)
    theirs = R_STATISTICS.query("k == @k and p == @p").set_index("statistic")
    error = np.sqrt(ours.var() / DRAWS + theirs["sd"] ** 2 / theirs["datasets"])
    assert len(theirs) == 8
    assert ((ours.mean() - theirs["mean"]).abs() <= 4 * error).all()


@pytest.mark.parametrize("target", [-0.5, 0.2, 0.7])
def test_each_cluster_has_the_asked_separation_from_its_nearest(target):
    apart = separations(*cluster_shapes(5, 6, target, np.random.default_rng(1)))
    assert np.nanmin(apart, axis=1) == pytest.approx(target, abs=1e-7)


def test_the_table_is_typed_and_seeded():
    options = {"levels": 5, "sizes": [1, 1, 2], "noise": 1, "outliers": 4, "random_state": 3}
    frame, classes = generate_clusters(100, 3, **options)
    assert frame.equals(generate_clusters(100, 3, **options)[0])
    assert pd.Series(classes).value_counts().to_dict() == {0: 25, 1: 25, 2: 50, -1: 4}
    kinds = list(KMedoids(3).fit(frame).column_types_.values())
    assert kinds == ["numeric"] * 4 + ["binary"] * 2 + ["categorical"] * 2 + ["numeric"]
    assert frame["c1"].nunique() == 5


def test_a_level_counts_the_quantiles_strictly_below():
    assert categorize(np.array([5.0, 1, 3, 2, 4]), 2).tolist() == [1, 0, 0, 0, 1]


@pytest.mark.parametrize("options", [{"k": 1}, {"n": 3}, {"separation": 1}, {"sizes": [1, 2]}])
def test_impossible_settings_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        generate_clusters(**options)
