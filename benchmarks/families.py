"""Simulated tables with known groups, and without any. A seed decides a table's size and shape."""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import softmax

from mixmedoids import generate_clusters


def _labels(codes):
    return pd.Categorical([f"level {chr(97 + code)}" for code in codes])


def _drawn(rng, chances):
    return (chances.cumsum(axis=1)[:, :-1] < rng.random((len(chances), 1))).sum(axis=1)


def _cut(rng, values, levels):
    """Cut at the quantiles. The levels' names do not give their order away."""
    codes = np.searchsorted(np.quantile(values, np.arange(1, levels) / levels), values)
    return _labels(rng.permutation(levels)[codes])


def generator(seed):
    """The clusters of the replication (Qiu and Joe 2006)."""
    rng = np.random.default_rng([seed, 1])
    numeric, binary, categorical = [(4, 2, 2), (2, 4, 2), (2, 2, 4), (6, 2, 2), (8, 3, 3)][seed % 5]
    return generate_clusters(
        int(rng.choice([200, 400, 800])),
        int(rng.integers(3, 7)),
        numeric=numeric,
        binary=binary,
        categorical=categorical,
        levels=int(rng.choice([3, 3, 5])),
        separation=float(rng.choice([0.0, 0.1, 0.2, 0.3])),
        noise=int(rng.choice([0, 0, 3])),
        random_state=rng,
    )


def overlapping(seed):
    """Gaussian clusters with a set mean overlap, and some columns cut at their quartiles.

    The design follows Costa, Papatsouma and Markos (2023), who drew theirs with R's MixSim.
    """
    rng = np.random.default_rng([seed, 2])
    n, k, p = rng.choice([300, 600]), rng.integers(3, 6), rng.choice([8, 12, 16])
    shares = (
        np.full(k, 1 / k) if rng.random() < 0.5 else 0.1 + (1 - 0.1 * k) * rng.dirichlet([1] * k)
    )
    centres = rng.random((k, p))
    if rng.random() < 0.5:
        roots = np.sqrt(rng.uniform(0.05, 1, (k, 1, 1))) * np.eye(p)
    else:
        draws = rng.normal(size=(k, p, p + 1))
        variances, axes = np.linalg.eigh(draws @ draws.mT)
        roots = axes * np.sqrt(0.19 * variances[:, -1:] + 0.81 * variances)[:, None]
    scale = _scale_for_overlap(rng, shares, centres, roots, rng.choice([0.01, 0.05, 0.1, 0.15]))
    classes = rng.choice(k, n, p=shares)
    values = centres[classes] + scale * np.einsum(
        "nij,nj->ni", roots[classes], rng.normal(size=(n, p))
    )
    cut = round(p * rng.choice([0.2, 0.5, 0.8]))
    columns = {f"c{j}": _cut(rng, values[:, j], 4) for j in range(cut)}
    return pd.DataFrame(columns | {f"x{j}": values[:, j] for j in range(cut, p)}), classes


def _scale_for_overlap(rng, shares, centres, roots, overlap):
    """A pair's overlap is the sum of the chances that a row of one is taken for the other."""
    k, p = centres.shape
    noise, inverses = rng.normal(size=(k, 500, p)) @ roots.mT, np.linalg.inv(roots)
    constants = np.log(shares) - np.linalg.slogdet(roots)[1]

    def excess(log_scale):
        mistaken = 0.0
        for own in range(k):
            gaps = (
                noise[own] + (centres[own] - centres)[:, None] / np.exp(log_scale)
            ) @ inverses.mT
            densities = constants[:, None] - 0.5 * (gaps**2).sum(axis=2)
            mistaken += (densities > densities[own]).mean(axis=1).sum()
        return mistaken / (k * (k - 1) / 2) - overlap

    # Clusters of very different shapes never overlap that much.
    return np.exp(brentq(excess, -6, 0.5, xtol=0.01) if excess(0.5) > 0 else 0.5)


def latent(seed):
    """Latent classes: within one, the columns are independent."""
    rng = np.random.default_rng([seed, 3])
    n, k = rng.choice([150, 300, 600, 1000]), rng.integers(2, 7)
    numeric, labels = [(4, 4), (2, 8), (6, 3), (3, 5), (8, 6), (0, 12)][seed % 6]
    classes = rng.choice(k, n, p=rng.dirichlet(np.full(k, 6)))
    spread, sameness = rng.uniform(0.8, 1.6), rng.uniform(0.5, 1.5)
    columns = {}
    for j in range(numeric):
        sds = rng.uniform(0.7, 1.3, k) if seed % 4 < 2 else np.ones(k)
        columns[f"x{j}"] = rng.normal(spread * rng.normal(size=k)[classes], sds[classes])
    for j in range(labels):
        rates = rng.dirichlet(np.full(rng.integers(2, 6), sameness), k)
        columns[f"c{j}"] = _labels(_drawn(rng, rates[classes]))
    return pd.DataFrame(columns), classes


