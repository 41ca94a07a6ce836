"""Tables 4 to 7: each cell's verdict, and the rules for the whole study."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from mixmedoids.papers.budiaji2019 import PAPER, SIMULATION
from mixmedoids.papers.findings import Experiments
from mixmedoids.papers.verdicts import CONSISTENT, DIFFERS, Verdict
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.labels import METHOD_LABELS
from mixmedoids.study.reporting.results import UNIT
from mixmedoids.study.statistics.estimates import estimate

LEAST_REPLICATIONS = 50  # with 20, rule 1 fails by chance in 6% of runs
ALPHA = 0.05
TITLES = {
    "4": "proportions of column types", "5": "numbers of clusters", "6": "numbers of columns",
    "7": "numbers of objects",
}  # fmt: skip
MARKS = {(True, True): "a", (True, False): "b", (False, True): "c", (False, False): ""}
RAISED = str.maketrans("abc", "ᵃᵇᶜ")
OUTSIDE = (
    "The published value lies outside the central 95% of our data sets. The authors' data sets "
    "are unknown, so about 1 cell in 20 will by chance; no other cause was found."
)
CELL = ["data", "method", "distance"]


class Simulation:
    def __init__(self, fits: pd.DataFrame) -> None:
        self.fits, self.distances = fits, list(fits["distance"].unique())
        self.by_dataset = self.fits.groupby([*CELL, "replication"], sort=False)["rand"].mean()

    @cached_property
    def ours(self) -> pd.DataFrame:
        groups = self.by_dataset.groupby(CELL, sort=False)
        columns = {
            "ours": groups.mean(),
            "low": groups.quantile(0.025),
            "high": groups.quantile(0.975),
        }
        return pd.DataFrame(
            columns | {"datasets": groups.count(), "our_mark": self._marks()}
        ).fillna({"our_mark": ""})

    def _marks(self) -> pd.Series:
        first = self.fits[self.fits["subset"] == 0]
        wide = first.pivot(index=[*UNIT, "distance"], columns="method", values="rand")
        wide, marks = wide.reindex(columns=["pam", "sfkm", "skm"]), {}
        for (data, gdf), rand in wide.groupby(["data", "distance"]):
            pam, skm = (estimate(rand[rival] - rand["sfkm"]).p < ALPHA for rival in ("pam", "skm"))
            marks[data, "sfkm", gdf] = MARKS[pam, skm]
        return pd.Series(marks).rename_axis(CELL)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The published cells that this run covers, in the paper's order, beside ours."""
        cells = PAPER.published("simulation").rename(columns={"setting": "data", "gdf": "distance"})
        cells = cells.assign(
            method=cells["algorithm"].str.lower(), published=cells["rand"].astype(float)
        )
        cells = cells.join(self.ours, on=CELL).dropna(subset="ours")
        cells["inside"] = cells["published"].between(cells["low"], cells["high"])
        return cells

    @cached_property
    def is_complete(self) -> bool:
        enough = self.cells["datasets"] >= LEAST_REPLICATIONS
        return bool(enough.sum() == len(PAPER.published("simulation")))

    def verdicts(self) -> Iterator[Verdict]:
        for cell in self.cells.itertuples() if self.is_complete else ():
            item = f"{cell.data} {cell.method} {cell.distance} rand"
            ours, low, high = (f"{value:.4f}" for value in (cell.ours, cell.low, cell.high))
            verdict = (CONSISTENT, "") if cell.inside else (DIFFERS, OUTSIDE)
            yield Verdict(PAPER.key, cell.table, item, cell.rand, ours, low, high, *verdict)

    def rules(self) -> pd.DataFrame:
        cells = self.cells
        error = cells["ours"] - cells["published"]
        means = cells.pivot(index=["data", "distance"], columns="method", values="ours")
        lowest = (means["sfkm"] < means[["pam", "skm"]].min(axis=1)).sum()
        by_distance = (error.groupby(cells["distance"]).mean() - error.mean()).abs().max()
        gain, gap = means["skm"] - means["sfkm"], (means["pam"] - means["skm"]).abs()
        level, worse = "1. Level", "2. SFKM is worse"
        checks = [
            (level, "mean absolute error", error.abs().mean(), None, 0.05),
            (level, "share of published cells in our range", cells["inside"].mean(), 0.85, None),
            (worse, "mean SKM − SFKM", gain.mean(), 0.02, 0.05),
            (worse, f"cases of {len(means)} with SFKM lowest", lowest, 97, None),
            ("3. SKM is about PAM", "mean |PAM − SKM|", gap.mean(), None, 0.006),
            ("4. Distances", "largest |a GDF's mean error − overall|", by_distance, None, 0.03),
        ]
        rows = []
        for rule, quantity, value, least, most in checks:
            bounds = {"at least": least, "at most": most}
            limit = " and ".join(f"{words} {bound}" for words, bound in bounds.items() if bound)
            met = (least or -np.inf) <= value <= (most or np.inf)
            rows.append([rule, quantity, f"{value:.3g}", limit, "met" if met else "missed"])
        return pd.DataFrame(rows, columns=["rule", "quantity", "ours", "limit", "verdict"])

    def sheets(self) -> Iterator[Sheet]:
        if self.is_complete:
            note = "The simulation is consistent with the paper when all four are met."
            yield Sheet(
                "simulation_rules", SIMULATION, "The four whole-study rules", self.rules(), note
            )
        for number, cells in self.cells.groupby("table"):
            yield self._as_printed(number, cells)
            yield self._beside_published(number, cells)

    def _as_printed(self, number: str, cells: pd.DataFrame) -> Sheet:
        rows: dict[tuple[str, str], dict[str, str]] = {}
        for data in cells["data"].unique():
            for (method, gdf), cell in self.ours.loc[data].dropna(subset="ours").iterrows():
                name = METHOD_LABELS.get(method, method)
                if method == "varkm":
                    name += " (our extension)"
                row = rows.setdefault((data, method), {"setting": data, "algorithm": name})
                row[gdf] = f"{cell['ours']:.2f}{cell['our_mark'].translate(RAISED)}"
        note = (
            f"Our means over {int(cells['datasets'].max())} data sets. SFKM differs (paired t-test "
            f"on each data set's first subset, α = {ALPHA}) from: ᵃ PAM and SKM, ᵇ PAM, ᶜ SKM."
        )
        title = f"Table {number}. Rand index for different {TITLES[number]}"
        table = pd.DataFrame(rows.values(), columns=["setting", "algorithm", *self.distances])
        return Sheet(f"budiaji_table{number}", SIMULATION, title, table, note, key_columns=2)

    def _beside_published(self, number: str, cells: pd.DataFrame) -> Sheet:
        table = cells[["data", "algorithm", "distance"]].set_axis(
            ["setting", "algorithm", "GDF"], axis=1
        )
        table["published"] = cells["rand"] + cells["mark"].str.translate(RAISED)
        table["ours"] = cells["ours"].map("{:.3f}".format) + cells["our_mark"].str.translate(RAISED)
        table[["low", "high"]] = cells[["low", "high"]]
        if self.is_complete:
            table["verdict"] = np.where(cells["inside"], CONSISTENT, DIFFERS)
        title = f"Table {number} beside the published cells"
        note = "Low and high span the central 95% of our data sets."
        return Sheet(
            f"budiaji_table{number}_published", SIMULATION, title, table, note, key_columns=3
        )


def simulation_of(experiments: Experiments) -> Simulation | None:
    results = experiments.get("simulation")
    return Simulation(results.fits) if results and results.has_score("rand") else None
