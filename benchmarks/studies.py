"""The simulation study and the workflow."""

import json
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import peers
from measure import SEED, Line, command, race
from scipy.spatial.distance import squareform

from mixmedoids import generate_clusters
from mixmedoids.bundle import PAPERS_CONFIG
from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.methods import cluster
from mixmedoids.distances.gdf import METRICS
from mixmedoids.distances.metrics import fit_distance
from mixmedoids.distances.pairwise import distance_matrix
from mixmedoids.study.spec.assembly import study_of
from mixmedoids.study.spec.config import Config
from mixmedoids.table.inference import infer_table


def simulation():
    """The simulation's distances and fits, one data set for each of the 16 settings"""
    experiment = study_of(Config.of_file(PAPERS_CONFIG)).experiments[0]
    rng, work = np.random.default_rng(SEED), []
    for source in experiment.sources:
        setting = dict(source.generator.params)
        frame, _ = generate_clusters(**setting.pop("columns"), **setting, random_state=rng)
        subsets = [np.sort(rng.permutation(len(frame))[: len(frame) // 2]) for _ in range(5)]
        work.append((frame, setting["k"], subsets))
    methods = [method.settings for method in experiment.methods]
    names = [distance.name for distance in experiment.distances]
    times, totals = race(
        partial(_ours, work, names, methods),
        partial(_theirs, work, "C"),
        partial(_theirs, work, "F"),
    )
    gap = abs(np.divide(*totals[:2]).mean(axis=0) - 1).max()
    answer = f"each method's mean total within {gap:.2%}"
    yield Line(
        "7 GDFs × 5 subsets × 4 methods",
        "SciPy + kmedoids",
        times[0],
        min(times[1:]),
        4,
        answer,
        gap < 0.01,
    )


def _ours(work, names, methods):
    totals = []
    for frame, k, subsets in work:
        table = infer_table(frame)
        for name in names:
            distance = fit_distance(table, METRICS[name], 1, 0)
            terms, points = distance.terms, distance.points(table)
            for rows in subsets:
                dist = distance_matrix(terms, points.take(rows))
                totals.append([cluster(Matrix(dist), k, method).total for method in methods])
    return totals


def _theirs(work, order):
    rng, totals = np.random.default_rng(SEED), []
    for frame, k, subsets in work:
        for distances in peers.scipy_gdfs(frame).values():
            for rows in subsets:
                dist = squareform(distances(rows))
                dist = dist if order == "C" else dist.T
                sums = dist.sum(axis=1)
                others = np.delete(np.arange(len(rows)), sums.argmin())
                random = [
                    np.append(sums.argmin(), rng.choice(others, k - 1, replace=False))
                    for _ in range(20)
                ]
                starts = [sums.argsort()[:k]], random, [dist.std(axis=1).argsort()[:k]]
                totals.append(
                    [peers.fastpam1(dist, k), *(peers.alternating(dist, s, 50) for s in starts)]
                )
    return totals


def workflow_commands():
    """The workflow on all cores"""
    with tempfile.TemporaryDirectory() as folder:
        run = partial(command, "-m", "mixmedoids", "run", folder=folder)
        yield (
            "both papers, from nothing, compiling included",
            *run(env={"NUMBA_CACHE_DIR": f"{folder}/numba"}),
        )
        yield "the same again, with nothing to do", *run()
        yield "config/quick.yaml", *run(PAPERS_CONFIG.with_name("quick.yaml"))
        for count in (500, 5000):
            study = {"simulated": {"k": [3, 6]}, "replications": count, "output": f"out{count}"}
            Path(folder, "own.yaml").write_text(json.dumps(study))
            yield f"2 settings × {count:,} replications × 2 methods", *run("own.yaml")
        grid = {"n": [100, 200, 500, 1000, 2000], "k": [3, 4, 6, 8, 10], "separation": [0, 0.2]}
        study = {
            "simulated": grid,
            "replications": 1000,
            "distances": ["gower", "wishart", "podani", "huang", "marweco"],
        }
        study["methods"] = ["pam", "skm", "sfkm", "varkm"]
        Path(folder, "own.yaml").write_text(json.dumps(study))
        yield "dry run of 1,000,000 fits", *run("own.yaml", "-n")
