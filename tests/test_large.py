import tracemalloc

import numpy as np
import pandas as pd
import pytest
from helpers import partition, random_table, types_of
from numpy.testing import assert_array_equal

from mixmedoids import InputError, KMedoids, explore, generate_clusters
from mixmedoids.clustering.methods import METHODS
from mixmedoids.distances.learned.islands import find_islands
from mixmedoids.distances.learned.taming import fit_taming
from mixmedoids.distances.metrics import METRIC_NAMES
from mixmedoids.errors import Notice

pytestmark = pytest.mark.filterwarnings("ignore::mixmedoids.errors.Notice")
FRAME = generate_clusters(4000, 6, random_state=11)[0]
FRAME = FRAME.mask(np.random.default_rng(0).random(FRAME.shape) < 0.02)


@pytest.mark.parametrize("metric", METRIC_NAMES)
def test_every_metric_comes_close_to_exact_pam(metric):
    exact, large = (KMedoids(6, metric, max_exact_rows=rows).fit(FRAME) for rows in (None, 100))
    assert (exact.is_exact_, large.is_exact_) == (True, False)
    assert large.inertia_ <= 1.015 * exact.inertia_
    assert_array_equal(large.predict(FRAME), large.labels_)
    assert large.score(FRAME) == pytest.approx(-large.inertia_)


@pytest.mark.parametrize("metric", ["learned", "gower"])
@pytest.mark.parametrize(
    "options", [*({"method": name} for name in METHODS), {"init": [0, 1, 2, 3]}]
)
def test_every_method_labels_every_row(options, metric):
    model = KMedoids(4, metric, max_exact_rows=100, **options).fit(FRAME)
    assert model.labels_[model.medoid_indices_].tolist() == [0, 1, 2, 3]
    assert len(model.labels_) == len(FRAME)


@pytest.mark.parametrize("metric", ["learned", "gower"])
def test_it_switches_by_itself_says_so_and_holds_no_matrix(metric):
    frame = generate_clusters(60_000, 5)[0]
    tracemalloc.start()
    with pytest.warns(Notice, match="large-table method"):
        alone = KMedoids(5, metric, n_jobs=1).fit(frame)
    found = explore(frame, 5, metric)
    page = found.to_html()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400e6  # the matrix would take 29 GB
    assert "large-table method" in page
    assert_array_equal(found.labels, alone.labels_)
    assert KMedoids(5, metric, n_jobs=3).fit(frame).inertia_ == alone.inertia_


@pytest.mark.parametrize(("metric", "figures"), [("learned", 2), ("gower", 4)])
def test_rare_rows_among_duplicates_get_their_clusters(metric, figures):
    frame = pd.DataFrame({"x": np.append(np.zeros(50_000), [1.5, 2.5, 7.5])})
    assert KMedoids(4, metric).fit(frame).inertia_ == 0
    assert explore(frame, 4, metric).to_html().count("<img") == figures
    with pytest.raises(InputError, match="only 4 distinct"):
        KMedoids(5, metric).fit(frame)


@pytest.mark.parametrize("metric", ["learned", "gower"])
@pytest.mark.parametrize("seed", range(12))
def test_clusters_are_never_empty_and_keep_twins_together(seed, metric):
    frame = random_table(seed, gaps=0.1 * (seed % 2))
    twins = frame.groupby(list(frame), dropna=False).ngroup()
    for k in (1, 2, twins.nunique()):
        labels = pd.Series(
            KMedoids(k, metric, max_exact_rows=0, column_types=types_of(frame)).fit(frame).labels_
        )
        assert labels.nunique() == k
        assert labels.groupby(twins).nunique().max() == 1


def test_forcing_the_exact_method_beyond_memory_is_refused():
    with pytest.raises(InputError, match=r"needs 8,000\.0 GB"):
        KMedoids(2, max_exact_rows=None).fit(np.random.default_rng(0).random((10**6, 1)))


def with_rare_groups(seed, far, size=35):
    """Four large groups and eight rare ones, in 100,000 rows."""
    rng = np.random.default_rng(seed)
    directions = rng.normal(size=(8, 10))
    directions *= far / np.linalg.norm(directions, axis=1, keepdims=True)
    centres = np.concatenate([5 * rng.normal(size=(4, 10)), directions])
    rare = np.arange(4, 12).repeat(size)
    groups = rng.permutation(np.append(rng.integers(4, size=100_000 - len(rare)), rare))
    return pd.DataFrame(centres[groups] + rng.normal(size=(100_000, 10))), groups


@pytest.mark.parametrize("metric", ["learned", "gower", "euclidean"])
@pytest.mark.parametrize(("far", "size"), [(400, 35), (1200, 10)])
@pytest.mark.parametrize("seed", range(4))
def test_rare_distant_groups_get_their_medoids(metric, far, size, seed, tmp_path):
    frame, groups = with_rare_groups(seed, far, size)
    model = KMedoids(12, metric).fit(frame)
    assert partition(model.labels_) == partition(groups)
    model.save(tmp_path / "model.json")
    assert_array_equal(KMedoids.load(tmp_path / "model.json").predict(frame), model.labels_)


def test_rare_groups_take_no_cluster_from_the_large_ones():
    frame, groups = with_rare_groups(0, 400)
    labels = KMedoids(6).fit(frame).labels_
    assert partition(labels[groups < 4]) == partition(groups[groups < 4])
    assert sorted(np.bincount(labels))[:2] == [35, 35]


def test_long_tails_and_stray_cells_are_no_islands():
    rng = np.random.default_rng(0)
    spiky = np.where(rng.random((4, 50_000)) < 0.005, rng.lognormal(5, 1, 50_000), 0)
    for numeric in (rng.standard_t(2, (4, 50_000)), rng.normal(size=(4, 50_000)) + spiky):
        assert not len(find_islands(numeric, fit_taming(numeric[:, :10_000], 4)).centres)
