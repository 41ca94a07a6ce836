"""The tables, verdicts and claims of the paper."""

from collections.abc import Iterator

import pandas as pd

from mixmedoids.papers.budiaji2019 import OUR_TIMES, PAPER, SIMULATION, TIMING
from mixmedoids.papers.budiaji2019.claims import claims
from mixmedoids.papers.budiaji2019.definitions import gdf_sheets
from mixmedoids.papers.budiaji2019.five_clusters import FiveClusters
from mixmedoids.papers.budiaji2019.real_data import real_data_sheets
from mixmedoids.papers.budiaji2019.simulation import LEAST_REPLICATIONS, Simulation, simulation_of
from mixmedoids.papers.claims import means_by_method
from mixmedoids.papers.findings import Experiments, Findings
from mixmedoids.papers.real_data import comparators, judged_rows, verdicts_in
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.labels import METHOD_LABELS
from mixmedoids.study.reporting.results import Results
from mixmedoids.study.statistics.estimates import estimate

NO_SIMULATION_VERDICTS = (
    "This run gives no simulation verdicts: they need all 16 settings and 7 GDFs, with at least "
    f"{LEAST_REPLICATIONS} replications."
)


def findings(experiments: Experiments, seed: int) -> Findings:
    simulation, real = simulation_of(experiments), experiments.get("budiaji_real")
    rows = judged_rows(PAPER, real)
    return Findings(
        PAPER,
        sheets=[
            *(simulation.sheets() if simulation else ()),
            *_restarts(experiments.get("restarts")),
            *(real_data_sheets(real, rows) if real else ()),
            *_timing(experiments.get("timing")),
            FiveClusters.fitted(seed).sheet(),
            *gdf_sheets(),
        ],
        verdicts={
            "simulation (Tables 4–7)": list(simulation.verdicts()) if simulation else [],
            "real data (Table 8)": verdicts_in(rows),
        },
        claims=list(claims(experiments, simulation is not None and simulation.is_complete)),
        comparators=comparators(PAPER, experiments.get("comparators")),
        note=_note(simulation),
    )


def _note(simulation: Simulation | None) -> str:
    if simulation is None or not simulation.is_complete:
        return NO_SIMULATION_VERDICTS
    rules = simulation.rules()
    met = (rules["verdict"] == "met").groupby(rules["rule"]).all()
    return f"The simulation meets {met.sum()} of its {len(met)} whole-study rules."


def _restarts(results: Results | None) -> Iterator[Sheet]:
    if (rand := means_by_method(results, "rand", "pam")) is None:
        return
    rows = [
        [data, method, means[method].mean(), *estimate(means[method] - means["pam"])[:3]]
        for data, means in rand.groupby("data", sort=False)
        for method in means.columns.drop("pam")
    ]
    table = pd.DataFrame(rows, columns=["setting", "SKM", "Rand", "minus PAM", "low", "high"])
    note = "Our addition. Low and high span a 95% interval of the paired difference."
    yield Sheet("restarts", SIMULATION, "SKM with s starts, against PAM", table, note)


def _timing(results: Results | None) -> Iterator[Sheet]:
    if results is not None:
        seconds = results.fits.groupby(["n", "k", "method"], sort=False)["seconds"].mean()
        table = (1000 * seconds).unstack(sort=False).rename(columns=METHOD_LABELS).reset_index()
        yield Sheet("budiaji_run_times", TIMING, "Mean milliseconds of one fit", table, OUR_TIMES)
