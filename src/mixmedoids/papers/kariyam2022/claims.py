"""The paper's claims."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from mixmedoids.clustering.matrix import Matrix
from mixmedoids.clustering.starts import block_numbers, distance_sds
from mixmedoids.clustering.ties import tie_ranks
from mixmedoids.distances.pairwise import pairwise_distances
from mixmedoids.papers.claims import FAILS, HOLDS, Claim, judged, means_by_method
from mixmedoids.papers.evidence import Evidence
from mixmedoids.papers.kariyam2022 import PAPER, UNDEFINED_CLASSES
from mixmedoids.study.reporting.results import UNIT, Results
from mixmedoids.study.statistics.estimates import estimate
from mixmedoids.study.value_blocks import scaled_values, sds_and_sums
from mixmedoids.table.columns import Table

WHOLE_CLUSTERS = "Var-KM leaves no cluster empty, and identical objects together"
COMPARABLE = "Var-KM is comparable to the others"
ARI_MARGIN = 0.05
ZOO_BLOCKS = (25, 30)  # of equal sd, and of equal sd and sum
HAS_BLOCKS = "Zoo has {} and {} blocks".format(*ZOO_BLOCKS)


def claims(evidence: Evidence, zoo: Table) -> Iterator[Claim]:
    real = evidence.whole("kariyam_real", "split", "varkm")
    if real and (simulated := evidence.whole("duplicates", "split", "varkm")):
        yield _whole_clusters(real, simulated)
    if real := evidence.whole("kariyam_real", "ari", "varkm", without=[UNDEFINED_CLASSES]):
        yield _comparable(real)
    yield _zoo_blocks(zoo)


def _whole_clusters(real: Results, simulated: Results) -> Claim:
    # A real set is one data set, however often it is clustered.
    fits = pd.concat([real.fits.assign(replication=0), simulated.fits])
    broken = (fits["outcome"] != "ok") | (fits["split"] > 0)
    by_method = broken.groupby([fits[key] for key in ("method", *UNIT)]).any()
    bad, count = int(by_method["varkm"].sum()), len(by_method["varkm"])
    low = betaincinv(bad, count - bad + 1, 0.025) if bad else 0.0  # Clopper and Pearson's interval
    high = betaincinv(bad + 1, count - bad, 0.975) if bad < count else 1.0
    measure = f"share of {count} data sets with an empty cluster or split twins"
    remark = "Most of these sets are simulated, and full of identical objects."
    if "sfkm" in by_method:
        remark += f" SFKM fails on {by_method['sfkm'].sum()} of {len(by_method['sfkm'])}."
    verdict = FAILS if bad else HOLDS
    return Claim(
        WHOLE_CLUSTERS, verdict, bad / count, low, high, measure, "no such data set", remark
    )


def _comparable(real: Results) -> Claim:
    """The others are the methods that Table 5 quotes, and ran on the paper's own classes."""
    quoted = PAPER.published("quoted").astype({"quoted": float})
    others = quoted.groupby(["dataset", "measure"])["quoted"].mean().unstack()
    printed = PAPER.published("real_data").query("measure == 'ari' and algorithm == 'varkm'")
    printed_gaps = printed.set_index("dataset")["published"].astype(float) - others["ari"]
    others = others.drop(UNDEFINED_CLASSES)
    ari = means_by_method(real, "ari").groupby("data").mean().loc[others.index]
    gap = estimate(ari["varkm"] - others["ari"])
    remarks = [
        "We leave out Primary tumor, whose classes the paper does not define. The paper's own "
        f"figures give a gap of {printed_gaps[others.index].mean():.3f} without that set, and "
        f"{printed_gaps.mean():.3f} with it."
    ]
    if real.has_score("accuracy"):
        accuracy = 100 * means_by_method(real, "accuracy")["varkm"].groupby("data").mean()
        points = (accuracy - others["accuracy"]).mean()
        remarks.append(f"Our gap in accuracy is {points:.1f} points.")
    if "pam" in ari:
        to_pam = (ari["varkm"] - ari["pam"]).mean()
        remarks.append(f"Against PAM, which is not quoted, the ARI's gap is {to_pam:+.3f}.")
    measure = f"ARI, Var-KM − the mean of the quoted methods, {gap.units} real data sets"
    return judged(COMPARABLE, measure, gap[:3], -ARI_MARGIN, np.inf, " ".join(remarks))


def _zoo_blocks(zoo: Table) -> Claim:
    """The paper's words fit blocks of the values, and its method blocks of the distances."""
    values = scaled_values(zoo)
    matrix = Matrix(pairwise_distances(pd.DataFrame(values.T), metric="manhattan"))
    of_values = _block_counts(*sds_and_sums(values))
    of_distances = _block_counts(distance_sds(matrix), matrix.sums)
    return Claim(
        HAS_BLOCKS,
        HOLDS if ZOO_BLOCKS in (of_values, of_distances) else FAILS,
        of_values[1],
        np.nan,
        np.nan,
        "blocks of objects whose values have equal sd and sum",
        "{} of equal sd and {} of equal sd and sum, by values or by distances".format(*ZOO_BLOCKS),
        "The values give {} and {} blocks, and the distances {} and {}. No result rests on "
        "this.".format(*of_values, *of_distances),
    )


def _block_counts(sds: np.ndarray, sums: np.ndarray) -> tuple[int, int]:
    return len(set(tie_ranks(sds))), len(set(block_numbers(sds, sums)))
