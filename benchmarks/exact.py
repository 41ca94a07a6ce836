"""Distances and the exact methods, against their peers."""

from functools import partial

import numpy as np
import peers
from measure import SEED, Line, race
from tables import mixed_table, with_duplicates, with_missing

from mixmedoids import KMedoids, pairwise_distances
from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.starts import central
from mixmedoids.distances.gdf import METRICS

SHAPES = {
    "4 columns": lambda n, seed: mixed_table(n, seed, numeric=2, discrete=2),
    "100 columns": lambda n, seed: mixed_table(n, seed, numeric=50, discrete=50),
    "200 levels": lambda n, seed: mixed_table(n, seed, levels=200),
    "200 distinct rows": lambda n, seed: with_duplicates(mixed_table(n, seed), seed),
}


def _table(n, shape="", seed=SEED):
    return SHAPES.get(shape, mixed_table)(n, seed)


def _name(n, shape="", k=None):
    return ", ".join(filter(None, [f"n = {n:,}", k and f"k = {k}", shape]))


def _equal(ours, theirs, tolerance=1e-9):
    same = np.allclose(ours, theirs, rtol=tolerance, atol=tolerance)
    return "equal" if same else "DIFFERENT", same


def _totals(ours, theirs):
    return f"total {ours / theirs - 1:+.2%}", ours <= theirs * (1 + 1e-9)


def _fit(dist, k, method="pam"):
    return KMedoids(k, "precomputed", method).fit(dist).inertia_


def gower_matrix():
    """Gower matrix from a DataFrame"""
    cases = [(n, "") for n in (100, 1000, 3000, 5000, 20_000)] + [(3000, shape) for shape in SHAPES]
    for n, shape in cases:
        frame = _table(n, shape)
        ours, large = partial(pairwise_distances, frame), n >= 1000
        times, (mine, theirs) = race(ours, partial(peers.scipy_gower, frame))
        yield Line(
            _name(n, shape),
            "SciPy pdist",
            *times,
            8 if large else 2,
            *_equal(mine[::7], theirs[::7]),
        )
        del theirs
        if n <= 5000 and not shape:
            (seconds,), (theirs,) = race(peers.package_gower(frame), least=1)
            yield Line(
                _name(n),
                "gower",
                times[0],
                seconds,
                20 if large else 2,
                *_equal(mine, theirs, 1e-6),
            )
    frame = _table(3000)
    times, _ = race(partial(pairwise_distances, frame), lambda: np.ones((3000, 3000)))
    yield Line(_name(3000), "only filling a new matrix", *times, None)
    gaps = with_missing(frame, SEED)
    times, _ = race(partial(pairwise_distances, gaps), partial(pairwise_distances, frame))
    yield Line(_name(3000, "10% of cells empty"), "ours, on the full table", *times, 0.5)


def other_gdfs():
    """Each other GDF"""
    for shape, metrics in (
        ("", list(METRICS)[1:]),
        ("200 levels", ["marweco"]),
        ("100 columns", ["marweco"]),
    ):
        frame = _table(3000, shape)
        for metric in metrics:
            times, _ = race(
                *(partial(pairwise_distances, frame, metric=name) for name in (metric, "gower"))
            )
            yield Line(f"{metric}, {_name(3000, shape)}", "our Gower", *times, 0.5)


def pam():
    """PAM on a matrix, checks included"""
    cases = [(n, k, "") for n in (100, 1000, 5000) for k in (2, 10)] + [(1000, 100, "")]
    for n, k, shape in cases + [(3000, 10, shape) for shape in ("", *SHAPES)]:
        dist = pairwise_distances(_table(n, shape))
        theirs = peers.both_orders(partial(peers.fastpam1, k=k), dist)
        times, totals = race(partial(_fit, dist, k), *theirs)
        target = 8 if n >= 1000 else 2
        yield Line(
            _name(n, shape, k), "fastpam1", times[0], min(times[1:]), target, *_equal(*totals[:2])
        )


def pam_against_fasterpam():
    """PAM against the inexact FasterPAM: means over tables"""
    cases = [(n, k, "") for n in (100, 1000, 5000) for k in (2, 10, 20, 100) if k < n]
    for n, k, shape in [*cases, (20_000, 10, ""), (3000, 10, "200 distinct rows")]:
        found = []
        for seed in range(SEED, SEED + (2 if n > 5000 else 8)):
            dist = pairwise_distances(_table(n, shape, seed))
            theirs = peers.both_orders(partial(peers.fasterpam, k=k, seed=seed), dist)
            times, totals = race(partial(_fit, dist, k), *theirs, least=1 + (n <= 1000), budget=0.1)
            found.append([*times, *totals[:2]])
        ours, *theirs, our_total, their_total = np.mean(found, axis=0)
        yield Line(
            _name(n, shape, k), "fasterpam", ours, min(theirs), 2, *_totals(our_total, their_total)
        )


def skm():
    """SKM on a matrix, from the same 20 starts"""
    for n, k in [(n, k) for n in (100, 1000, 3000, 5000) for k in (2, 10)] + [(3000, 100)]:
        dist = pairwise_distances(_table(n))
        starts = central(Matrix(dist), k, 20, 0)
        theirs = peers.both_orders(partial(peers.alternating, starts=starts), dist)
        times, totals = race(partial(_fit, dist, k, "skm"), *theirs, least=1)
        yield Line(
            _name(n, "", k), "20 × alternating", times[0], min(times[1:]), 4, *_totals(*totals[:2])
        )


def table_to_labels():
    """From a DataFrame to labels, k = 10"""
    for n in (100, 5000):
        frame = _table(n)
        matrix = peers.package_gower(frame)
        times, totals = race(
            lambda frame=frame: KMedoids(10, "gower").fit(frame).inertia_,
            lambda matrix=matrix: peers.fasterpam(matrix(), 10, SEED),
            lambda matrix=matrix: peers.fasterpam(matrix().T, 10, SEED),
        )
        answer = _totals(*totals[:2])[0]
        yield Line(
            _name(n), "gower + fasterpam", times[0], min(times[1:]), 15 if n >= 5000 else 2, answer
        )


def r_cluster():
    """Against R's cluster package, k = 10"""
    for n in (100, 1000, 3000):
        frame = _table(n)
        if (found := peers.r_cluster(frame, 10)) is None:
            return
        dist = pairwise_distances(frame)
        times, (_, total) = race(partial(pairwise_distances, frame), partial(_fit, dist, 10))
        yield Line(
            f"Gower, {_name(n)}", "R daisy", times[0], found[0], 2, *_equal(dist.sum(), found[2])
        )
        yield Line(f"PAM, {_name(n)}", "R pam", times[1], found[1], 2, *_equal(total, found[3]))
