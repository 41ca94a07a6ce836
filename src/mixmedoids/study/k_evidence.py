"""The rule for k that `explore` uses. It stands apart, so no other fit depends on its code."""

from dataclasses import dataclass
from functools import lru_cache

from mixmedoids.distances.learned.exact import one_blas_thread
from mixmedoids.distances.learned.learner import Learner
from mixmedoids.explore.sampling import survey_of
from mixmedoids.study.k_rules import FitWith, RangeRule
from mixmedoids.study.tasks import Fit, Rows


@dataclass(frozen=True)
class ByEvidence(RangeRule):
    def choose(self, fit_with: FitWith, rows: Rows) -> Fit | None:
        return fit_with(_best_k(rows, self.ks))

    @property
    def tries(self) -> int:
        return 1

    @property
    def statement(self) -> str:
        return (
            f"k is that from {self.least} to {self.most} for which a mixture of the table's "
            "columns has the best evidence"
        )


@lru_cache(maxsize=64)  # every pipeline asks the same of the same rows
def _best_k(rows: Rows, ks: range) -> int:
    with one_blas_thread():
        return survey_of(rows.table, Learner(rows.table, {}, rows.seed)).best_k(ks)
