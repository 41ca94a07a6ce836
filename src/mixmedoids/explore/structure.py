"""Judge whether a table has separate groups, by comparing it with tables that have none."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mixmedoids.distances.learned.sample import Sample
from mixmedoids.explore.evidence import Survey, gain
from mixmedoids.explore.gaps import clearest_valley
from mixmedoids.explore.lookalikes import Lookalikes
from mixmedoids.explore.relatedness import is_related

Verdict = Literal["groups", "continuum", "none"]
LOOKALIKES = 16
LEEWAY = 0.25
CLEAN_GAP = 0.3  # a valley that need not be deeper than the look-alikes'


@dataclass(frozen=True)
class Bar:
    """What the table must show to be said to have groups."""

    deviations: float  # its evidence lies so many of the look-alikes' sds above their mean
    excess: float  # and by this much
    valley: float  # the density between two sides is at most this share of that beside it


# Where no two columns are related, groups are unlikely from the start.
IF_RELATED, IF_UNRELATED = Bar(1.0, 0.02, 0.75), Bar(3.5, 0.05, 0.6)


@dataclass(frozen=True)
class Structure:
    k: int  # the number of groups with the best evidence
    evidence: float
    lookalike_evidence: np.ndarray
    valley: float
    lookalike_valleys: np.ndarray
    is_related: bool  # some columns go together beyond chance
    lookalike: Sample  # one of them, to show

    @property
    def verdict(self) -> Verdict:
        if self._clears(1.0):
            return "groups"
        return "continuum" if self.is_related else "none"

    @property
    def beats_lookalikes(self) -> bool:
        return self._lead > 1

    @property
    def is_close(self) -> bool:
        """Would a slightly higher or lower bar turn the verdict?"""
        return self._clears(1 + LEEWAY) != self._clears(1 / (1 + LEEWAY))

    def _clears(self, height: float) -> bool:
        return self._lead > height and self._gap_lead > height

    @property
    def _lead(self) -> float:
        """The lead over the look-alikes' evidence, as a multiple of what is needed."""
        needed = max(self._bar.excess, self._bar.deviations * self.lookalike_evidence.std())
        return float((self.evidence - self.lookalike_evidence.mean()) / needed)

    @property
    def _gap_lead(self) -> float:
        """Likewise for the gap. Label columns make gaps by themselves, in look-alikes as well."""
        usual = max(CLEAN_GAP, float(np.quantile(self.lookalike_valleys, 0.25)))
        return min(self._bar.valley, usual) / max(self.valley, 1e-9)

    @property
    def _bar(self) -> Bar:
        return IF_RELATED if self.is_related else IF_UNRELATED


def judge_structure(survey: Survey, columns: int) -> Structure:
    """`columns` is the number that the survey's were chosen from."""
    learner, sample, k = survey.learner, survey.sample, survey.best_k(survey.usual_range)
    if k == 1 or not learner.names:
        return Structure(k, 0.0, np.zeros(1), 1.0, np.ones(1), False, sample)
    rng, rows = np.random.default_rng([learner.seed, 0]), slice(len(sample))
    lookalikes = Lookalikes(learner.numeric[:, rows], learner.codes[:, rows], rng)
    others = [
        replace(sample, features=learner.features_of(*lookalikes.draw())) for _ in range(LOOKALIKES)
    ]
    fits = [(other, learner.fit(k, other)) for other in others]
    return Structure(
        k=k,
        evidence=survey.evidence(k),
        lookalike_evidence=np.array([gain(fit, learner.fit(1, other)) for other, fit in fits]),
        valley=clearest_valley(survey.fit(k), sample),
        lookalike_valleys=np.array([clearest_valley(fit, other) for other, fit in fits]),
        is_related=is_related(sample, lookalikes.is_filled, columns, rng),
        lookalike=others[0],
    )
