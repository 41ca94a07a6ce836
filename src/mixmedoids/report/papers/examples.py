"""The two illustrations: Kariyam et al.'s 14 objects, and Budiaji and Leisch's five clusters."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.clustering import starts
from mixmedoids.clustering.alternate import alternate
from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.methods import METHODS, Clustering, cluster, resolve_method
from mixmedoids.clustering.ties import ascending_order
from mixmedoids.datasets.catalogue import snapshot
from mixmedoids.datasets.preparation import prepare
from mixmedoids.distances.pairwise import pairwise_distances
from mixmedoids.report.papers.sections import DEFINITIONS, EXAMPLE
from mixmedoids.report.papers.verdicts import (
    DIFFERS,
    KARIYAM,
    NO_CAUSE,
    Verdict,
    decimals,
    judge,
    published,
    verdict_frame,
)
from mixmedoids.report.sheets import Sheet
from mixmedoids.scores import accuracy, contingency
from mixmedoids.study.fitting import seed_of

K = 3
STEPS = ("start", "iteration 1", "iteration 2", "iteration 3")


class WorkedExample:
    def __init__(self) -> None:
        self.objects = published("worked_example_data").set_index("object").astype(int)
        self.names = self.objects.index.to_numpy()
        self.matrix = Matrix(pairwise_distances(self.objects, metric="euclidean"))
        self.v, self.sd = starts.standardised_sums(self.matrix), starts.distance_sds(self.matrix)
        self.order = starts.variance_block_numbers(self.matrix).argsort(kind="stable")
        self.sfkm_start = starts.park_jun(self.matrix, K, 1, 0)[0]
        self.steps: dict[str, Clustering] = {}
        medoids = starts.variance_blocks(self.matrix, K, 1, 0)
        for done, step in enumerate(STEPS):
            labels, distances = self.matrix.assign(medoids[0])
            self.steps[step] = Clustering(medoids[0], labels, float(distances.sum()), done)
            medoids = alternate(self.matrix, medoids, 1)[0]

    def items(self) -> dict[str, float | str]:
        fails = cluster(self.matrix, K, METHODS["sfkm"]).identical_start
        found: dict[str, float | str] = {
            "SFKM start": " ".join(self.names[self.sfkm_start]),
            "SFKM outcome": "fail" if fails else "ok",
            "Var-KM order": " ".join(self.names[self.order]),
        }
        for label, values in (("SFKM v", self.v), ("sd", self.sd), ("sum", self.matrix.sums)):
            found |= {f"{label} of {name}": x for name, x in zip(self.names, values, strict=True)}
        for step, state in self.steps.items():
            found[f"{step}: medoids"] = " ".join(self.names[state.medoids])
            found[f"{step}: groups of A to N"] = " ".join(map(str, state.labels + 1))
            found[f"{step}: total"] = state.total
        return found

    def verdicts(self) -> Iterator[Verdict]:
        found = self.items()
        for item, printed in published("worked_example").itertuples(index=False):
            value, digits = found[item], decimals(printed)
            ours = value if isinstance(value, str) else f"{value:.{digits}f}"
            verdict, note = judge(printed, [ours]), ""
            if verdict == DIFFERS:
                cut_off = not isinstance(value, str) and f"{value:.10f}".startswith(printed)
                note = "The print cuts the digits off where we round." if cut_off else NO_CAUSE
            yield Verdict(KARIYAM, "3", item, printed, ours, "", "", verdict, note)

    def sheets(self) -> Iterator[Sheet]:
        objects = self.objects.T.reset_index(names="variable")
        yield Sheet("kariyam_table2", EXAMPLE, "Table 2. The 14 objects", objects)
        by_v, order = ascending_order(self.v), self.order
        table = pd.DataFrame(
            {
                "SFKM order": [self.names[row] + "*" * (row in self.sfkm_start) for row in by_v],
                "v": self.v[by_v],
                "Var-KM order": self.names[order],
                "sd": self.sd[order],
                "sum": self.matrix.sums[order],
            }
        )
        table.loc[len(table), "Var-KM order"] = "total"
        for step, state in self.steps.items():
            groups = [f"G{state.labels[row] + 1}{'*' * (row in state.medoids)}" for row in order]
            table[step] = [*groups, f"{state.total:.2f}"]
        title, note = "Table 3. SFKM's start, and Var-KM step by step", "* marks a medoid."
        yield Sheet("kariyam_table3", EXAMPLE, title, table, note)
        beside = verdict_frame(list(self.verdicts()))[["item", "published", "ours", "verdict"]]
        yield Sheet("kariyam_table3_published", EXAMPLE, "Table 3 beside the published one", beside)


class FiveClusters(NamedTuple):
    points: np.ndarray
    fits: dict[str, tuple[Clustering, float]]  # with its accuracy

    @classmethod
    def fitted(cls, seed: int) -> "FiveClusters":
        table, classes, k = prepare(snapshot("five_clusters"), {})
        matrix = Matrix(pairwise_distances(table.to_frame(), metric="euclidean"))
        methods = {
            "SFKM, start of R's kmed": resolve_method("sfkm", start="least_sums"),
            "SKM": METHODS["skm"],
            "SFKM, start as printed": METHODS["sfkm"],
        }
        fits = {}
        for name, method in methods.items():
            found = cluster(matrix, k, method, seed_of(seed, "five_clusters", name))
            fits[name] = found, 100 * accuracy(contingency(classes, found.labels))
        return cls(table.numeric.T, fits)

    def sheet(self) -> Sheet:
        rows = [[name, found.total, share] for name, (found, share) in self.fits.items()]
        table = pd.DataFrame(rows, columns=["algorithm", "total distance", "accuracy (%)"])
        return Sheet("budiaji_figure1", DEFINITIONS, "The numbers of Figure 1", table)
