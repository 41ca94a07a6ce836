"""What other readings of the papers are made of, and the checks on their print."""

import naive
import numpy as np
import pandas as pd
import pytest
from helpers import partition, random_table, types_of

from mixmedoids import replay, scores
from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.methods import METHODS, Method, cluster
from mixmedoids.clustering.tie_rules import TiedMatrix
from mixmedoids.datasets.preparation import Preparation, prepare
from mixmedoids.distances.pairwise import pairwise_distances
from mixmedoids.papers.kariyam2022.contradictions import faults
from mixmedoids.papers.printed import printed

pytestmark = pytest.mark.filterwarnings("ignore::mixmedoids.errors.Notice")


def tied_distances(seed):
    frame = random_table(seed, n=40)
    return pairwise_distances(frame, metric="manhattan", column_types=types_of(frame))


@pytest.mark.parametrize("seed", range(20))
def test_the_first_rule_is_that_of_the_kernels(seed):
    dist = tied_distances(seed)
    for name in ("skm", "varkm", "inckm"):
        plain = cluster(TiedMatrix(dist, "first", 0), 3, METHODS[name], seed)
        fast = cluster(Matrix(dist), 3, METHODS[name], seed)
        assert plain.labels.tolist() == fast.labels.tolist()
        assert (plain.total, plain.iterations) == (pytest.approx(fast.total), fast.iterations)


@pytest.mark.parametrize("seed", range(20))
def test_the_other_rules_follow_their_definitions(seed):
    dist = tied_distances(seed)
    start = Matrix(dist).distinct(np.random.default_rng(seed).permutation(40), 3).tolist()
    method = Method(lambda dist, k, rng: start)
    expected = {
        "last": naive.alternate(dist, start[::-1]),
        "lowest_row": naive.alternate(dist, start, order=sorted),
    }
    for rule, medoids in expected.items():
        labels = cluster(TiedMatrix(dist, rule, 0), 3, method).labels
        assert partition(labels) == partition(naive.assign(dist, medoids))
    found = cluster(TiedMatrix(dist, "random", seed), 3, method)
    to_medoids = dist[found.medoids]
    assert to_medoids[found.labels, range(40)] == pytest.approx(to_medoids.min(axis=0))
    assert (found.labels == found.labels[dist.argmin(axis=1)]).all()  # twins stay together


def test_random_ties_fall_object_by_object_and_by_the_seed():
    points = pd.DataFrame({"x": [-1, 1, 0, 0], "y": [0, 0, 1, -1]})
    dist = pairwise_distances(
        points, metric="manhattan", column_types=dict.fromkeys("xy", "numeric")
    )
    ways = [
        tuple(TiedMatrix(dist, "random", seed).assign(np.array([0, 1]))[0][2:])
        for seed in [*range(40), *range(40)]
    ]
    assert set(ways) == {(0, 0), (0, 1), (1, 0), (1, 1)}
    assert ways[:40] == ways[40:]


def test_value_blocks_start_at_the_evenest_rows(study, tmp_path):
    rows = [(0, 9), (5, 5), (10, 1), (10, 10), (0, 0), (0, 0), (9, 6)]
    pd.DataFrame(rows, columns=["x", "y"]).eval("y = 100 * y").to_csv("t.csv", index=False)
    results = study(
        datasets=[{"file": "t.csv", "k": 3, "types": {"others": "numeric"}}],
        methods=[{"name": "start", "start": "value_blocks", "refinement": "none"}, "value_blocks"],
        scores=["split"],
        replications=1,
    )
    assert results.fits["outcome"].tolist() == ["ok", "ok"]
    labels = replay(tmp_path / "out", 0)[2]
    assert labels[[4, 1, 3]].tolist() == [0, 1, 2]


def test_classes_are_kept_and_cells_are_filled(tmp_path):
    lines = ["size;colour;class", "1,5;Red;A", ";blue;a ", "2,5;;B", "9;green;C", "4;red;"]
    (path := tmp_path / "t.csv").write_text("\n".join(lines))
    how = Preparation(
        only_classes=["a", "b"], fill={"size": 0.25, "colour": "RED"}, complete_rows=True
    )
    table, classes, k = prepare(path, how)
    assert table.to_frame().to_dict("list") == {
        "size": [1.5, 0.25, 2.5],
        "colour": ["red", "blue", "red"],
    }
    assert (classes.tolist(), k) == ([0, 0, 1], 2)


def test_f_by_class_weighs_the_classes():
    table = np.array([[3, 1], [0, 1]])
    assert scores.class_f_measure(table) == pytest.approx((3 * 6 / 7 + 2 * 2 / 3) / 5)


@pytest.mark.parametrize("seed", range(200))
def test_no_real_clustering_contradicts_itself(seed):
    rng = np.random.default_rng(seed)
    k, n = rng.choice([2, 2, 4, 7]), rng.integers(40, 300)
    classes = np.append(np.arange(k), rng.choice(k, n, p=rng.dirichlet([2] * k)))
    labels = np.where(rng.random(n + k) < rng.random(), rng.integers(k, size=n + k), classes)
    table = scores.contingency(classes, labels)
    measures = {"ari": scores.ari, "accuracy": scores.accuracy, "purity": scores.purity}
    measures["f_measure"] = rng.choice([scores.f_measure, scores.class_f_measure])
    texts = {name: printed(measure(table), name) for name, measure in measures.items()}
    assert list(faults(texts, np.bincount(classes))) == []


@pytest.mark.parametrize(
    ("wrong", "finding"),
    [
        ({"purity": "0.700"}, "below the accuracy"),
        ({"purity": "0.805"}, "No whole number"),
        ({"f_measure": "0.600"}, "square of the accuracy, which is 0.640"),
        ({"ari": "0.400"}, "ARI of 0.353 to 0.355"),
        ({"ari": "0.350"}, "with a zero added"),
    ],
)
def test_each_check_on_the_print_can_fail(wrong, finding):
    sound = {"ari": "0.354", "accuracy": "80.0", "purity": "0.800", "f_measure": "0.800"}
    sizes = np.array([50, 50])
    assert list(faults(sound, sizes)) == []
    ((measure, found),) = faults(sound | wrong, sizes)
    assert measure in wrong
    assert finding in found
