"""Tables 4 to 7: each cell's verdict, and the rules for the whole study."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from mixmedoids.papers.budiaji2019 import PAPER
from mixmedoids.papers.budiaji2019.marks import marks_of, paired_p
from mixmedoids.papers.evidence import Evidence
from mixmedoids.papers.verdicts import CONSISTENT, DIFFERS, Verdict

LEAST_REPLICATIONS = 50  # with 20, rule 1 fails by chance in 6% of runs
MOST_ERROR, LEAST_INSIDE = 0.05, 0.85  # rule 1
OUTSIDE = (
    "The published value lies outside the central 95% of our data sets. The authors' data sets "
    "are unknown, so about 1 cell in 20 will by chance; no other cause was found."
)
CELL = ["data", "method", "distance"]


def published_cells() -> pd.DataFrame:
    cells = PAPER.published("simulation").rename(columns={"setting": "data", "gdf": "distance"})
    return cells.assign(
        method=cells["algorithm"].str.lower(), published=cells["rand"].astype(float)
    )


class Simulation:
    """`fits` are those with the paper's values, under its names."""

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
            "datasets": groups.count(),
            "our_mark": marks_of(self.fits, paired_p),
        }
        return pd.DataFrame(columns).fillna({"our_mark": ""})

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The published cells that this run covers, in the paper's order, beside ours."""
        cells = published_cells().join(self.ours, on=CELL).dropna(subset="ours")
        cells["inside"] = cells["published"].between(cells["low"], cells["high"])
        return cells

    @cached_property
    def judged(self) -> pd.DataFrame:
        """Those of the cells that have enough data sets for a verdict."""
        return self.cells[self.cells["datasets"] >= LEAST_REPLICATIONS]

    @cached_property
    def is_complete(self) -> bool:
        return len(self.judged) == len(published_cells())

    def verdicts(self) -> Iterator[Verdict]:
        for cell in self.judged.itertuples():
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
        inside = cells["inside"].mean()
        checks = [
            (level, "mean absolute error", error.abs().mean(), None, MOST_ERROR),
            (level, "share of published cells in our range", inside, LEAST_INSIDE, None),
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


def simulation_of(evidence: Evidence) -> Simulation | None:
    results = evidence.stated("simulation")
    return Simulation(results.fits) if results and results.has_score("rand") else None
