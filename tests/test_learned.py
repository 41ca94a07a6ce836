"""The learned distance finds planted groups, and behaves as any other distance does."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, agreement, latent_table, partition, python, random_table, types_of
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal, norm

from mixmedoids import InputError, KMedoids, explore, pairwise_distances, read_table
from mixmedoids.clustering.methods import METHODS
from mixmedoids.distances.learned.correlation import Block, add_block
from mixmedoids.distances.learned.features import Features, common_levels

pytestmark = pytest.mark.filterwarnings("ignore::mixmedoids.errors.Notice", "error::RuntimeWarning")
PLANTED = DATA / "planted"
GROUPS = json.loads((PLANTED / "groups.json").read_text())
FRAME, CLASSES = latent_table(0)


@pytest.mark.parametrize("name", GROUPS)
def test_planted_groups_are_found_with_no_options(cli, name):
    outcome = cli("cluster", PLANTED / name, "--out", "out")
    assert partition(pd.read_csv("out/labels.csv")["cluster"]) == partition(GROUPS[name])
    assert "Structure: groups." in outcome.out
    model = KMedoids(len(set(GROUPS[name]))).fit(read_table(PLANTED / name))
    assert partition(model.labels_) == partition(GROUPS[name])


def skewed(frame, rng):
    return frame.assign(n0=np.exp(2 * frame["n0"]), n1=-np.exp(frame["n1"]), n2=np.exp(frame["n2"]))


def spiked(frame, rng):
    spikes = (rng.random((len(frame), 3)) < 0.02) * rng.normal(0, 1e4, (len(frame), 3))
    return frame.assign(**(frame.filter(like="n") + spikes))


def with_irrelevant(frame, rng):
    numbers = {f"x{j}": rng.normal(size=len(frame)) for j in range(30)}
    coins = {f"coin{j}": rng.choice(["heads", "tails"], len(frame)) for j in range(10)}
    return frame.assign(**numbers, **coins)


def with_gaps(frame, rng):
    return frame.mask(rng.random(frame.shape) < 0.05)


def with_correlated(frame, rng):
    factor = rng.normal(size=len(frame))
    return frame.assign(**{f"x{j}": factor + rng.normal(0, 0.4, len(frame)) for j in range(6)})


def with_copies(frame, rng):
    town, size = rng.integers(6, size=len(frame)), rng.normal(size=len(frame))
    return frame.assign(
        town=np.array(list("abcdef"))[town],
        region=np.array(list("xyz"))[town // 2],
        size=size,
        volume=np.exp(size),
        band=np.where(size > 0, "large", "small"),
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "spoil", [skewed, spiked, with_irrelevant, with_gaps, with_correlated, with_copies]
)
def test_it_withstands(spoil, seed):
    frame, classes = latent_table(seed)
    clean = agreement(classes, KMedoids(3).fit(frame).labels_)
    spoilt = KMedoids(3).fit(spoil(frame, np.random.default_rng(seed + 100))).labels_
    assert clean > 0.9
    assert agreement(classes, spoilt) > clean - 0.1


@pytest.mark.parametrize("weights", [None, {0: 0.9}])
def test_groups_beneath_a_correlation(weights):
    rng = np.random.default_rng(0)
    groups, values = rng.integers(2, size=1000), rng.normal(size=(1000, 3))
    values += 3 * rng.normal(size=(1000, 1)) + 7 * np.outer(groups, [1, 0, 0])
    assert agreement(groups, KMedoids(2, weights=weights).fit_predict(values)) > 0.9


def test_a_small_far_group_is_not_taken_for_stray_cells():
    frame, classes = latent_table(1, 3000)
    frame.loc[:44, ["n0", "n1"]] += 40
    classes[:45] = 3
    labels = KMedoids(4).fit(frame).labels_
    assert np.flatnonzero(labels == 3).tolist() == list(range(45))


def tables_full_of_ties():
    yield read_table(PLANTED / "roworder.csv")
    yield from (random_table(seed, gaps=0.1 * (seed % 2)) for seed in range(8))
    yield with_gaps(latent_table(2, 12_000, spread=1)[0].round(), np.random.default_rng(0))


@pytest.mark.parametrize("method", ["pam", "skm"])
def test_the_order_of_the_rows_does_not_matter(method):
    for frame in tables_full_of_ties():
        order = np.random.default_rng(1).permutation(len(frame))
        model, shuffled = (KMedoids(3, method=method).fit(f) for f in (frame, frame.iloc[order]))
        assert_array_equal(shuffled.labels_, model.labels_[order])
        assert shuffled.medoids_.reset_index(drop=True).equals(
            model.medoids_.reset_index(drop=True)
        )


def test_k_and_the_verdict_do_not_depend_on_the_order_either():
    frame = read_table(PLANTED / "roworder.csv")
    found, reverse = explore(frame), explore(frame[::-1])
    assert found.labels.equals(reverse.labels[::-1])
    assert found.findings == reverse.findings


def test_units_do_not_matter():
    frame = latent_table(3, spread=1)[0]
    rescaled = frame.assign(n0=frame["n0"] * 2.54, n1=frame["n1"] * 1e-9 + 1e-6)
    assert_array_equal(KMedoids(4).fit(rescaled).labels_, KMedoids(4).fit(frame).labels_)


def test_the_processor_and_the_threads_do_not_matter(tmp_path):
    rng = np.random.default_rng(0)
    tables = [*tables_full_of_ties(), skewed(latent_table(4, 100_000, spread=1)[0], rng)]
    tables.append(with_gaps(with_correlated(latent_table(5, spread=1)[0], rng), rng))
    pd.to_pickle(tables, tmp_path / "tables.pickle")
    code = (
        "import pandas as pd, mixmedoids as m; tables = pd.read_pickle('tables.pickle');"
        "pd.to_pickle([m.KMedoids(3, n_jobs=1).fit_predict(t) for t in tables], 'labels.pickle')"
    )
    plain = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CACHE_DIR": str(tmp_path),
        "OPENBLAS_CORETYPE": "Nehalem",
        "NPY_DISABLE_CPU_FEATURES": " ".join(np._core._multiarray_umath.__cpu_dispatch__),
    }
    python("-c", code, cwd=tmp_path, env=plain)
    for table, labels in zip(tables, pd.read_pickle(tmp_path / "labels.pickle"), strict=True):
        assert_array_equal(KMedoids(3, n_jobs=4).fit_predict(table), labels)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_runs_on_it(method):
    model = KMedoids(3, method=method).fit(FRAME)
    dist = pairwise_distances(FRAME, metric="learned", k=3)
    assert_array_equal(model.transform(FRAME), dist[:, model.medoid_indices_])
    assert_array_equal(model.labels_, dist[:, model.medoid_indices_].argmin(axis=1))
    assert model.inertia_ == pytest.approx(-model.score(FRAME))


@pytest.mark.parametrize("seed", range(6))
def test_without_the_matrix_it_finds_the_medoids_of_exact_pam(seed):
    frame = with_gaps(latent_table(seed, 1500, 2 + seed, 2)[0], np.random.default_rng(seed))
    model = KMedoids(2 + seed).fit(frame)
    dist = pairwise_distances(frame, metric="learned", k=2 + seed)
    exact = KMedoids(2 + seed, "precomputed").fit(dist)
    assert not model.is_exact_
    assert model.inertia_ == pytest.approx(exact.inertia_, rel=1e-3)
    assert agreement(model.labels_, exact.labels_) > 0.99


def test_given_medoids_keep_their_numbers():
    rows = [int(np.flatnonzero(group == CLASSES)[0]) for group in (2, 0, 1)]
    assert KMedoids(3, method="km", init=rows).fit(FRAME).labels_[rows].tolist() == [0, 1, 2]


def test_clusters_are_numbered_from_the_largest():
    sizes = np.bincount(KMedoids(5).fit(latent_table(0, k=5)[0]).labels_).tolist()
    assert sizes == sorted(sizes, reverse=True)


def test_medoids_are_typical_rows():
    frame = with_irrelevant(FRAME, np.random.default_rng(0))
    model, numbers = KMedoids(3).fit(frame), FRAME.filter(like="n")
    offsets = ((numbers - numbers.groupby(model.labels_).transform("mean")) ** 2).sum(axis=1)
    assert offsets.rank(pct=True)[model.medoid_indices_].max() < 0.4
    usual = FRAME.filter(like="c").groupby(model.labels_).agg(lambda cells: cells.mode()[0])
    assert_array_equal(model.medoids_[usual.columns], usual)


@pytest.mark.parametrize("seed", range(10))
def test_only_identical_rows_are_at_distance_zero(seed):
    frame = random_table(seed, gaps=0.1 * (seed % 2))
    frame = frame.loc[:, frame.nunique() > 1]
    dist = pairwise_distances(frame, metric="learned", k=2, column_types=types_of(frame))
    twins = frame.groupby(list(frame), dropna=False).ngroup().to_numpy()
    assert_array_equal(dist == 0, twins[:, None] == twins)
    assert_array_equal(dist, dist.T)


def test_a_row_beyond_the_fitted_range_goes_to_that_end():
    frame = pd.DataFrame({"x": np.repeat([0.0, 10, 20], 30) + np.sin(np.arange(90))})
    model = KMedoids(3).fit(frame)
    far = pd.DataFrame({"x": [-1e9, 25, 1e9]})
    assert model.predict(far).tolist() == model.labels_[[0, -1, -1]].tolist()
    assert (np.diff(model.transform(far)[1:].min(axis=1)) > 0).all()


def test_column_weights():
    frame = FRAME.assign(coin=np.random.default_rng(1).choice(["heads", "tails"], len(FRAME)))
    heavy = KMedoids(2, weights={"coin": 20}).fit(frame)
    assert partition(heavy.labels_) == partition(frame["coin"])
    dropped, plain = KMedoids(3, weights={"coin": 0}).fit(frame), KMedoids(3).fit(FRAME)
    assert_array_equal(dropped.transform(frame), plain.transform(FRAME))
    halved = KMedoids(3, weights=dict.fromkeys(FRAME, 0.5)).fit(FRAME)
    assert_array_equal(halved.labels_, plain.labels_)


def test_the_matrix_needs_k():
    with pytest.raises(InputError, match="Pass k"):
        pairwise_distances(FRAME, metric="learned")
    both = pairwise_distances(FRAME, metric="learned", k=3)
    assert_array_equal(pairwise_distances(FRAME[:9], FRAME, "learned", k=3), both[:9])


def test_correlations_give_the_normal_density_of_the_filled_cells():
    rng = np.random.default_rng(0)
    cells = np.round(rng.normal(size=(5, 60)) * 256) / 256
    cells[rng.random(cells.shape) < 0.3] = np.nan
    cells[0] = np.nan_to_num(cells[0])
    correlations = np.corrcoef(rng.normal(size=(5, 8)))
    no_labels, evidence = np.zeros((0, 60), np.int32), np.zeros((1, 60))
    features = Features.of(cells, no_labels, common_levels(no_labels))
    block = Block(np.arange(5), correlations[None], 1.0)
    add_block(evidence, features, block, np.full((1, 5), 0.5), np.full((1, 5), 4.0))
    expected = []
    for row in (cells.T - 0.5) / 2:
        filled = ~np.isnan(row)
        joint = multivariate_normal(cov=correlations[np.ix_(filled, filled)]).logpdf(row[filled])
        expected.append(joint - norm.logpdf(row[filled]).sum())
    assert_allclose(evidence[0], expected, atol=1e-9)


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("mixture", {"variances": []}),
        ("mixture", {"blocks": [{"columns": [0, 99], "correlations": []}]}),
        ("levels", {"bounds": [0, 99]}),
        ("taming", {"unit": None}),
    ],
)
def test_a_damaged_learned_model_is_refused(tmp_path, part, change):
    content = json.loads((DATA / "format2" / "model.json").read_text())
    content["learned"][part] |= change
    (tmp_path / "model.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match="damaged"):
        KMedoids.load(tmp_path / "model.json")
