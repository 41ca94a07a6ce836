"""Tables 2 and 3: the worked example of 14 objects."""

from collections.abc import Iterator

import pandas as pd

from mixmedoids.clustering import starts
from mixmedoids.clustering.alternate import alternate
from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.methods import METHODS, Clustering, cluster
from mixmedoids.clustering.ties import ascending_order
from mixmedoids.distances.pairwise import pairwise_distances
from mixmedoids.papers.kariyam2022 import EXAMPLE, PAPER
from mixmedoids.papers.verdicts import DIFFERS, NO_CAUSE, Verdict, decimals, judge, verdict_frame
from mixmedoids.report.sheets import Sheet

K = 3
STEPS = ("start", "iteration 1", "iteration 2", "iteration 3")


class WorkedExample:
    def __init__(self) -> None:
        self.objects = PAPER.published("worked_example_data").set_index("object").astype(int)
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
        items: dict[str, float | str] = {
            "SFKM start": " ".join(self.names[self.sfkm_start]),
            "SFKM outcome": "fail" if fails else "ok",
            "Var-KM order": " ".join(self.names[self.order]),
        }
        for label, values in (("SFKM v", self.v), ("sd", self.sd), ("sum", self.matrix.sums)):
            items |= {f"{label} of {name}": x for name, x in zip(self.names, values, strict=True)}
        for step, state in self.steps.items():
            items[f"{step}: medoids"] = " ".join(self.names[state.medoids])
            items[f"{step}: groups of A to N"] = " ".join(map(str, state.labels + 1))
            items[f"{step}: total"] = state.total
        return items

    def verdicts(self) -> Iterator[Verdict]:
        items = self.items()
        for item, printed in PAPER.published("worked_example").itertuples(index=False):
            value, digits = items[item], decimals(printed)
            ours = value if isinstance(value, str) else f"{value:.{digits}f}"
            verdict, note = judge(printed, [ours]), ""
            if verdict == DIFFERS:
                cut_off = not isinstance(value, str) and f"{value:.10f}".startswith(printed)
                note = "The print cuts the digits off where we round." if cut_off else NO_CAUSE
            yield Verdict(PAPER.key, "3", item, printed, ours, "", "", verdict, note)

    def sheets(self) -> Iterator[Sheet]:
        objects = self.objects.T.reset_index(names="variable")
        yield Sheet("kariyam_table2", EXAMPLE, "Table 2. The 14 objects", objects)
        by_v, order = ascending_order(self.v), self.order
        table = pd.DataFrame(
            {
                "SFKM order": [_starred(self.names[row], row in self.sfkm_start) for row in by_v],
                "v": self.v[by_v],
                "Var-KM order": self.names[order],
                "sd": self.sd[order],
                "sum": self.matrix.sums[order],
            }
        )
        table.loc[len(table), "Var-KM order"] = "total"
        for step, state in self.steps.items():
            groups = [_starred(f"G{state.labels[row] + 1}", row in state.medoids) for row in order]
            table[step] = [*groups, f"{state.total:.2f}"]
        title, note = "Table 3. SFKM's start, and Var-KM step by step", "* marks a medoid."
        yield Sheet("kariyam_table3", EXAMPLE, title, table, note)
        beside = verdict_frame(list(self.verdicts()))[["item", "published", "ours", "verdict"]]
        yield Sheet("kariyam_table3_published", EXAMPLE, "Table 3 beside the published one", beside)


def _starred(text: str, is_medoid: bool) -> str:
    return f"{text}*" if is_medoid else text
