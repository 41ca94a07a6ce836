import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT / "tests" / "data"


def random_table(seed, n=None, gaps=0.0):
    """A small mixed table, full of ties and duplicates."""
    rng = np.random.default_rng(seed)
    n = n or int(rng.integers(8, 45))
    numeric, binary, categorical = rng.multinomial(rng.integers(2, 9), [1 / 3] * 3)
    columns = {f"n{i}": rng.integers(-2, 3, n) * 0.1 for i in range(numeric)}
    columns |= {f"b{i}": rng.choice(["p", "q"], n) for i in range(binary)}
    columns |= {f"c{i}": rng.choice(["u", "v", "w", "x"], n) for i in range(categorical)}
    frame = pd.DataFrame(columns).mask(rng.random((n, len(columns))) < gaps)
    frame = frame.iloc[np.concatenate([np.arange(n - n // 4), rng.integers(n, size=n // 4)])]
    return frame.reset_index(drop=True).dropna(axis=1, how="all")


def types_of(frame):
    return {name: {"n": "numeric", "b": "binary", "c": "categorical"}[name[0]] for name in frame}


def partition(labels):
    """Number the clusters by first appearance, so that equal partitions compare equal."""
    return pd.factorize(np.asarray(labels))[0].tolist()


def as_written(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def python(*words, cwd, ok=True, env=None, executable=sys.executable):
    done = subprocess.run(
        [executable, *map(str, words)],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode == 0) == ok, done.stdout[-4000:]
    return done.stdout


def snakemake(folder, *words, root=ROOT, cores=2, **options):
    words = ("--snakefile", root / "Snakefile", "--cores", cores, *words)
    return python("-m", "snakemake", *words, cwd=folder, **options)


def write_study(folder, study):
    (path := folder / "study.yaml").write_text(json.dumps(study, indent=1))
    return path


def program(name):
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def typesets(tables, folder):
    inputs = "".join(rf"\input{{{path}}}\clearpage" for path in sorted(tables.glob("*.tex")))
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    (folder / "all.tex").write_text(rf"{preamble}\begin{{document}}{inputs}\end{{document}}")
    done = subprocess.run(
        [program("pdflatex"), "-halt-on-error", "all.tex"], cwd=folder, capture_output=True
    )
    assert done.returncode == 0, done.stdout[-2000:]
    log = (folder / "all.log").read_text("latin-1")
    assert not re.findall(r"Overfull.*|Float too large.*|.*multiply defined.*", log)
    return (folder / "all.pdf").exists()


def latent_table(seed, n=400, k=3, spread=3.0):
    """Groups that each stand out in a numeric and a label column of their own."""
    rng = np.random.default_rng(seed)
    groups = rng.integers(k, size=n)
    columns = {f"n{j}": spread * (groups == j) + rng.normal(size=n) for j in range(k)}
    for j in range(k):
        columns[f"c{j}"] = np.where((groups == j) ^ (rng.random(n) < 0.2), "p", "q")
    return pd.DataFrame(columns), groups


def agreement(first, second):
    return adjusted_rand_score(first, second)
