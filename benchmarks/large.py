"""The method for tables whose matrix is too large to hold."""

import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from measure import SEED, Line, command, race
from onebatch import OneBatchPAM
from scipy.spatial.distance import cdist
from tables import mixed_table, with_missing

from mixmedoids import KMedoids


def _total(frame, k, **options):
    return KMedoids(k, **options).fit(frame).inertia_


def _onebatch(values, metric, seed):
    return OneBatchPAM(10, distance=metric, random_state=seed, n_jobs=1).fit(values).medoid_indices_


def against_onebatch():
    """100,000 numeric rows, k = 10: means over tables"""
    for metric, scipy_name in (("euclidean", "euclidean"), ("manhattan", "cityblock")):
        found = []
        for seed in range(SEED, SEED + 6):
            values = mixed_table(100_000, seed, numeric=12, discrete=0).to_numpy().copy("C")
            ours = partial(_total, values, 10, metric=metric)
            times, (total, medoids) = race(ours, partial(_onebatch, values, metric, seed))
            found.append(
                [*times, total, cdist(values, values[medoids], scipy_name).min(axis=1).sum()]
            )
        *times, total, theirs = np.mean(found, axis=0)
        yield Line(
            metric, "onebatch", *times, 2, f"total {total / theirs - 1:+.2%}", total <= theirs
        )


def against_exact():
    """The large-table method, n = 20,000; its total may be 0.5% higher on average, 1.5% at worst"""
    cases = [(k, "gower", False) for k in (3, 10, 30, 100)]
    for k, metric, gaps in [
        *cases,
        (10, "wishart", False),
        (10, "marweco", False),
        (10, "gower", True),
    ]:
        found = []
        for seed in range(SEED, SEED + 4):
            frame = with_missing(mixed_table(20_000, seed), seed, 0.1 * gaps)
            fit = partial(_total, frame, k, metric=metric)
            times, totals = race(fit, partial(fit, max_exact_rows=None), least=1)
            found.append([*times, totals[0] / totals[1] - 1])
        (*times, mean), worst = np.mean(found, axis=0), np.max(found, axis=0)[2]
        case, answer = (
            f"{metric}, k = {k}{', empty cells' * gaps}",
            f"total {mean:+.2%}, at worst {worst:+.2%}",
        )
        yield Line(case, "our exact PAM", *times, None, answer, mean <= 0.005 and worst <= 0.015)


def million_rows():
    """1,000,000 rows of 12 mixed columns, k = 10"""
    small, large = (mixed_table(n, SEED) for n in (100_000, 1_000_000))
    for metric in ("learned", "gower"):
        fits = (partial(_total, frame, 10, metric=metric) for frame in (small, large))
        (short, long), _ = race(*fits)
        yield Line(f"KMedoids.fit, {metric}", "10 × our 100,000 rows", long, 10 * short, 1)


def table_commands():
    """Whole processes on all cores, start-up included"""
    with tempfile.TemporaryDirectory() as folder:
        cluster = ("-m", "mixmedoids", "cluster")
        for n in (1000, 100_000, 1_000_000):
            mixed_table(n, SEED).round(3).to_csv(Path(folder, f"{n}.csv"), index=False)
        gower = "-k 10 --metric gower"
        for options in (gower, ""):  # compiles
            command(*cluster, "100000.csv", *options.split(), "--out", "out", folder=folder)
        for n, options in product((1000, 100_000, 1_000_000), (gower, "")):
            words = (*cluster, f"{n}.csv", *options.split(), "--out", "out")
            case = f"cluster, {n:,}-row CSV, {options or 'no options'}, with report"
            yield case, *command(*words, folder=folder)
        cold = {"NUMBA_CACHE_DIR": str(Path(folder, "cache"))}
        words = (*cluster, "1000.csv", "--out", "first")
        yield "cluster, 1,000-row CSV, first run ever", *command(*words, folder=folder, env=cold)
        words = ("-m", "mixmedoids", "predict", "out/model.json", "1000000.csv", "--out", "new")
        yield "predict, 1,000,000-row CSV", *command(*words, folder=folder)
        fit = "import mixmedoids as m, tables; m.KMedoids(10).fit(tables.mixed_table(10**6, 1000))"
        yield (
            "make 1,000,000 rows, then KMedoids(10).fit",
            *command("-c", fit, folder=Path(__file__).parent),
        )
        yield "--help", *command("-m", "mixmedoids", "--help", folder=folder)
