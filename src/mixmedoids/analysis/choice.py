"""Choose the number of clusters and the distance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixmedoids.analysis.candidates import Candidate, gdf_candidate, learned_candidate
from mixmedoids.analysis.evidence import Survey
from mixmedoids.analysis.structure import Structure, judge_structure, narrowed
from mixmedoids.clustering.methods import Method, TooFewRowsError
from mixmedoids.clustering.ties import first_least
from mixmedoids.distances.learned.distance import Learner
from mixmedoids.distances.learned.exact import one_blas_thread
from mixmedoids.distances.metrics import LEARNED, Learned, Metric
from mixmedoids.model.fitting import GdfProblem, LearnedProblem, Progress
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
    judged: Survey  # that which the structure was judged on
    follows_groups: bool  # the clusters are much like the learned groups of the same number


def choose(table: Table, request: Request, progress: Progress) -> Choice:
    """Take a k for each metric, and then the most stable of those that say something new."""
    weighed_as = request.metrics.get(LEARNED) or next(iter(request.metrics.values()))
    survey = Survey(Learner(table, weighed_as.weights, request.seed))
    ks = request.ks or survey.usual_range()
    with one_blas_thread():
        finalists: list[Candidate] = []
        measures: dict[tuple[str, int], dict[str, object]] = {}
        for name, metric in request.metrics.items():
            candidates = _candidates(table, name, metric, ks, survey, request, progress)
            measures |= {(name, found.k): _measures(found) for found in candidates}
            # Silhouettes do not compare across distances: squaring one raises them.
            finalists.append(candidates[first_least(-np.array([c.silhouette for c in candidates]))])
        progress("comparing with tables that have no groups")
        judged = narrowed(table, survey)
        k = judged.best_k(judged.usual_range())
        structure = judge_structure(judged, k, len(survey.learner.names))
        chosen = _winner(finalists, survey, structure)
        by_evidence = _is_by_evidence(request.metrics[chosen.metric], request)
        comparison = _comparison(request, ks, survey, measures, chosen)
        follows = structure.verdict == "groups" and _follows_groups(chosen, survey)
    return Choice(chosen, comparison, ks, by_evidence, structure, judged, follows)


def _is_by_evidence(metric: Metric, request: Request) -> bool:
    return request.ks is None or isinstance(metric, Learned)


def _candidates(
    table: Table,
    name: str,
    metric: Metric,
    ks: Sequence[int],
    survey: Survey,
    request: Request,
    progress: Progress,
) -> list[Candidate]:
    """Cluster with the k that has the best evidence, or else with each k."""
    if _is_by_evidence(metric, request):
        if (distinct := survey.distinct_rows(ks[-1])) < ks[-1]:
            raise TooFewRowsError(ks[-1], distinct)
        progress("weighing the evidence for each k")
        ks = [survey.best_k(ks)]
    if isinstance(metric, Learned):
        progress(f"{name}, k={ks[0]}")
        learned = LearnedProblem(table, survey.learner, request.max_exact_rows)
        return [learned_candidate(name, learned.fit(ks[0], request.method, progress), survey)]
    problem, candidates = GdfProblem(table, metric, request.max_exact_rows, request.seed), []
    for k in reversed(ks):  # a k that is too large fails first
        progress(f"{name}, k={k}")
        fit = problem.fit(k, request.method, progress)
        candidates.append(gdf_candidate(name, fit, problem, request.method, survey, ks[-1]))
    return candidates[::-1]


def _winner(finalists: list[Candidate], survey: Survey, structure: Structure) -> Candidate:
    """A copy of a column is perfectly stable, so its stability counts for nothing.

    If the table has groups, clusters that follow them go first, whatever else they restate.
    """
    has_groups = structure.verdict == "groups"
    worthy = [found for found in finalists if has_groups and _follows_groups(found, survey)]
    worthy = worthy or [found for found in finalists if not found.only_restates]
    if not worthy:
        return finalists[first_least(-np.array([_likeness(found, survey) for found in finalists]))]
    return worthy[first_least(-np.array([found.stability for found in worthy]))]


def _likeness(found: Candidate, survey: Survey) -> float:
    groups = survey.fit(found.k).memberships.argmax(axis=0)
    return ari(contingency(groups, found.clustering.labels[survey.rows]))


def _follows_groups(found: Candidate, survey: Survey) -> bool:
    return found.metric == LEARNED or _likeness(found, survey) > SAME_GROUPS


def _measures(found: Candidate) -> dict[str, object]:
    smallest = int(np.bincount(found.clustering.labels).min())
    values = found.silhouette, found.stability, smallest, found.clustering.total
    columns = found.restated.columns if found.restated and found.only_restates else ()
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
