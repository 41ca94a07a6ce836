"""Write the results as a page of the docs."""

import platform
import re
from importlib.metadata import version
from pathlib import Path

import psutil
from measure import Line

from mixmedoids.machine import core_count
from mixmedoids.report.plots import GREY, Picture, legend, look, panels

DOCS = Path(__file__).resolve().parents[1] / "docs"
PACKAGES = (
    "numba",
    "numpy",
    "pandas",
    "scipy",
    "scikit-learn",
    "kmedoids",
    "gower",
    "onebatch",
    "stepmix",
    "kmodes",
)
RACE_HEADER = ("case", "against", "ours", "theirs", "speed-up", "target", "answer")
COMMAND_HEADER = ("command", "time", "peak memory")
METHOD = """\
# Benchmarks

`make benchmark` writes this page, in about 20 minutes and with 10 GB of memory.
[Speed](speed.md) explains the techniques and the missed targets.

{machine}

Both sides run in one process (R in its own), on one thread, in turn and on the same data; the best
time of the repeats counts. Our times include input checks, but not compiling. `kmedoids` gets the
better of the two memory orders. SciPy's Gower is `pdist` city-block plus `pdist` Hamming, then
`squareform`. Unless a case says otherwise, a table has 6 numeric, 3 binary and 3 categorical
columns and 8 overlapping groups (`benchmarks/tables.py`), from seeds that the code was not tuned
on. "Total" is our total distance relative to theirs: below zero is better. "ARI" is the
agreement with the true groups. A peer that is stopped after 20 seconds gives a lower bound.

{count} of {cases} cases miss their target, by speed or by answer. They are marked **missed**.

![Speed-up over each peer, case by case](benchmarks.png)
"""


def _duration(seconds):
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def cells(line):
    if not isinstance(line, Line):
        return [line[0], _duration(line[1]), f"{line[2]:.2f} GB"]
    target = " ".join([f"{line.target}×"] * bool(line.target) + ["**missed**"] * (not line.met))
    times = _duration(line.ours), _duration(line.theirs)
    ratio = f"{line.ratio:.{2 if line.ratio < 1 else 1 if line.ratio < 10 else 0}f}×"
    return [line.case, line.against, *times, ratio, target, line.answer]


def _machine():
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    processor = (
        found[1] if (found := re.search(r"model name\s*: (.*)", text)) else platform.machine()
    )
    processor += " with AVX-512" * ("avx512f" in text)
    return (
        f"Measured on {core_count()} cores ({processor}), "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()};\nPython "
        f"{platform.python_version()}, {', '.join(f'{name} {version(name)}' for name in PACKAGES)}."
    )


def _plot(lines):
    peers = list(dict.fromkeys(line.against for line in lines))
    figure, (axis,) = panels(1, 1.3 + 0.3 * len(peers))
    handles = []
    for index, met in enumerate((True, False)):
        chosen = [line for line in lines if line.met == met]
        places = [line.ratio for line in chosen], [peers.index(line.against) for line in chosen]
        handles += axis.plot(*places, alpha=0.7, **look(index, line=False))
    axis.axvline(1, color=GREY)
    axis.set(xscale="log", xlabel="the peer's time / ours", ylabel="peer")
    axis.xaxis.set_major_formatter("{x:g}×")
    axis.set_yticks(range(len(peers)), peers)
    axis.invert_yaxis()
    axis.grid()
    legend(figure, handles, ["a case that meets its target", "a case that misses it"])
    return figure


def markdown(header, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def write(results):
    races = [line for lines in results.values() for line in lines if isinstance(line, Line)]
    parts = [
        METHOD.format(
            machine=_machine(), count=sum(not line.met for line in races), cases=len(races)
        )
    ]
    for title, lines in results.items():
        header = RACE_HEADER if isinstance(lines[0], Line) else COMMAND_HEADER
        parts.append(f"## {title}\n\n" + markdown(header, map(cells, lines)))
    (DOCS / "benchmarks.md").write_text("\n".join(parts), "utf-8")
    against_peers = [line for line in races if not re.search(r"\bours?\b|^only", line.against)]
    picture = Picture("", "", "", lambda: _plot(against_peers))
    (DOCS / "benchmarks.png").write_bytes(picture.render("png")[0])
