from itertools import permutations

import numpy as np
import pytest
from sklearn import metrics

from mixmedoids import scores


@pytest.mark.parametrize("seed", range(25))
def test_scores_equal_scikit_learn_and_their_definitions(seed):
    rng = np.random.default_rng(seed)
    classes, labels = (rng.integers(rng.integers(1, 5), size=30) for _ in range(2))
    table = scores.contingency(classes, labels)
    assert scores.rand(table) == pytest.approx(metrics.rand_score(classes, labels))
    assert scores.ari(table) == pytest.approx(metrics.adjusted_rand_score(classes, labels))
    assert scores.nmi(table) == pytest.approx(metrics.normalized_mutual_info_score(classes, labels))
    expected = metrics.adjusted_mutual_info_score(classes, labels)
    assert scores.ami(table) == pytest.approx(expected, abs=1e-9)
    matched = max((np.array(order)[labels] == classes).mean() for order in permutations(range(4)))
    assert scores.accuracy(table) == pytest.approx(matched)
    members = [labels == label for label in set(labels)]
    assert scores.purity(table) == pytest.approx(
        sum(np.bincount(classes[m]).max() for m in members) / 30
    )
    best = [
        max(metrics.f1_score(classes == c, m) for c in set(classes)) * m.mean() for m in members
    ]
    assert scores.f_measure(table) == pytest.approx(sum(best))


def test_silhouettes_equal_scikit_learn():
    rng = np.random.default_rng(0)
    x, labels = rng.random(40), np.append(rng.integers(3, size=39), 3)
    dist = abs(x[:, None] - x)
    expected = metrics.silhouette_samples(dist, labels, metric="precomputed")
    assert scores.silhouettes(dist, labels) == pytest.approx(expected)