def dirty(seed):
    """Latent classes with irrelevant columns, skew, spikes and 5% of empty cells."""
    frame, classes = latent(seed + 1_000_000)
    rng, n = np.random.default_rng([seed, 4]), len(frame)
    for j in range(rng.integers(2, 7)):
        frame[f"noise{j}"] = rng.normal(size=n)
    for name in frame.select_dtypes("number"):
        fault = rng.choice(["none", "skew", "spikes"])
        if fault == "skew":
            frame[name] = np.exp(frame[name] * rng.uniform(0.5, 1))
        elif fault == "spikes":
            frame[name] += (
                (rng.random(n) < 0.02) * rng.choice([-1, 1, 1], n) * rng.uniform(10, 80, n)
            )
    for j in range(rng.integers(2, 7)):
        frame[f"coin{j}"] = _labels(rng.integers(rng.integers(2, 7), size=n))
    return frame.mask(rng.random(frame.shape) < 0.05), classes


def correlated(seed):
    """Latent classes with columns that echo one another, for reasons other than the classes."""
    frame, classes = latent(seed + 2_000_000)
    rng, n = np.random.default_rng([seed, 5]), len(frame)
    factor, kind = rng.normal(size=n), rng.choice(["block", "shared", "labels"])
    if kind == "shared" and "x1" in frame:
        for name in frame.select_dtypes("number"):
            frame[name] += rng.uniform(0.8, 1.8) * factor
    elif kind == "labels":
        town = rng.integers(6, size=n)
        frame["town"], frame["region"] = _labels(town), _labels(town // 2)
        frame["size"], frame["band"] = factor, _cut(rng, factor, 3)
    else:
        for j in range(rng.integers(2, 7)):
            frame[f"echo{j}"] = factor + rng.uniform(0.1, 0.7) * rng.normal(size=n)
    return frame.mask(rng.random(frame.shape) < rng.choice([0, 0.05])), classes


def unrelated(seed):
    """Independent columns of many one-peaked shapes."""
    rng = np.random.default_rng([seed, 6])
    n = rng.choice([50, 100, 300, 1000, 3000])
    shapes = (
        lambda: rng.normal(size=n),
        lambda: rng.random(n),
        lambda: rng.exponential(size=n),
        lambda: rng.lognormal(sigma=rng.uniform(0.5, 2), size=n),
        lambda: rng.standard_t(rng.integers(1, 5), n),
        lambda: rng.poisson(rng.uniform(0.3, 8), n),
        lambda: rng.beta(5, 1, n),
        lambda: rng.integers(1, 6, n),
        lambda: rng.normal(size=n).clip(min=0),
    )
    picks = rng.integers(len(shapes), size=rng.integers(1, 9))
    columns = {f"x{j}": shapes[picks[0] if seed % 2 else pick]() for j, pick in enumerate(picks)}
    for j in range(rng.integers(0, 7)):
        levels = rng.integers(2, 7)
        columns[f"c{j}"] = _labels(rng.choice(levels, n, p=rng.dirichlet(np.full(levels, 3))))
    return pd.DataFrame(columns)


def continuum(seed):
    """One smooth factor (normal, flat or skewed) behind all columns."""
    rng = np.random.default_rng([seed, 7])
    n, strength = rng.choice([100, 300, 1000, 3000]), rng.uniform(0.7, 2.5)
    factor = (rng.normal(size=n), rng.random(n), rng.gamma(3, size=n))[seed % 3]
    factor = (factor - factor.mean()) / factor.std()

    def echo():
        return rng.choice([-1, 1]) * strength * rng.uniform(0.6, 1.4) * factor + rng.normal(size=n)

    columns = {}
    for j in range(rng.choice([0, 2, 3, 4, 6, 8])):
        columns[f"x{j}"] = np.exp(echo() / 2) if rng.random() < 0.2 else echo()
    for j in range(rng.integers(0 if columns else 5, 8)):
        levels = rng.integers(2, 6)
        chances = softmax(np.outer(factor, strength * rng.normal(size=levels)), axis=1)
        is_cut = rng.random() < 0.6
        columns[f"c{j}"] = _cut(rng, echo(), levels) if is_cut else _labels(_drawn(rng, chances))
    return pd.DataFrame(columns)


def curved(seed):
    """One smooth factor, on which the columns depend in bent ways."""
    rng = np.random.default_rng([seed, 8])
    n, noise = rng.choice([100, 300, 1000, 3000]), rng.uniform(0.2, 0.8)
    factor = rng.normal(size=n) if seed % 2 else rng.uniform(-1.8, 1.8, n)
    bends = (factor, factor**2, np.tanh(factor), np.sin(factor + rng.random()), np.exp(factor / 2))
    columns = {}
    for j in range(rng.integers(3, 11)):
        values = bends[rng.integers(len(bends))]
        values = values / values.std() + noise * rng.normal(size=n)
        columns[f"x{j}"] = _cut(rng, values, rng.integers(2, 5)) if j % 3 == 2 else values
    return pd.DataFrame(columns)


GROUPED = (generator, overlapping, latent, dirty, correlated)
UNGROUPED = (unrelated, continuum, curved)
