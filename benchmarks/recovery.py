"""Measure how well true groups are found and judged, and write docs/recovery.md."""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", NUMBA_NUM_THREADS="1")

import warnings
from concurrent.futures import ProcessPoolExecutor

import families
import numpy as np
import pandas as pd
from measure import SEED
from page import DOCS, markdown
from sklearn.metrics import adjusted_rand_score

from mixmedoids import KMedoids, explore
from mixmedoids.datasets.catalogue import CATALOGUE, snapshot
from mixmedoids.datasets.preparation import Preparation, prepare
from mixmedoids.study import baselines

TABLES, TABLES_WITHOUT_GROUPS, RECOVERED = 100, 200, 0.75
REAL = [name for name, entry in CATALOGUE.items() if entry.uci]
METHODS = {
    "learned": lambda frame, k, rng: KMedoids(k).fit_predict(frame),
    "Gower + PAM": lambda frame, k, rng: KMedoids(k, "gower").fit_predict(frame),
    "k-prototypes": baselines.kprototypes,
    "one-hot k-means": baselines.onehot_kmeans,
    "FAMD + k-means": baselines.famd_kmeans,
    "StepMix": baselines.latent_classes,
}
PAGE = """\
# Finding the true groups

`make recovery` writes this page, in about ten minutes. The simulated tables come from seeds that
[the learned distance](learned.md) was not tuned on; `benchmarks/families.py` defines them.

| Family | Tables |
| --- | --- |
{families}
| real | The {real} shipped UCI sets. |

Several of the real sets were among those tuned on, and their classes are not always their clusters.

## With the true k

The mean adjusted Rand index (ARI) over {tables} tables of each simulated family: 1 is the true
groups, and 0 is chance. The peers are the [baselines](methods.md#baselines) of a study.
A fit that fails scores 0; of all the peers' fits, {failures} did.

{scores}
## With no options

How often `explore` chooses the true k, and what it says of the structure. A table counts as
recoverable if its ARI with the true k is over {recovered}.

{verdicts}
For tables without groups, {without} of each family:

{false_alarms}"""


def _real(name):
    table, classes, _ = prepare(snapshot(name), Preparation(), CATALOGUE[name].types)
    return table.to_frame(), classes


def _scores(family, draw, seed):
    warnings.simplefilter("ignore")
    frame, classes = draw(seed)
    k, found = len(set(classes)), explore(frame)
    row = {"family": family, "true k": found.parameters["n_clusters"] == k}
    for name, method in METHODS.items():
        labels = method(frame, k, np.random.default_rng(0))
        row[name] = np.nan if labels is None else adjusted_rand_score(classes, labels)
    return row | {"structure": found.structure}


def _verdict(draw, seed):
    return {"family": draw.__name__, "structure": explore(draw(seed)).structure}


def _table(frame, form):
    rows = [[name, *map(form.format, row)] for name, row in frame.iterrows()]
    return markdown(["family", *frame.columns], rows)


def main():
    jobs = [(f.__name__, f, SEED + i) for f in families.GROUPED for i in range(TABLES)]
    jobs += [("real", _real, name) for name in REAL]
    empty = [(f, SEED + i) for f in families.UNGROUPED for i in range(TABLES_WITHOUT_GROUPS)]
    with ProcessPoolExecutor() as pool:
        fits = pd.DataFrame(pool.map(_scores, *zip(*jobs, strict=True)))
        alarms = pd.DataFrame(pool.map(_verdict, *zip(*empty, strict=True)))
    scores = fits[list(METHODS)].fillna(0).groupby(fits["family"], sort=False).mean()
    simulated = fits[fits["family"] != "real"]
    simulated = pd.concat([simulated, simulated.assign(family="all")], ignore_index=True)
    has_groups, is_recovered = simulated["structure"] == "groups", simulated["learned"] > RECOVERED
    shares = {
        "true k": simulated["true k"],
        "recoverable": is_recovered,
        "`groups`, if recoverable": has_groups.astype(float).where(is_recovered),
        "`groups`, if not": has_groups.astype(float).where(~is_recovered),
    }
    verdicts = pd.DataFrame(shares).groupby(simulated["family"], sort=False).mean()
    false_alarms = pd.crosstab(alarms["family"], alarms["structure"], normalize="index")
    described = [*families.GROUPED, *families.UNGROUPED]
    text = PAGE.format(
        families="\n".join(f"| {f.__name__} | {f.__doc__.splitlines()[0]} |" for f in described),
        real=len(REAL), tables=TABLES, without=TABLES_WITHOUT_GROUPS, recovered=RECOVERED,
        failures=fits[list(METHODS)].isna().sum(axis=None), scores=_table(scores, "{:.2f}"),
        verdicts=_table(verdicts, "{:.0%}"), false_alarms=_table(false_alarms, "{:.1%}"),
    )  # fmt: skip
    (DOCS / "recovery.md").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
