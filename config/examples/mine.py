import numpy as np
import pandas as pd
from sklearn.mixture import GaussianMixture

from mixmedoids import pairwise_distances


def draw(rng, overlap, n=150):
    classes = rng.integers(3, size=n)
    frame = pd.DataFrame(rng.normal(np.eye(3)[classes], 2 * overlap), columns=["x", "y", "z"])
    colours = np.where(rng.random(n) < 2 * overlap, rng.integers(3, size=n), classes)
    frame["colour"] = pd.Categorical(colours)
    return frame, classes


def rank_gower(frame, weight):
    numbers = frame.select_dtypes("number").rank(pct=True)
    of_labels = dict.fromkeys(frame.select_dtypes("category"), weight)
    return pairwise_distances(frame.assign(**numbers), weights=of_labels)


def mixture(values, k, rng):
    model = GaussianMixture(k, covariance_type="tied", random_state=rng.integers(2**31))
    return model.fit_predict(values)


def smallest(classes, labels):
    return np.bincount(labels).min() / len(labels)
