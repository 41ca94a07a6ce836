import naive
import numpy as np
import pytest
from helpers import random_table, types_of
from scipy.spatial.distance import pdist, squareform

from mixmedoids import InputError, KMedoids, pairwise_distances
from mixmedoids.clustering import starts
from mixmedoids.clustering.alternate import alternate
from mixmedoids.clustering.matrix import Matrix, checked_matrix
from mixmedoids.clustering.methods import METHODS, Method, cluster
from mixmedoids.clustering.swap import build, swap
from mixmedoids.machine import limited_threads

SEEDS = range(40)


def case(seed, n=None):
    """Return distances, each object's first twin, and ks from 1 to the number of distinct rows."""
    frame = random_table(seed, n)
    metric = ("gower", "wishart", "manhattan", "huang")[seed % 4]
    dist = pairwise_distances(frame, metric=metric, column_types=types_of(frame))
    twins = (dist == 0).argmax(axis=1)
    distinct = len(set(twins))
    return dist, twins, sorted({1, min(2, distinct), min(5, distinct), distinct})


@pytest.mark.parametrize("seed", SEEDS)
def test_pam_takes_the_naive_steps(seed):
    dist, _, ks = case(seed)
    for k in ks:
        matrix = Matrix(dist)
        assert build(matrix, k).tolist() == naive.build(dist, k)
        for start in (naive.build(dist, k), starts.random(Matrix(dist), min(k, 6), 1, seed)[0]):
            expected = naive.swap(dist, start)
            for state in (matrix, Matrix(dist)):  # with and without the sums that BUILD left
                assert swap(state, np.array(start), None)[0].tolist() == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_alternating_takes_the_naive_steps(seed):
    dist, _, ks = case(seed)
    for k in ks:
        drawn = starts.random(Matrix(dist), k, 4, seed)
        for rounds in (1, 100):
            ends, totals, _ = alternate(Matrix(dist), drawn, rounds)
            assert ends.tolist() == [naive.alternate(dist, start, rounds) for start in drawn]
            assert totals == pytest.approx([naive.total(dist, end) for end in ends])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_starts_follow_their_definitions(seed):
    dist, _, ks = case(seed)
    matrix, k, sums = Matrix(dist), ks[1], dist.sum(axis=1)
    assert starts.park_jun(matrix, k, 1, 0)[0].tolist() == naive.park_jun(dist, k)
    for start, keys in (
        (starts.least_sums, sums[:, None]),
        (starts.variance_blocks, np.column_stack([dist.std(axis=1, ddof=1), sums])),
    ):
        expected = naive.first_of_blocks(keys, k)
        assert start(matrix, k, 1, 0)[0].tolist()[: len(expected)] == expected
    drawn = starts.central(matrix, k, 20, seed)
    assert (drawn[:, 0] == naive.first_least(sums)).all()
    assert all(len(set(start)) == k for start in drawn)


def test_a_medoid_of_build_can_be_swapped_out_and_in_again():
    x = np.random.default_rng(1058).random((20, 2))
    dist = abs(x[:, None] - x).sum(axis=2)
    found = cluster(Matrix(dist), 5, METHODS["pam"])
    assert found.medoids.tolist() == naive.swap(dist, naive.build(dist, 5))


def test_skm_keeps_the_best_of_twenty_starts():
    dist, _, _ = case(1, 60)
    ends = [naive.alternate(dist, start) for start in starts.central(Matrix(dist), 5, 20, 7)]
    totals = [naive.total(dist, end) for end in ends]
    assert len(set(np.round(totals, 9))) > 1
    assert (
        cluster(Matrix(dist), 5, METHODS["skm"], 7).medoids.tolist()
        == ends[naive.first_least(totals)]
    )


@pytest.mark.parametrize("name", METHODS)
def test_clusters_are_never_empty_and_keep_twins_together(name):
    for seed in SEEDS:
        dist, twins, ks = case(seed)
        for k in ks:
            found = cluster(Matrix(dist), k, METHODS[name], seed)
            assert len(set(found.labels)) == k
            assert (found.labels == found.labels[twins]).all()
            assert (found.labels == naive.assign(dist, found.medoids)).all()
            assert found.total == pytest.approx(naive.total(dist, found.medoids))
        with pytest.raises(InputError, match=f"only {ks[-1]} distinct"):
            cluster(Matrix(dist), ks[-1] + 1, METHODS[name], seed)


@pytest.mark.parametrize("name", METHODS)
def test_rounding_decides_no_tie(name):
    for seed in range(15):
        dist, _, ks = case(seed)
        noise = np.random.default_rng(seed).uniform(-1e-14, 1e-14, dist.shape)
        plain, noisy = (
            cluster(Matrix(d), ks[-2], METHODS[name]) for d in (dist, dist * (1 + noise + noise.T))
        )
        assert plain.labels.tolist() == noisy.labels.tolist()


def test_a_far_outlier_does_not_blur_the_others():
    dist = abs(np.subtract.outer(*[np.append(np.random.default_rng(0).random(30), 1e9)] * 2)) ** 2
    found = cluster(Matrix(dist), 4, METHODS["pam"])
    assert found.medoids.tolist() == naive.swap(dist, naive.build(dist, 4))


