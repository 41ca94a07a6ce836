import json

import naive
import numpy as np
import pandas as pd
import pytest
from helpers import DATA, random_table, types_of
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import squareform

from mixmedoids import Gdf, InputError, KMedoids, pairwise_distances
from mixmedoids.distances.gdf import METRICS
from mixmedoids.machine import limited_threads
from mixmedoids.scores import silhouettes

R = json.loads((DATA / "mixed40.json").read_text())
MIXED40 = pd.read_csv(DATA / "mixed40.csv")


def distances(frame, metric="gower", **options):
    return pairwise_distances(frame, metric=metric, column_types=types_of(frame), **options)


@pytest.mark.parametrize("metric", R)
def test_distances_and_pam_equal_r(metric):
    dist = distances(MIXED40, metric)
    assert_allclose(squareform(dist), R[metric]["condensed"], rtol=1e-10)
    for expected in R[metric]["pam"]:
        model = KMedoids(expected["k"], metric, column_types=types_of(MIXED40)).fit(MIXED40)
        assert model.medoid_indices_.tolist() == sorted(expected["medoids"])
        assert model.inertia_ == pytest.approx(expected["total"], rel=1e-10)
        assert silhouettes(dist, model.labels_).mean() == pytest.approx(expected["silhouette"])


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("gaps", [0, 0.15])
def test_equal_the_definitions(metric, gaps):
    for seed in range(8):
        frame = random_table(seed, gaps=gaps)
        dist = distances(frame, metric)
        assert_allclose(dist, naive.distances(frame, metric), rtol=1e-10, atol=1e-14)
        assert_array_equal(dist, dist.T)


@pytest.mark.parametrize("metric", ["gower", "marweco"])
def test_wide_tables_cross_tiles_and_byte_counters(metric):
    rng, width = np.random.default_rng(0), 600 if metric == "gower" else 5
    columns = {f"n{i}": rng.random(300) for i in range(260)}
    columns |= {f"c{i}": rng.choice(list("abcdef"), 300) for i in range(width)}
    frame = pd.DataFrame(columns).mask(rng.random((300, len(columns))) < 0.001)
    expected = naive.distances(frame, metric)
    assert_allclose(distances(frame, metric), expected, rtol=1e-10)
    assert_allclose(distances(frame, metric, Y=frame[:7]), expected[:, :7], rtol=1e-10)


@pytest.mark.parametrize("metric", ["gower", "wishart", "podani", "huang", "esimma", "canberra"])
def test_a_weight_of_two_counts_as_two_columns(metric):
    doubled = MIXED40.assign(n4=MIXED40["n1"], c4=MIXED40["c2"])
    if metric == "huang":  # its mean sd counts each column once
        doubled, weights = doubled.drop(columns="n4"), {"c2": 2}
    else:
        weights = {"n1": 2, "c2": 2}
    assert_allclose(distances(MIXED40, metric, weights=weights), distances(doubled, metric))


@pytest.mark.parametrize("metric", METRICS)
def test_a_weight_of_zero_drops_a_column(metric):
    without = distances(MIXED40.drop(columns=["n2", "c1"]), metric)
    assert_allclose(distances(MIXED40, metric, weights={"n2": 0, "c1": 0}), without)


def test_own_block_weights_and_power():
    n, b, c = (distances(MIXED40.filter(like=letter), "manhattan") for letter in "nbc")
    own = Gdf(alpha=0.1, beta=2, gamma=3, omega=0.7)
    assert_allclose(distances(MIXED40, own), (0.1 * n + 2 * b + 3 * c) ** 0.7)


@pytest.mark.parametrize("metric", METRICS)
def test_two_tables_give_a_block_of_the_joint_matrix(metric):
    block = distances(MIXED40[:25], metric, Y=MIXED40[25:].iloc[:, ::-1])
    assert_array_equal(block, distances(MIXED40, metric)[:25, 25:])


def test_cooccurrence_of_many_levels():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({f"c{size}": rng.integers(size, size=150) for size in (3, 30, 4)})
    frame = frame.mask(rng.random(frame.shape) < 0.05)
    assert_allclose(distances(frame, "marweco"), naive.distances(frame, "marweco"))


def test_threads_change_no_bit():
    frame = random_table(3, 2100, 0.05)
    with limited_threads(1):
        alone = distances(frame, "marweco")
    with limited_threads(3):
        assert_array_equal(distances(frame, "marweco"), alone)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "gowr"}, 'Did you mean "gower"'),
        ({"weights": {"n9": 1}}, "which the table lacks"),
        ({"weights": {"n1": -1}}, "at least 0"),
        ({"Y": MIXED40[["n1"]]}, "X has 9 columns and Y has 1"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(InputError, match=message):
        pairwise_distances(MIXED40, **options)


def test_a_matrix_beyond_memory_is_refused():
    with pytest.raises(InputError, match=r"needs 8,000\.0 GB"):
        pairwise_distances(np.zeros((10**6, 1)))
