"""All tables and verdicts of the replication. What the run's experiments lack is left out."""

from collections.abc import Iterator

import pandas as pd

from mixmedoids.report.factors import UNIT, Results
from mixmedoids.report.papers import real_data
from mixmedoids.report.papers.claims import Claim, judge_claims
from mixmedoids.report.papers.definitions import gdf_sheets
from mixmedoids.report.papers.examples import FiveClusters, WorkedExample
from mixmedoids.report.papers.sections import SIMULATION, SUMMARY, TIMING
from mixmedoids.report.papers.simulation import LEAST_REPLICATIONS, simulation_of
from mixmedoids.report.papers.verdicts import (
    AUTHORS,
    BUDIAJI,
    KARIYAM,
    METHOD_NAMES,
    REPRODUCED,
    VERDICTS,
    Verdict,
    verdict_frame,
)
from mixmedoids.report.sheets import Sheet
from mixmedoids.report.statistics import estimate

NO_SIMULATION_VERDICTS = (
    "This run gives no simulation verdicts: they need all 16 settings and 7 GDFs, with at least "
    f"{LEAST_REPLICATIONS} replications."
)
OUR_TIMES = (
    "These are times of our implementations, on one thread with no other job running, after "
    "warm-up and without the distance matrix. R's may rank otherwise."
)
_PARTS = {
    (BUDIAJI, "4567"): "simulation (Tables 4–7)",
    (BUDIAJI, "8"): "real data (Table 8)",
    (KARIYAM, "3"): "worked example (Table 3)",
    (KARIYAM, "56"): "real data (Tables 5–6)",
}


def replicate(experiments: dict[str, Results], seed: int) -> tuple[list[Sheet], list[Verdict]]:
    simulation, example = simulation_of(experiments), WorkedExample()
    real = real_data.real_verdicts(experiments)
    verdicts = [Verdict(*row) for row in real[list(Verdict._fields)].itertuples(index=False)]
    verdicts += [*example.verdicts(), *(simulation.verdicts() if simulation else ())]
    verdicts.sort(key=lambda verdict: (verdict.paper, verdict.table))
    complete = simulation is not None and simulation.is_complete
    note = NO_SIMULATION_VERDICTS
    if simulation and complete:
        met = (
            simulation.rules().groupby("rule")["verdict"].agg(lambda found: (found == "met").all())
        )
        note = f"The simulation meets {met.sum()} of its {len(met)} whole-study rules."
    claims = pd.DataFrame(judge_claims(experiments, complete), columns=list(Claim._fields))
    sheets = [
        Sheet("verdict_counts", SUMMARY, "Published numbers", _counts(verdicts), note),
        Sheet("claims", SUMMARY, "The papers' claims", claims, "Low and high span a 95% interval."),
        Sheet("discrepancies", SUMMARY, "Discrepancies", _discrepancies(verdicts)),
        *(simulation.sheets() if simulation else ()),
        *_restarts(experiments.get("restarts")),
        *_timing(experiments.get("timing")),
        FiveClusters.fitted(seed).sheet(),
        *gdf_sheets(),
        *example.sheets(),
        *real_data.comparator_sheets(experiments),
    ]
    for paper, make in ((BUDIAJI, real_data.budiaji_sheets), (KARIYAM, real_data.kariyam_sheets)):
        if results := experiments.get(real_data.EXPERIMENTS[paper]):
            sheets += make(results, real)
    return sheets, verdicts


def _counts(verdicts: list[Verdict]) -> pd.DataFrame:
    rows = []
    for (paper, tables), part in _PARTS.items():
        found = [item.verdict for item in verdicts if item.paper == paper and item.table in tables]
        rows += [[f"{AUTHORS[paper]}, {part}", *map(found.count, VERDICTS)]] * bool(found)
    return pd.DataFrame(rows, columns=["part", *VERDICTS])


def _discrepancies(verdicts: list[Verdict]) -> pd.DataFrame:
    frame = verdict_frame([item for item in verdicts if item.note and item.verdict != REPRODUCED])
    return frame.assign(paper=frame["paper"].map(AUTHORS))


def _restarts(results: Results | None) -> Iterator[Sheet]:
    if (
        results is None
        or "rand" not in results.outline["scores"]
        or "pam" not in results.outline["methods"]
    ):
        return
    rand = results.fits.groupby([*UNIT, "method"], sort=False)["rand"].mean().unstack(sort=False)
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
        table = (1000 * seconds).unstack(sort=False).rename(columns=METHOD_NAMES).reset_index()
        yield Sheet("budiaji_run_times", TIMING, "Mean milliseconds of one fit", table, OUR_TIMES)
