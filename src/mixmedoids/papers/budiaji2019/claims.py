"""The paper's claims on how well its algorithm finds the groups."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from mixmedoids.papers.budiaji2019 import PAPER
from mixmedoids.papers.budiaji2019.simulation import published_cells
from mixmedoids.papers.claims import FAILS, HOLDS, Claim, judged, means_by_method
from mixmedoids.papers.evidence import Evidence
from mixmedoids.papers.printed import numbers_of
from mixmedoids.papers.readings import Trial
from mixmedoids.study.reporting.results import UNIT, Results
from mixmedoids.study.statistics.estimates import estimate, pooled_estimate

SFKM_IS_WORST = "SFKM is worst"
SKM_EQUALS_PAM = "SKM equals PAM"
GDF_MATTERS = "The choice of GDF matters"
ENOUGH_STARTS = "s = 20 is enough to match PAM, even at k = 10"
BEATS_QUOTED = "SKM beats the quoted algorithms on real data"
BEST_GDF = "Table 8's GDF is each set's best"
QUALITY_CLAIMS = SFKM_IS_WORST, SKM_EQUALS_PAM, GDF_MATTERS, ENOUGH_STARTS, BEATS_QUOTED, BEST_GDF
RAND_MARGIN = 0.005  # half of the last digit that the paper prints
CANBERRA_SETS = ("iris", "wine")  # the paper tries this eighth GDF on no others


def quality_claims(evidence: Evidence, trials: Sequence[Trial]) -> Iterator[Claim]:
    if simulation := evidence.whole("simulation", "rand", "pam", "sfkm", "skm"):
        yield _sfkm_is_worst(simulation)
        yield _gap_claim(SKM_EQUALS_PAM, simulation, ("pam", "skm"), -RAND_MARGIN, RAND_MARGIN)
        yield _gdf_matters(simulation)
    if restarts := evidence.whole("restarts", "rand", "pam", "s=20"):
        yield _enough_starts(restarts)
    if real := evidence.whole("budiaji_real", "accuracy", "skm"):
        by_seed = 100 * real.fits.pivot(
            index=["data", "replication"], columns="distance", values="accuracy"
        )
        yield _beats_the_quoted(by_seed)
        yield _best_gdf(by_seed, trials)


def _published_means() -> pd.DataFrame:
    return published_cells().pivot(index=["data", "distance"], columns="method", values="published")


def _sfkm_is_worst(simulation: Results) -> Claim:
    """The paper says "in all settings"."""
    rand, printed = means_by_method(simulation, "rand"), _published_means()
    rival = rand[["pam", "skm"]].mean().idxmin()
    ours, theirs = (
        (means[rival] - means["sfkm"]).groupby("data").mean() > 0 for means in (rand, printed)
    )
    claim = _gap_claim(SFKM_IS_WORST, simulation, (rival, "sfkm"), 0, np.inf)
    return claim._replace(
        remark=f"{claim.remark} Averaged over the GDFs, SFKM is behind in {ours.sum()} of our "
        f"{len(ours)} settings, and in {theirs.sum()} of the paper's."
    )


def _gap_claim(
    claim: str, simulation: Results, methods: tuple[str, str], least: float, most: float
) -> Claim:
    first, second = methods
    rand, printed = means_by_method(simulation, "rand"), _published_means().mean()
    gap = pooled_estimate(rand[first] - rand[second], simulation.drawn)
    measure = f"Rand, {first.upper()} − {second.upper()}, {len(rand)} data sets"
    remark = f"In the paper's tables this gap is {printed[first] - printed[second]:.3f}."
    return judged(claim, measure, gap[:3], least, most, remark)


def _gdf_matters(simulation: Results) -> Claim:
    """The paper's tables say which GDFs to compare, so that our own data do not pick them."""
    printed = _published_means()["skm"].groupby("distance").mean()
    best, worst = printed.idxmax(), printed.idxmin()
    fits = simulation.fits.query("method == 'skm'")
    rand = fits.groupby([*UNIT, "distance"], sort=False)["rand"].mean().unstack()
    gap = pooled_estimate(rand[best] - rand[worst], simulation.drawn)
    measure = f"Rand of SKM, {best} − {worst}, {len(rand)} data sets"
    remark = (
        "These are the best and the worst GDF in the paper's tables, where their gap is "
        f"{printed[best] - printed[worst]:.3f}."
    )
    return judged(GDF_MATTERS, measure, gap[:3], RAND_MARGIN, np.inf, remark)