def test_inckm_adds_the_farthest_central_object():
    x = np.random.default_rng(2).standard_t(2, 50)
    dist = abs(x[:, None] - x)
    spread, medoids = np.sqrt((dist**2).mean(axis=1)), [naive.first_least(dist.sum(axis=1))]
    candidates = spread <= 1.5 * spread[medoids[0]]
    while len(medoids) < 4:
        medoids = naive.alternate(
            dist, [*medoids, (dist[medoids].min(axis=0) * candidates).argmax()]
        )
    assert not candidates.all()
    assert cluster(Matrix(dist), 4, METHODS["inckm"]).medoids.tolist() == medoids


def test_ranked_spreads_its_medoids_over_the_groups():
    groups = np.repeat([0, 1, 2], 10)
    x = 100 * groups + np.random.default_rng(0).random(30)
    for seed in range(5):
        found = cluster(Matrix(abs(x[:, None] - x)), 3, METHODS["ranked"], seed)
        assert sorted(groups[found.medoids]) == [0, 1, 2]


@pytest.mark.parametrize("method", [*METHODS.values(), Method("random", "swap", 2)])
def test_threads_change_no_result(method):
    dist = case(5, 2100)[0]
    found = []
    for threads in (1, 3):
        with limited_threads(threads):
            found.append(cluster(Matrix(dist), 6, method))
    assert found[0].medoids.tolist() == found[1].medoids.tolist()
    assert found[0].total == found[1].total


@pytest.mark.parametrize(
    ("value", "message"),
    [(np.nan, "finite"), (np.inf, "finite"), (-1, "non-negative"), (123, "symmetric|diagonal")],
)
def test_any_wrong_entry_of_a_matrix_is_found(value, message):
    rng = np.random.default_rng(0)
    for seed in SEEDS:
        dist = case(seed)[0].copy("CF"[seed % 2])
        assert checked_matrix(dist).sums == pytest.approx(dist.sum(axis=0))
        dist[tuple(rng.integers(len(dist), size=2))] = value
        with pytest.raises(InputError, match=message):
            checked_matrix(dist)


@pytest.mark.parametrize("values", [np.zeros((3, 4)), np.zeros(6), [["a"]]])
def test_what_is_no_matrix_is_refused(values):
    with pytest.raises(InputError, match=r"square|numbers only"):
        checked_matrix(values)


@pytest.mark.parametrize("marker", [1e6, 1e12, 1e100])
def test_a_marker_of_unreachable_pairs_changes_no_step(marker):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        n, k = int(rng.integers(12, 40)), int(rng.integers(2, 7))
        dist, parts = np.triu(rng.random((n, n)), 1), rng.integers(1 + seed % 4, size=n)
        dist[np.triu((parts[:, None] != parts) | (rng.random((n, n)) < 0.1 * (seed % 3)), 1)] = (
            marker
        )
        dist += dist.T
        start = naive.build(dist, k)
        assert build(Matrix(dist), k).tolist() == start
        assert cluster(Matrix(dist), k, METHODS["pam"]).medoids.tolist() == naive.swap(dist, start)
        start = rng.permutation(n)[:k]
        assert swap(Matrix(dist), start, None)[0].tolist() == naive.swap(dist, start)
        assert alternate(Matrix(dist), start[None], None)[0][0].tolist() == naive.alternate(
            dist, start
        )


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_matrix_may_carry_its_own_rounding(dtype):
    values = np.random.default_rng(0).normal(size=(80, 30))
    values[-5:] = 3 * values[:5] + 1
    rounded = 1 - np.corrcoef(values.astype(dtype), dtype=dtype)
    before, exact = rounded.copy(), squareform(pdist(values, "correlation")).clip(0)
    assert rounded.diagonal().any()
    assert (rounded != rounded.T).any()
    model = KMedoids(4, "precomputed").fit(rounded)
    assert model.inertia_ == pytest.approx(KMedoids(4, "precomputed").fit(exact).inertia_)
    assert np.array_equal(model.predict(rounded - np.finfo(dtype).eps), model.labels_)
    assert np.array_equal(rounded, before)
    for place in ((3, 3), (3, 4)):
        wrong = rounded.copy()
        wrong[place] += 1e4 * np.finfo(np.float32).eps
        with pytest.raises(InputError, match=r"\[3, [34]\]"):
            checked_matrix(wrong)


def test_a_marker_neither_widens_the_tolerance_nor_chooses_the_medoids():
    rng = np.random.default_rng(0)
    dist, parts = squareform(pdist(rng.random((60, 2)))), np.arange(60) % 3
    dist[parts[:, None] != parts] = 1e12
    assert KMedoids(3, "precomputed").fit(dist).inertia_ < 60
    with pytest.raises(InputError, match="drowns"):
        KMedoids(2, "precomputed").fit(dist)
    wrong = dist.astype(np.float32)
    wrong[0, 3] += 0.5
    with pytest.raises(InputError, match="not symmetric"):
        checked_matrix(wrong)


def test_rounding_between_identical_rows_is_not_taken_for_drowning():
    for seed in range(5):
        values = np.random.default_rng(seed).integers(1, 6, (300, 2))
        assert KMedoids(3, "precomputed").fit(squareform(pdist(values, "cosine"))).inertia_ < 10
