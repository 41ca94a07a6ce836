"""Time two contenders in turn, and hold a line of the results."""

import os
import subprocess
import sys
from time import perf_counter
from typing import NamedTuple

SEED = 1000  # the code was tuned on seeds below 100


class Line(NamedTuple):
    case: str
    against: str
    ours: float
    theirs: float
    target: float | None
    answer: str = ""
    answer_ok: bool = True

    @property
    def ratio(self):
        return self.theirs / self.ours

    @property
    def met(self):
        return self.answer_ok and (self.target is None or self.ratio >= self.target)


def race(*works, least=2, budget=1.0):
    """Return each work's best time and its result. They alternate, so noise hits all alike."""
    best, results, spent, rounds = [float("inf")] * len(works), [None] * len(works), 0.0, 0
    while rounds < least or (spent < budget and rounds < 200):
        for index, work in enumerate(works):
            results[index] = None  # a large matrix is freed off the clock
            began = perf_counter()
            results[index] = work()
            seconds = perf_counter() - began
            best[index], spent = min(best[index], seconds), spent + seconds
        rounds += 1
    return best, results


def command(*words, folder, env=None):
    """Run Python on all cores. Return the seconds, and the peak GB of its largest process."""
    free = {name: value for name, value in os.environ.items() if "_NUM_THREADS" not in name}
    # A fresh parent: a forked child would inherit the peak of this large process.
    report = (
        "import resource, subprocess, sys, time; began = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr);"
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = subprocess.run(
        [sys.executable, "-c", report, sys.executable, *map(str, words)],
        cwd=folder, env=free | (env or {}), capture_output=True, text=True,
    )  # fmt: skip
    if done.returncode:
        raise RuntimeError(done.stderr[-2000:])
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e9
