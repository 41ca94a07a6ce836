"""Tables 4 to 7 as the paper lays them out, and beside its cells."""

from collections.abc import Iterator

import pandas as pd

from mixmedoids.papers.budiaji2019 import SIMULATION
from mixmedoids.papers.budiaji2019.marks import ALPHA
from mixmedoids.papers.budiaji2019.proportion import Constant, guesses_sheet, marks_sheet
from mixmedoids.papers.budiaji2019.simulation import Simulation
from mixmedoids.papers.verdicts import CONSISTENT, DIFFERS
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.labels import METHOD_LABELS

TITLES = {
    "4": "proportions of column types", "5": "numbers of clusters", "6": "numbers of columns",
    "7": "numbers of objects",
}  # fmt: skip
RAISED = str.maketrans("abc", "ᵃᵇᶜ")


def simulation_sheets(simulation: Simulation, seed: int) -> Iterator[Sheet]:
    if simulation.is_complete:
        note = (
            "The simulation is consistent with the paper when all four are met. We chose the base "
            "setting, and these limits, after comparing pilot runs with the paper's tables."
        )
        title = "The four whole-study rules"
        yield Sheet("simulation_rules", SIMULATION, title, simulation.rules(), note)
        yield guesses_sheet(simulation, seed)
        yield marks_sheet(simulation)
    for number, cells in simulation.cells.groupby("table"):
        yield _as_printed(simulation, number, cells)
        yield _beside_published(simulation, number, cells)


def _as_printed(simulation: Simulation, number: str, cells: pd.DataFrame) -> Sheet:
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for data in cells["data"].unique():
        for (method, gdf), cell in simulation.ours.loc[data].dropna(subset="ours").iterrows():
            name = METHOD_LABELS[method]
            if method == "varkm":
                name += " (our extension)"
            row = rows.setdefault((data, method), {"setting": data, "algorithm": name})
            row[gdf] = f"{cell['ours']:.2f}{cell['our_mark'].translate(RAISED)}"
    note = (
        f"Our means over {int(cells['datasets'].max())} data sets. SFKM differs (paired t-test "
        f"on each data set's first subset, α = {ALPHA}) from: ᵃ PAM and SKM, ᵇ PAM, ᶜ SKM."
    )
    title = f"Table {number}. Rand index for different {TITLES[number]}"
    table = pd.DataFrame(rows.values(), columns=["setting", "algorithm", *simulation.distances])
    return Sheet(f"budiaji_table{number}", SIMULATION, title, table, note, key_columns=2)


def _beside_published(simulation: Simulation, number: str, cells: pd.DataFrame) -> Sheet:
    table = cells[["data", "algorithm", "distance"]].set_axis(
        ["setting", "algorithm", "GDF"], axis=1
    )
    table["published"] = cells["rand"] + cells["mark"].str.translate(RAISED)
    table["ours"] = cells["ours"].map("{:.3f}".format) + cells["our_mark"].str.translate(RAISED)
    table[["low", "high"]] = cells[["low", "high"]]
    note = "Low and high span the central 95% of our data sets."
    if len(judged := simulation.judged.query("table == @number")):
        table["verdict"] = judged["inside"].map({True: CONSISTENT, False: DIFFERS})
        constant = Constant.best_for(judged)
        note += (
            f" Of these {len(judged)} cells, {judged['inside'].sum()} are consistent; a constant "
            f"{constant.value:.2f} would be in {constant.consistent}."
        )
    title = f"Table {number} beside the published cells"
    return Sheet(f"budiaji_table{number}_published", SIMULATION, title, table, note, key_columns=3)
