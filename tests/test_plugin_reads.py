"""A plug-in's fits are redone when anything that it read or imported changes, and only then."""

import shutil

import pandas as pd
import pytest
from helpers import snakemake, write_study

from mixmedoids import InputError
from mixmedoids.study.jobs.reads import Reads, check_same_reads

# Each function returns a number that the test can change, and so scales a distance.
PLUGIN = """
import importlib, os, subprocess, sys, tempfile
from pathlib import Path
import pyarrow.parquet
from mixmedoids import pairwise_distances

def by_file(): return float(open(os.path.join("data", "factor")).read())
def by_package(): return importlib.import_module("far" + "away.inner").FACTOR
def by_listing(): return len(list(Path("parts").glob("*")))
def by_compiled_code(): return pyarrow.parquet.read_table("factor.parquet")["x"][0].as_py()
def by_presence(): return 1 + Path("extra.txt").exists()

def by_optional_import():
    try:
        import optional
    except ImportError:
        return 1
    return 2

def by_program():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "scr" + "ipt", f"{folder}/answer"], check=True)
        return float(Path(folder, "answer").read_text())

def distance(frame):
    with open("calls.log", "a") as log:
        log.write("called")
    factors = [function() for name, function in list(globals().items()) if name.startswith("by_")]
    return 2.0 ** sum(factors) * pairwise_distances(frame)
"""
STUDY = {
    "simulated": {"n": 30},
    "distances": ["gower", "mine:distance"],
    "methods": ["pam"],
    "replications": 1,
    "compare": False,
}


def test_each_kind_of_input_is_watched(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def write_all(number):
        yield write("data/factor", str(number))
        yield write("elsewhere/faraway/inner.py", f"FACTOR = {number}{' ' * number}")
        yield write(f"parts/{number}", "")
        yield pd.DataFrame({"x": [number]}).to_parquet(tmp_path / "factor.parquet")
        yield write("script", f"import sys; open(sys.argv[1], 'w').write('{number}')")
        if number == 2:
            yield write("extra.txt", "")
            yield write("elsewhere/optional.py", "")

    def run():
        words = ("--configfile", write_study(tmp_path, STUDY), "--until", "collect")
        snakemake(tmp_path, *words, env={"PYTHONPATH": str(tmp_path / "elsewhere")})
        ours, theirs = pd.read_csv(tmp_path / "results/run/fits.csv")["total_distance"]
        return round(theirs / ours)

    write("mine.py", PLUGIN)
    list(write_all(1))
    assert run() == 2**7
    write("unread.txt", "")
    (tmp_path / "data/factor").touch()
    assert run() == 2**7
    assert [run() for _ in write_all(2)] == [2**power for power in range(8, 15)]
    assert len(list(tmp_path.glob("results/run/batches/*"))) == 1 + 8
    shutil.rmtree(tmp_path / "results/run/batches")
    write("data/factor", "3")
    assert run() == 2**15


def test_batches_that_saw_different_contents_are_not_joined(tmp_path):
    (path := tmp_path / "mine.py").touch()
    records = [Reads({str(path): content}, {}, {}, [], {}) for content in "112"]
    check_same_reads(records[:2])
    with pytest.raises(InputError, match="edited during the run"):
        check_same_reads(records)


INDIRECT = """
import json, time
from pathlib import Path
import joblib, pyarrow.parquet
from mixmedoids import pairwise_distances

def work():
    import helper
    return helper.FACTOR

def in_a_worker(frame):
    return joblib.Parallel(n_jobs=2)([joblib.delayed(work)()])[0] * pairwise_distances(frame)

def by_a_composed_name(frame):
    table = pyarrow.parquet.read_table(Path(__file__).parent / "data" / f"x{len(frame)}.parquet")
    return table["x"][0].as_py() * pairwise_distances(frame)

def read_and_saved(frame):
    (path,) = Path(__file__).parent.rglob("settings.*")
    path.write_text(json.dumps(settings := json.loads(path.read_text()) | {"at": time.time()}))
    return settings["factor"] * pairwise_distances(frame)
"""


def test_reads_that_python_does_not_see(tmp_path):
    (tmp_path / "mine.py").write_text(INDIRECT)
    (tmp_path / "data").mkdir()
    names = ["mine:in_a_worker", "mine:by_a_composed_name", "mine:read_and_saved"]
    study = write_study(
        tmp_path, STUDY | {"distances": ["gower", *names], "replications": 2, "batch_size": 1}
    )
    for factor in (2, 30):
        (tmp_path / "helper.py").write_text(f"FACTOR = {factor}")
        (tmp_path / "settings.json").write_text(f'{{"factor": {factor}}}')
        pd.DataFrame({"x": [factor]}).to_parquet(tmp_path / "data/x30.parquet")
        with (tmp_path / "said.txt").open("w") as said:
            snakemake(tmp_path, "--configfile", study, cores=1)
            said.write("later")
        ours, *theirs = pd.read_csv(tmp_path / "results/run/fits.csv")["total_distance"][:4]
        assert theirs == pytest.approx([factor * ours] * 3)
    assert "Nothing to be done" in snakemake(tmp_path, "--configfile", study)
