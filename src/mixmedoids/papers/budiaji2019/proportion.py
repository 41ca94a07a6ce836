"""How much it says that a cell is consistent, or that a mark agrees: what guesses would score."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mixmedoids.papers.budiaji2019 import SIMULATION
from mixmedoids.papers.budiaji2019.marks import marks_of, welch_p
from mixmedoids.papers.budiaji2019.simulation import CELL, LEAST_INSIDE, MOST_ERROR, Simulation
from mixmedoids.papers.readings import Choice
from mixmedoids.report.sheets import Sheet

SHUFFLES = 1000


class Constant(NamedTuple):
    """The one value of two decimals that the most cells would be consistent with."""

    value: float
    consistent: int

    @classmethod
    def best_for(cls, cells: pd.DataFrame) -> "Constant":
        values = np.arange(101) / 100
        counts = _inside(cells, values[:, None]).sum(axis=1)
        return cls(values[counts.argmax()], int(counts.max()))


def _inside(cells: pd.DataFrame, values: np.ndarray) -> np.ndarray:
    return (cells["low"].to_numpy() <= values) & (values <= cells["high"].to_numpy())


def guess_sentence(cells: pd.DataFrame) -> str:
    constant, width = Constant.best_for(cells), (cells["high"] - cells["low"]).mean()
    return (
        f"“Consistent” is a low bar for a simulated cell, as our ranges are {width:.2f} wide on "
        f"average: {cells['inside'].sum()} of the {len(cells)} published cells meet it, and a "
        f"constant {constant.value:.2f} would in {constant.consistent}."
    )


def guesses_sheet(simulation: Simulation, seed: int) -> Sheet:
    """The simulation must be complete, so that each setting has the same cells in one order."""
    cells = simulation.cells.sort_values(CELL)
    published, constant = cells["published"].to_numpy(), Constant.best_for(cells).value
    exchanged = cells.replace({"method": {"sfkm": "skm", "skm": "sfkm"}}).sort_values(CELL)
    by_setting = published.reshape(cells["data"].nunique(), -1)
    rng = np.random.default_rng(seed)
    guesses = {
        "the published tables": [published],
        f"{constant:.2f} in every cell": [np.full(len(cells), constant)],
        "the published tables, with SFKM and SKM exchanged": [exchanged["published"]],
        f"the published tables, with the settings shuffled ({SHUFFLES:,} times)": [
            rng.permutation(by_setting).ravel() for _ in range(SHUFFLES)
        ],
    }
    rows = []
    for name, tables in guesses.items():
        shares = _inside(cells, np.array(tables)).mean(axis=1)
        errors = abs(np.array(tables) - cells["ours"].to_numpy()).mean(axis=1)
        passes = (shares >= LEAST_INSIDE) & (errors <= MOST_ERROR)
        word = "yes" if passes.all() else "no"
        outcome = f"in {passes.mean():.1%} of them" if len(tables) > 1 else word
        rows.append([name, shares.mean(), errors.mean(), outcome])
    columns = ["had the paper printed", "share consistent", "mean absolute error", "meets rule 1"]
    note = (
        "The constant is the one that does best. Rule 1 is about the level of the cells; the order "
        "of the algorithms is left to rules 2 and 3."
    )
    title = "What other tables would score against ours"
    table, preface = pd.DataFrame(rows, columns=columns), [guess_sentence(cells)]
    return Sheet("simulation_guesses", SIMULATION, title, table, note, preface=preface)


def marks_sheet(simulation: Simulation) -> Sheet:
    cases = simulation.cells.query("method == 'sfkm'")
    published, ours = (cases[column].replace("", "none") for column in ("mark", "our_mark"))
    shares = published.value_counts(normalize=True)
    by_chance = (shares * ours.value_counts(normalize=True)).sum()
    preface = (
        f"Our significance marks equal the published ones in {(published == ours).sum()} of "
        f"{len(cases)} cases. Marks dealt out by chance would in {by_chance * len(cases):.0f}, and "
        f"“{shares.idxmax()}” everywhere in {published.value_counts().max()}. We mark SFKM as "
        f"different from both rivals in {(ours == 'a').sum()} cases, and the paper in "
        f"{(published == 'a').sum()}."
    )
    table = (
        cases.assign(both=published + " / " + ours, differs=published != ours)
        .set_index(["data", "distance"])[["both", "differs"]]
        .unstack(sort=False)
    )
    return Sheet(
        "simulation_marks",
        SIMULATION,
        "Significance marks: published / ours",
        table["both"].rename_axis(columns=None).reset_index(names="setting"),
        "SFKM differs from: a, PAM and SKM; b, PAM; c, SKM. Marks that disagree are bold.",
        numbers=pd.DataFrame(
            {
                "setting": cases["data"],
                "GDF": cases["distance"],
                "published": published,
                "ours": ours,
            }
        ),
        bold=[(row, column + 1) for row, column in np.argwhere(table["differs"]).tolist()],
        preface=[preface],
    )


def choice_of_test(simulation: Simulation) -> Choice:
    """The paper does not name its test."""
    published = simulation.cells.query("method == 'sfkm'")["mark"]
    counts = [
        f"{(marks == 'a').sum()} of {len(marks)}"
        for marks in (
            published,
            simulation.cells.loc[published.index, "our_mark"],
            marks_of(simulation.fits, welch_p),
        )
    ]
    return Choice(
        "Tables 4 to 7, cases marked a",
        counts[0],
        "The t-test is paired",
        counts[1],
        "It is Welch's, which is not",
        counts[2],
    )
