"""Time mixmedoids beside its peers, and write docs/benchmarks.md with its plot.

Given the names of some groups, it runs those only and writes nothing.
"""

import os

os.environ.update(
    OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1", NUMBA_NUM_THREADS="1"
)

import sys
import warnings

import exact
import large
import learned
import page
import studies
from tables import mixed_table

from mixmedoids import KMedoids
from mixmedoids.errors import Notice

RACES = (
    learned.against_kmeans, learned.against_mixed_models,
    exact.gower_matrix, exact.other_gdfs, exact.pam, exact.pam_against_fasterpam, exact.skm,
    exact.table_to_labels, exact.r_cluster, studies.simulation, large.against_onebatch,
    large.against_exact, large.million_rows,
)  # fmt: skip
COMMANDS = (large.table_commands, studies.workflow_commands)


def main(names):
    if unknown := set(names) - {group.__name__ for group in RACES + COMMANDS}:
        sys.exit(
            f"Unknown: {', '.join(unknown)}. Choose from {[g.__name__ for g in RACES + COMMANDS]}."
        )
    warnings.simplefilter("ignore", Notice)
    for method in ("pam", "skm"):  # compiles
        KMedoids(3, "gower", method, max_exact_rows=100).fit(mixed_table(2000, 0))
    KMedoids(3).fit(mixed_table(2000, 0))
    results = {}
    for group in RACES + COMMANDS:
        if not names or group.__name__ in names:
            print(group.__doc__)
            for line in group():
                results.setdefault(group.__doc__, []).append(line)
                print("  ", " | ".join(page.cells(line)), flush=True)
    if not names:
        page.write(results)


if __name__ == "__main__":
    main(sys.argv[1:])
