"""Tables to time on. They share nothing with the generator of the replication."""

import numpy as np
import pandas as pd


def mixed_table(n, seed, *sizes, **options):
    return grouped_table(n, seed, *sizes, **options)[0]


def grouped_table(n, seed, numeric=6, discrete=6, levels=4, groups=8, spread=1.2):
    """Overlapping groups of unequal size; the discrete columns are noisy votes for a level."""
    rng = np.random.default_rng(seed)
    group = rng.choice(groups, n, p=rng.dirichlet(np.full(groups, 5)))
    columns = {}
    for index in range(numeric):
        values = spread * rng.normal(size=groups)[group] + rng.normal(size=n)
        columns[f"x{index}"] = values * rng.uniform(0.5, 3)
    for index in range(discrete):
        count = 2 if index % 2 else levels
        usual = rng.integers(count, size=groups)[group]
        codes = np.where(rng.random(n) < 0.6, usual, rng.integers(count, size=n))
        names = [f"level {chr(97 + code % 26)}{'x' * (code // 26)}" for code in range(count)]
        columns[f"c{index}"] = pd.Categorical.from_codes(codes, names)
    return pd.DataFrame(columns), group


def with_duplicates(frame, seed, distinct=200):
    rows = np.random.default_rng(seed).integers(distinct, size=len(frame))
    return frame.iloc[rows].reset_index(drop=True)


def with_missing(frame, seed, share=0.1):
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < share)


def with_factor(frame, seed):
    """Add one factor, unrelated to the groups, to every numeric column."""
    factor, numbers = (
        np.random.default_rng([seed, 1]).normal(size=len(frame)),
        frame.filter(like="x"),
    )
    return frame.assign(**(numbers + np.outer(factor, numbers.std())))