def _enough_starts(restarts: Results) -> Claim:
    """Enough to be as good as PAM, where that is hardest: at the paper's largest k."""
    rand = means_by_method(restarts, "rand")
    gaps = {
        source.factors["k"]: estimate((rand["s=20"] - rand["pam"]).loc[source.name])
        for source in restarts.experiment.sources
    }
    least, most = min(gaps), max(gaps)
    printed = _published_means().loc[f"k={most}"].eval("skm - pam").mean()
    remark = (
        f"At k = {least} the gap is {gaps[least].mean:.4f}. Our criterion is stricter than the "
        f"authors', who call the two similar with a gap of {printed:.4f} at k = {most} (Table 5)."
    )
    measure = f"Rand, SKM with s = 20 − PAM, at k = {most}, {gaps[most].units} data sets"
    return judged(ENOUGH_STARTS, measure, gaps[most][:3], -RAND_MARGIN, np.inf, remark)


def _named_gdfs() -> dict[str, list[str]]:
    """Return the GDFs with which each set reaches its figure in Table 8."""
    named: dict[str, list[str]] = {}
    for number in numbers_of(PAPER):
        named.setdefault(number.dataset, []).append(number.gdf)
    return named


def _beats_the_quoted(by_seed: pd.DataFrame) -> Claim:
    quoted = PAPER.published("quoted").astype({"quoted": float}).groupby("dataset")["quoted"].max()
    leads = {
        data: estimate(by_seed.loc[data][gdfs].mean(axis=1) - quoted[data])
        for data, gdfs in _named_gdfs().items()
    }
    closest = min(leads, key=lambda data: leads[data].low)
    with_gower = (by_seed["gower"].groupby("data").mean() - quoted > 0).sum()
    measure = (
        "points of accuracy, SKM's mean over seeds − the best quoted figure, on the closest of the "
        f"{len(leads)} sets ({closest})"
    )
    remark = (
        "Each set's distance was picked by its accuracy, which takes the true classes. With "
        f"Gower's distance throughout, SKM leads on {with_gower} of the {len(leads)}."
    )
    return judged(BEATS_QUOTED, measure, leads[closest][:3], 0, np.inf, remark)


def _best_gdf(by_seed: pd.DataFrame, trials: Sequence[Trial]) -> Claim:
    """The authors ran each GDF once, so it is enough that theirs wins with some seed."""
    named, remarks, lost = _named_gdfs(), [], 0
    for data, gdfs in named.items():
        runs = by_seed.loc[data].drop(columns=[] if data in CANBERRA_SETS else "canberra")
        wins = (runs[gdfs].max(axis=1) == runs.max(axis=1)).sum()
        means = runs.mean().round(1)
        if not wins:
            lost += 1
            best = " and ".join(means.index[means == means.max()])
            remarks.append(
                f"On {data}, {gdfs[0]} gives {means[gdfs[0]]}, behind the {means.max()} of {best}."
            )
            remarks += [
                f"The published {trial.number.published} would lead, and another reading gives it: "
                f"{trial.text}."
                for trial in trials
                if trial.number.dataset == data
                and trial.matches
                and float(trial.number.published) > means.max()
            ]
        elif wins < len(runs):
            remarks.append(f"On {data} it wins with {wins} of {len(runs)} seeds.")
    return Claim(
        BEST_GDF,
        FAILS if lost else HOLDS,
        len(named) - lost,
        np.nan,
        np.nan,
        f"sets of {len(named)} on which the GDF that section 3.2 names is the best with some seed",
        f"all {len(named)}",
        " ".join(remarks),
    )
