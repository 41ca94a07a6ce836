"""The tables, verdicts and claims of the paper."""

from collections.abc import Iterator, Sequence

import pandas as pd

from mixmedoids.papers.budiaji2019 import PAPER, SIMULATION
from mixmedoids.papers.budiaji2019.claims import (
    GDF_MATTERS,
    QUALITY_CLAIMS,
    SFKM_IS_WORST,
    SKM_EQUALS_PAM,
    quality_claims,
)
from mixmedoids.papers.budiaji2019.definitions import gdf_sheets
from mixmedoids.papers.budiaji2019.five_clusters import FiveClusters
from mixmedoids.papers.budiaji2019.proportion import Constant, choice_of_test, guess_sentence
from mixmedoids.papers.budiaji2019.real_data import real_data_sheets
from mixmedoids.papers.budiaji2019.simulation import Simulation, simulation_of
from mixmedoids.papers.budiaji2019.simulation_tables import simulation_sheets
from mixmedoids.papers.budiaji2019.timing import (
    SKM_IS_FASTER,
    SPEED_CLAIMS,
    speed_claims,
    timing_sheets,
)
from mixmedoids.papers.claims import Claim, means_by_method
from mixmedoids.papers.comparators import comparators
from mixmedoids.papers.evidence import Evidence
from mixmedoids.papers.findings import Findings
from mixmedoids.papers.overview import (
    NOTHING_JUDGED,
    Overview,
    claim_sentences,
    real_data_sentences,
    share_word,
)
from mixmedoids.papers.printed import numbers_of
from mixmedoids.papers.readings import choices_of, trials_of
from mixmedoids.papers.real_data import Judged, judged_numbers
from mixmedoids.report.sheets import Sheet
from mixmedoids.study.reporting.results import Results
from mixmedoids.study.statistics.estimates import estimate

SIMULATED_CELLS = "simulation (Tables 4–7)"
ASKED = (
    "It proposes one formula for many distances between rows, and SKM, a method that groups the "
    "rows twenty times from random starts and keeps the best. SKM is said to beat the older method "
    "SFKM, to match the standard method PAM, and to be faster than PAM on large tasks."
)
MAIN_CLAIMS = {
    SFKM_IS_WORST: "SKM finds groups better than SFKM",
    SKM_EQUALS_PAM: "SKM does about as well as PAM",
    GDF_MATTERS: "the distance matters",
    SKM_IS_FASTER: "SKM is faster than PAM when rows and groups are many",
}
TABLE8_COUNT = "A figure of Table 8 counts once for each GDF that the paper names for it."
RIVALS = (
    "We run Huang's original k-prototypes from one start, by default with numbers divided by "
    "their sd; on Iris it is k-means. Table 8 quotes a variant, and the paper's text the original."
)


def findings(evidence: Evidence) -> Findings:
    simulation, figure1 = simulation_of(evidence), FiveClusters.fitted(evidence.seed)
    trials = list(trials_of(PAPER, evidence.readings))
    of_real = evidence.matches["budiaji_real"]
    real = judged_numbers(PAPER, of_real, trials)
    verdicts = [item.verdict for item in real]
    claims = [*quality_claims(evidence, trials), *speed_claims(evidence)]
    choices = [*choices_of(PAPER, evidence.readings, verdicts), figure1.choice_of_start()]
    if simulation and simulation.is_complete:
        choices.append(choice_of_test(simulation))
    return Findings(
        PAPER,
        sheets=[
            *(simulation_sheets(simulation, evidence.seed) if simulation else ()),
            *_restarts(evidence.as_run.get("restarts")),
            *real_data_sheets(evidence.as_run.get("budiaji_real"), real),
            *timing_sheets(evidence.as_run.get("timing")),
            figure1.sheet(),
            *gdf_sheets(),
        ],
        verdicts={
            SIMULATED_CELLS: list(simulation.verdicts()) if simulation else [],
            "real data (Table 8)": verdicts,
        },
        overview=_overview(simulation, real, claims, of_real.lacks_replications),
        claims=claims,
        all_claims=[*QUALITY_CLAIMS, *SPEED_CLAIMS],
        trials=trials,
        choices=choices,
        comparators=list(comparators(PAPER, evidence)),
        comparator_note=RIVALS,
        guessed={SIMULATED_CELLS: Constant.best_for(simulation.judged).consistent}
        if simulation
        else {},
        note=f"{_note(simulation)} {TABLE8_COUNT}",
    )


def _overview(
    simulation: Simulation | None,
    real: Sequence[Judged],
    claims: Sequence[Claim],
    lacks_seeds: bool,
) -> Overview:
    found = claim_sentences(claims, MAIN_CLAIMS)
    if lacks_seeds:
        found.append("This run has too few seeds to say how many numbers for real data come out.")
    else:
        found += real_data_sentences(real, len(numbers_of(PAPER)))
    how_sure = "Its main claims rest on a simulation that this run has changed or cut."
    if simulation and simulation.is_complete:
        cells = simulation.cells
        published = share_word(cells["inside"].sum(), len(cells))
        guessed = share_word(Constant.best_for(cells).consistent, len(cells))
        how_sure = (
            "The order of the methods rests on hundreds of newly simulated data sets. The authors' "
            "own are unknown, so their printed scores can be checked only roughly: "
            f"{published} lie within the range of ours. That is a weak test, which {guessed} "
            "would pass even if they were all the same number."
        )
    return Overview("Budiaji & Leisch (2019)", ASKED, " ".join(found) or NOTHING_JUDGED, how_sure)


def _note(simulation: Simulation | None) -> str:
    if simulation is None or simulation.judged.empty:
        return "This run gives no simulation verdicts."
    outcome = "The rules for the whole study are not judged, as the run lacks some of its cells."
    if simulation.is_complete:
        rules = simulation.rules()
        met = (rules["verdict"] == "met").groupby(rules["rule"]).all()
        outcome = f"The simulation meets {met.sum()} of its {len(met)} whole-study rules."
    return f"{guess_sentence(simulation.judged)} {outcome}"


def _restarts(results: Results | None) -> Iterator[Sheet]:
    if results is None or not results.has_score("rand"):
        return
    if "pam" not in (rand := means_by_method(results, "rand")):
        return
    rows = [
        [data, method, means[method].mean(), *estimate(means[method] - means["pam"])[:3]]
        for data, means in rand.groupby("data", sort=False)
        for method in means.columns.drop("pam")
    ]
    table = pd.DataFrame(rows, columns=["setting", "SKM", "Rand", "minus PAM", "low", "high"])
    note = "Our addition. Low and high span a 95% interval of the paired difference."
    yield Sheet("restarts", SIMULATION, "SKM with s starts, against PAM", table, note)
