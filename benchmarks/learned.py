"""The default fit, beside the other ways to find groups in a mixed table."""

import signal
from functools import partial
from time import perf_counter

import numpy as np
from measure import SEED, Line, race
from sklearn.metrics import adjusted_rand_score
from tables import grouped_table, with_factor, with_missing

from mixmedoids import KMedoids
from mixmedoids.study import baselines

PATIENCE = 20  # seconds, after which a slow peer is stopped


def _ours(frame, k):
    return KMedoids(k).fit(frame).labels_


def _answer(groups, ours, theirs):
    ours, theirs = (adjusted_rand_score(groups, labels) for labels in (ours, theirs))
    return f"ARI {ours:.2f} against {theirs:.2f}"


def _theirs(baseline, frame, k):
    return baseline(frame, k, np.random.default_rng(0))


def against_kmeans():
    """The default fit from a DataFrame, against one-hot k-means with 10 starts"""
    for n in (1000, 10_000, 100_000):
        few, groups_of_few = grouped_table(n, SEED, groups=3)
        frame, groups = grouped_table(n, SEED)
        cases = {
            "k = 3": (few, groups_of_few),
            "k = 8": (frame, groups),
            "k = 8, 10% of cells empty": (with_missing(frame, SEED), groups),
            "k = 8, correlated columns": (with_factor(frame, SEED), groups),
            "k = 8, 40 columns": grouped_table(n, SEED, numeric=20, discrete=20),
        }
        for case, (table, truth) in cases.items():
            k = len(set(truth))
            works = partial(_ours, table, k), partial(_theirs, baselines.onehot_kmeans, table, k)
            times, labels = race(*works)
            yield Line(f"n = {n:,}, {case}", "one-hot k-means", *times, 1, _answer(truth, *labels))


def against_mixed_models():
    """The default fit from a DataFrame, against StepMix and k-prototypes with 5 starts"""
    peers = {"stepmix": baselines.latent_classes, "k-prototypes": baselines.kprototypes}
    for n, k in ((1000, 3), (1000, 8), (10_000, 8), (100_000, 8)):
        frame, groups = grouped_table(n, SEED, groups=k)
        for name, peer in peers.items():
            (ours,), (labels,) = race(partial(_ours, frame, k))
            theirs, others = _patiently(partial(_theirs, peer, frame, k))
            answer = "the peer was stopped" if others is None else _answer(groups, labels, others)
            yield Line(f"n = {n:,}, k = {k}", name, ours, theirs, 20, answer)


def _patiently(work):
    """Return the seconds that the work ran, and its result if it finished."""

    def stop(*_):
        raise TimeoutError

    signal.signal(signal.SIGALRM, stop)
    signal.alarm(PATIENCE)
    began = perf_counter()
    try:
        result = work()
    except TimeoutError:
        result = None
    finally:
        signal.alarm(0)
    return perf_counter() - began, result
