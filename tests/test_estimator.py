import datetime
import json
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import DATA, partition, random_table, types_of
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from mixmedoids import Gdf, InputError, KMedoids, Method, generate_clusters, pairwise_distances
from mixmedoids.clustering.methods import METHODS
from mixmedoids.distances.metrics import METRIC_NAMES
from mixmedoids.errors import Notice

FRAME, CLASSES = generate_clusters(120, 3, separation=0.5)


@parametrize_with_checks([KMedoids(), KMedoids(3, "wishart", "skm")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_a_pipeline_on_a_raw_frame():
    pipeline = make_pipeline(KMedoids(6, "wishart"), LogisticRegression()).set_output(
        transform="pandas"
    )
    assert pipeline.fit(FRAME[:90], CLASSES[:90]).score(FRAME[90:], CLASSES[90:]) > 0.9


@pytest.mark.parametrize("method", METHODS)
def test_a_table_and_its_matrix_give_the_same_fit(method):
    dist = pairwise_distances(FRAME)
    on_table, on_matrix = (
        KMedoids(4, "gower", method).fit(FRAME),
        KMedoids(4, "precomputed", method).fit(dist),
    )
    assert_array_equal(on_table.labels_, on_matrix.labels_)
    assert_array_equal(on_matrix.predict(dist[:9]), on_table.labels_[:9])
    assert_array_equal(on_table.transform(FRAME), dist[:, on_table.medoid_indices_])


@pytest.mark.parametrize("metric", METRIC_NAMES)
def test_a_row_gets_one_label_alone_in_a_batch_and_after_saving(metric, tmp_path):
    for seed in range(4):
        frame = random_table(seed, 40, 0.1)
        model = KMedoids(3, metric, "skm", column_types=types_of(frame)).fit(frame)
        assert_array_equal(model.predict(frame), model.labels_)
        new = (
            frame[:12]
            .replace({"u": "unseen", 0.2: 99.0})
            .mask(np.eye(12, frame.shape[1], dtype=bool))
        )
        alone = np.vstack([model.transform(new.iloc[[row], ::-1]) for row in range(len(new))])
        assert_array_equal(alone, model.transform(new))
        assert np.isfinite(alone).all()
        model.save(tmp_path / "model.json")
        for copy in (KMedoids.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
            assert_array_equal(copy.transform(new), alone)
            assert_array_equal(copy.fit(frame).labels_, model.labels_)


def test_new_rows_are_scaled_by_the_fit():
    model = KMedoids(2, "gower").fit(pd.DataFrame({"x": [0.0, 10.0], "c": ["a", "b"]}))
    new = pd.DataFrame({"x": [30.0, np.nan], "c": ["new", " A"]})
    assert_allclose(model.transform(new), [[2, 1.5], [0.5, 1]])


def test_own_settings_and_matrices_are_saved(tmp_path):
    path, dist = tmp_path / "model.json", pairwise_distances(FRAME)
    own = KMedoids(3, Gdf(omega=0.5, weights={"n1": 2}), Method("random", "swap", 2)).fit(FRAME)
    own.save(path)
    assert KMedoids.load(path).get_params() == own.get_params()
    (model := KMedoids(3, "precomputed").fit(dist)).save(path)
    assert_array_equal(KMedoids.load(path).predict(dist), model.labels_)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "Upgrade"),
        ({"format": "other"}, "no mixmedoids model"),
        ({"medoid_codes": [[99] * 3] * 3}, "damaged"),
        ({"medoid_rows": [1]}, "damaged"),
        ({"terms": {}}, "damaged"),
        ({"parameters": {"metric": "gower", "method": "pam", "colour": 1}}, "damaged"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, change, message):
    content = json.loads((DATA / "format1" / "model.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(content | change))
    with pytest.raises(InputError, match=message):
        KMedoids.load(tmp_path / "model.json")


DAYS = [datetime.date(2020, 1, day) for day in (1, 2, 4)] + [None]
NUMBERS, WORDS, TRUTHS = [1, 2, 4, None], ["a", "b", "c", None], [True, False, True, None]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        *(
            (pd.Series(NUMBERS, dtype=dtype), "numeric")
            for dtype in ("float32", "Int8", "UInt64", "Float64", "int64[pyarrow]", object)
        ),
        (pd.Series(["1", "2", " 4", ""]), "numeric"),
        (pd.Series([Decimal(1), Decimal(2), Decimal(4), None]), "numeric"),
        (pd.Series(pd.to_timedelta(NUMBERS, "D")), "numeric"),
        (pd.Series(pd.arrays.SparseArray([1, 2, 4, np.nan])), "numeric"),
        (pd.Series(DAYS), "datetime"),
        (pd.Series(pd.to_datetime(DAYS).tz_localize("Asia/Tokyo")), "datetime"),
        (pd.Series(DAYS, dtype="date32[pyarrow]"), "datetime"),
        (pd.Series(pd.to_datetime(DAYS).to_period("D")), "datetime"),
        (pd.Series(pd.Categorical(["z", "y", "w", None], list("zyxw"), ordered=True)), "ordinal"),
        *(
            (pd.Series(WORDS, dtype=dtype), "categorical")
            for dtype in ("str", "string[python]", "category", object, pd.ArrowDtype(pa.string()))
        ),
        (
            pd.Series(WORDS, dtype=pd.ArrowDtype(pa.dictionary(pa.int8(), pa.string()))),
            "categorical",
        ),
        (pd.Series(pd.Categorical(NUMBERS)), "categorical"),
        *(
            (pd.Series(TRUTHS, dtype=dtype), "binary")
            for dtype in ("boolean", "bool[pyarrow]", object)
        ),
    ],
)
def test_every_dtype(cells, kind):
    frame = pd.DataFrame({"x": cells})
    expected = {"categorical": [0, 1, 1, 1], "binary": [0, 1, 0, 2 / 3]}.get(
        kind, [0, 1 / 3, 1, 2 / 3]
    )
    assert_allclose(pairwise_distances(frame)[0], expected)
    model = KMedoids(2).fit(frame)
    assert model.column_types_ == {"x": kind}
    assert_array_equal(model.predict(frame), model.labels_)


def test_types_can_be_declared():
    frame = pd.DataFrame({"a": [1, 2, 9], "b": ["low", "high", "mid"], "c": [5, 6, 7]})
    types = {"a": "categorical", "b": ["low", "mid", "high"], "c": "ignore"}
    model = KMedoids(3, "gower", column_types=types).fit(frame)
    assert (model.column_types_, list(model.left_out_)) == (
        {"a": "categorical", "b": "ordinal"},
        ["c"],
    )
    assert_allclose(model.transform(frame)[0], [0, 1, 0.75])


def test_an_identifier_is_left_out_with_a_notice():
    with pytest.warns(Notice, match="customer_id"):
        model = KMedoids(3).fit(FRAME.assign(customer_id=range(len(FRAME))))
    assert_array_equal(model.labels_, KMedoids(3).fit(FRAME).labels_)


def test_a_nearly_empty_row_does_not_become_a_medoid():
    frame = FRAME.copy()
    frame.loc[0, frame.columns != "b1"] = np.nan
    model = KMedoids(3).fit(frame)
    assert 0 not in model.medoid_indices_
    assert partition(model.labels_[1:]) == partition(KMedoids(3).fit(FRAME).labels_[1:])


def test_given_medoids_are_the_start():
    x = np.array([[0.0], [1], [10], [11], [100], [101]])
    assert KMedoids(3, "gower", "km", init=[4, 5, 0]).fit(x).labels_.tolist() == [2, 2, 2, 2, 0, 1]


def test_fitting_leaves_the_input_alone():
    frame, dist = FRAME.copy(), pairwise_distances(FRAME)
    KMedoids(3, "precomputed").fit(dist)
    KMedoids(3).fit(frame)
    assert frame.equals(FRAME)
    assert_array_equal(dist, pairwise_distances(FRAME))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_clusters": 0}, "at least 1"),
        ({"n_clusters": 2.5}, "whole number"),
        ({"n_clusters": 121}, "only 120 distinct"),
        ({"method": "pan"}, 'Did you mean "pam"'),
        ({"n_clusters": 2, "init": [1, 1]}, "2 different row numbers"),
        ({"n_clusters": 2, "init": [1, 120]}, "from 0 to 119"),
        ({"column_types": {"n1": "number"}}, 'Did you mean "numeric"'),
        ({"metric": "precomputed"}, "square"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_parameters(options, message):
    with pytest.raises(InputError, match=message):
        KMedoids(**options).fit(FRAME)


def test_predict_names_a_missing_column():
    with pytest.raises(InputError, match='needs column "c2"'):
        KMedoids(3).fit(FRAME).predict(FRAME.drop(columns="c2"))
