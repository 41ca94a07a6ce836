"""Choose the number of clusters and the distance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixmedoids.clustering.methods import Method, TooFewRowsError
from mixmedoids.clustering.ties import first_least
from mixmedoids.distances.learned.exact import one_blas_thread
from mixmedoids.distances.learned.learner import Learner
from mixmedoids.distances.metrics import LEARNED, Learned, Metric
from mixmedoids.distances.rows import distinct_rows
from mixmedoids.explore.candidates import Candidate, gdf_candidate, learned_candidate
from mixmedoids.explore.evidence import Survey
from mixmedoids.explore.gaps import islands
from mixmedoids.explore.sampling import survey_of
from mixmedoids.explore.structure import Structure, judge_structure
from mixmedoids.model.clusterer import GdfClusterer, LearnedClusterer, Progress
from mixmedoids.scores import ari, contingency
from mixmedoids.table.columns import Table

SAME_GROUPS = 0.6  # an adjusted Rand index
MEASURES = ("silhouette", "stability", "smallest cluster", "total distance")


@dataclass(frozen=True)
class Request:
    ks: Sequence[int] | None  # ascending; None leaves the range open
    metrics: Mapping[str, Metric]
    method: Method
    seed: int
    max_exact_rows: int | None


@dataclass(frozen=True)
class Choice:
    chosen: Candidate
    comparison: pd.DataFrame
    ks: Sequence[int]
    by_evidence: bool  # else k was chosen by silhouette
    structure: Structure
    survey: Survey
    follows_groups: bool  # the clusters are much like the learned groups of the same number
    islands: list[list[int]]  # if so, the sets of them that touch one another


def choose(table: Table, request: Request, progress: Progress) -> Choice:
    """Take a k for each metric, and then the most stable of those that say something new."""
    weighed_as = request.metrics.get(LEARNED) or next(iter(request.metrics.values()))
    learner = Learner(table, weighed_as.weights, request.seed)
    with one_blas_thread():
        survey = survey_of(table, learner)
        ks = request.ks or survey.usual_range
        finalists: list[Candidate] = []
        measures: dict[tuple[str, int], dict[str, object]] = {}
        for name in request.metrics:
            candidates = _candidates(table, name, request, learner, survey, progress)
            measures |= {(name, candidate.k): _measures(candidate) for candidate in candidates}
            # Silhouettes do not compare across distances: squaring one raises them.
            finalists.append(candidates[first_least(-np.array([c.silhouette for c in candidates]))])
        progress("comparing with tables that have no groups")
        structure = judge_structure(survey, len(learner.names))
        followers = [
            candidate
            for candidate in finalists
            if structure.verdict == "groups" and _follows_groups(candidate, learner, survey)
        ]
        chosen = _winner(finalists, followers, survey)
        by_evidence = _is_by_evidence(request.metrics[chosen.metric], request)
        comparison = _comparison(request, ks, survey, measures, chosen)
        apart = islands(survey, chosen.clustering.labels) if followers else []
    return Choice(chosen, comparison, ks, by_evidence, structure, survey, bool(followers), apart)


def _is_by_evidence(metric: Metric, request: Request) -> bool:
    return request.ks is None or isinstance(metric, Learned)


def _candidates(
    table: Table, name: str, request: Request, learner: Learner, survey: Survey, progress: Progress
) -> list[Candidate]:
    """Cluster with the k that has the best evidence, or else with each k."""
    metric, ks = request.metrics[name], request.ks or survey.usual_range
    if _is_by_evidence(metric, request):
        if (distinct := distinct_rows(learner.numeric, learner.codes, ks[-1])) < ks[-1]:
            raise TooFewRowsError(ks[-1], distinct)
        progress("weighing the evidence for each k")
        ks = [survey.best_k(ks)]
    if isinstance(metric, Learned):
        progress(f"{name}, k={ks[0]}")
        learned = LearnedClusterer(table, learner, request.max_exact_rows)
        fit = learned.fit(ks[0], request.method, progress)
        return [learned_candidate(name, fit, learner, survey)]
    clusterer, candidates = GdfClusterer(table, metric, request.max_exact_rows, request.seed), []
    for k in reversed(ks):  # a k that is too large fails first
        progress(f"{name}, k={k}")
        fit = clusterer.fit(k, request.method, progress)
        candidates.append(gdf_candidate(name, fit, clusterer, request.method, survey, ks[-1]))
    return candidates[::-1]


def _winner(finalists: list[Candidate], followers: list[Candidate], survey: Survey) -> Candidate:
    """A copy of a column is perfectly stable, so its stability counts for nothing.

    Clusters that follow the table's groups go first, whatever else they restate.
    """
    worthy = followers or [candidate for candidate in finalists if not candidate.only_restates]
    if not worthy:
        likenesses = np.array([_likeness(candidate, survey) for candidate in finalists])
        return finalists[first_least(-likenesses)]
    return worthy[first_least(-np.array([candidate.stability for candidate in worthy]))]


def _likeness(candidate: Candidate, survey: Survey) -> float:
    groups = survey.fit(candidate.k).memberships.argmax(axis=0)
    return ari(contingency(groups, candidate.clustering.labels[survey.rows]))


def _follows_groups(candidate: Candidate, learner: Learner, survey: Survey) -> bool:
    by_design = candidate.is_learned and (learner.weights == 1).all()
    return bool(by_design) or _likeness(candidate, survey) > SAME_GROUPS


def _measures(candidate: Candidate) -> dict[str, object]:
    smallest = int(np.bincount(candidate.clustering.labels).min())
    values = candidate.silhouette, candidate.stability, smallest, candidate.clustering.total
    columns = candidate.restated.columns if candidate.restated and candidate.only_restates else ()
    return dict(zip(MEASURES, values, strict=True)) | {"restates": ", ".join(map(str, columns))}


def _comparison(
    request: Request,
    ks: Sequence[int],
    survey: Survey,
    measures: Mapping[tuple[str, int], dict[str, object]],
    chosen: Candidate,
) -> pd.DataFrame:
    rows = []
    for name, metric in request.metrics.items():
        for k in ks:
            row = {"metric": name, "k": k, "restates": ""} | measures.get((name, k), {})
            if _is_by_evidence(metric, request):
                row["evidence"] = survey.evidence(k)
            rows.append(row | {"chosen": (name, k) == (chosen.metric, chosen.k)})
    return pd.DataFrame(rows, columns=["metric", "k", *MEASURES, "evidence", "restates", "chosen"])
