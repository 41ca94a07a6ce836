"""Judge whether a table has separate groups, by comparing it with tables that have none."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mixmedoids.analysis.evidence import Survey, gain
from mixmedoids.analysis.lookalikes import Lookalikes, normal_scores
from mixmedoids.distances.learned.distance import Learner, explained
from mixmedoids.distances.learned.em import Fit
from mixmedoids.distances.learned.sample import Sample
from mixmedoids.table.columns import Table

Verdict = Literal["groups", "continuum", "none"]
LOOKALIKES = 16
SHUFFLES = 16
MOST_COLUMNS = 100  # of a wider table, those that part the groups best are judged
MOST_FEATURES = 400
LEAST_SIDE = 0.02  # the share of the rows on either side of a valley
CERTAIN = 40.0  # log odds beyond which a row is simply far from the border
WINDOW = 0.35  # over which a density is taken, as a share of the way from the valley to a peak
CLEAN_GAP = 0.15  # a valley that need not be deeper than the look-alikes'
LEAST_CORRELATION = 0.1


@dataclass(frozen=True)
class Bar:
    """What the table must show to be said to have groups."""

    deviations: float  # its evidence lies so many of the look-alikes' sds above their mean
    excess: float  # and by this much
    valley: float  # the density between two sides is at most this share of that beside it


# Where no two columns are related, groups are unlikely from the start.
IF_RELATED, IF_UNRELATED = Bar(1.0, 0.02, 0.7), Bar(3.5, 0.05, 0.6)


@dataclass(frozen=True)
class Structure:
    k: int  # the number of groups with the best evidence
    evidence: float
    lookalike_evidence: np.ndarray
    valley: float
    lookalike_valleys: np.ndarray
    is_related: bool  # some columns go together beyond chance
    sample: Sample  # the rows that were judged: the first of the survey
    lookalike: Sample

    @property
    def beats_lookalikes(self) -> bool:
        excess = self.evidence - self.lookalike_evidence.mean()
        return excess > max(self._bar.excess, self._bar.deviations * self.lookalike_evidence.std())

    @property
    def has_gap(self) -> bool:
        """Label columns make gaps by themselves, in the look-alikes as well."""
        usual = max(CLEAN_GAP, float(np.median(self.lookalike_valleys)))
        return self.valley < min(self._bar.valley, usual)

    @property
    def verdict(self) -> Verdict:
        if self.beats_lookalikes and self.has_gap:
            return "groups"
        return "continuum" if self.is_related else "none"

    @property
    def _bar(self) -> Bar:
        return IF_RELATED if self.is_related else IF_UNRELATED


def narrowed(table: Table, survey: Survey) -> Survey:
    """Return the survey, or one of the columns that matter most if there are too many."""
    learner = survey.learner
    if len(learner.names) <= MOST_COLUMNS:
        return survey
    fit = survey.fit(survey.best_k(survey.usual_range()))
    relevance = learner.weights * explained(survey.sample.features, fit.memberships)
    weights = dict.fromkeys((column.name for column in table.columns), 0.0)
    for index in (-relevance).argsort(kind="stable")[:MOST_COLUMNS]:
        weights[learner.names[index]] = float(learner.weights[index])
    return Survey(Learner(table, weights, learner.seed))


def judge_structure(survey: Survey, k: int, columns: int) -> Structure:
    """`columns` is the number that the survey's were chosen from."""
    learner, sample = survey.learner, survey.sample
    if k == 1 or not learner.names:
        return Structure(k, 0.0, np.zeros(1), 1.0, np.ones(1), False, sample, sample)
    rng, rows = np.random.default_rng([learner.seed, 0]), slice(len(sample))
    lookalikes = Lookalikes(learner.numeric[:, rows], learner.codes[:, rows], rng)
    evidence, valleys = np.empty(LOOKALIKES), np.empty(LOOKALIKES)
    for turn in range(LOOKALIKES):
        other = replace(sample, features=learner.features_of(*lookalikes.draw()))
        fit = learner.fit(k, other)
        evidence[turn], valleys[turn] = gain(fit, learner.fit(1, other)), _valley(fit, other)
    valley, is_related = _valley(survey.fit(k), sample), _is_related(sample, columns, rng)
    return Structure(k, survey.evidence(k), evidence, valley, valleys, is_related, sample, other)


def _valley(fit: Fit, sample: Sample) -> float:
    """Return the density of rows between the two sides that part best, over that beside it.

    Rows are placed by their log odds for one side. Slices of one cloud give about 1.
    """
    side = _best_side(fit.memberships)
    if side is None:
        return 1.0
    evidence = fit.mixture.evidence(sample.features)
    odds = evidence[side].max(axis=0) - evidence[~side].max(axis=0)
    return max(_depth(odds[odds > 0]), _depth(-odds[odds <= 0]))


def _depth(odds: np.ndarray) -> float:
    """Compare one side's rows at the border with those at its heart."""
    if len(odds) < 2:
        return 1.0
    odds = np.minimum(odds, CERTAIN)
    places = odds / (np.median(odds) + 1e-9)
    on_the_way = ((places >= WINDOW) & (places <= 1)).sum() * WINDOW / (1 - WINDOW)
    at_heart = (abs(places - 1) < WINDOW).sum() / 2
    # Half an imagined row in each window keeps a handful of rows from proving a valley.
    return float(((places < WINDOW).sum() + 0.5) / (max(on_the_way, at_heart) + 0.5))


def _best_side(memberships: np.ndarray) -> np.ndarray | None:
    """Split the components into the two sides that the fewest rows are in doubt between."""
    k, rows = memberships.shape
    sides = (np.arange(1, 2 ** (k - 1))[:, None] >> np.arange(k)) % 2
    sizes = sides @ memberships.sum(axis=1)
    doubt = (sides @ (memberships @ memberships.T) * (1 - sides)).sum(axis=1)
    is_allowed = np.minimum(sizes, rows - sizes) >= max(2.5, LEAST_SIDE * rows)
    if not is_allowed.any():
        return None
    relative = (doubt[is_allowed] + 0.1) / (sizes * (rows - sizes))[is_allowed]
    return sides[is_allowed][relative.argmin()] == 1


def _is_related(sample: Sample, columns: int, rng: np.random.Generator) -> bool:
    """Are the columns more correlated than the same columns, each shuffled by itself?"""
    features, rows = sample.features, len(sample)
    scores = normal_scores(np.where(features.is_filled, features.numbers, np.nan))
    bends = np.where(features.is_filled, scores * scores - 1, 0)  # for relations like a U
    cells = np.vstack([scores, bends, features.indicators])
    owners = np.concatenate([np.arange(features.numeric), features.owners])
    rarity = np.concatenate([np.zeros(2 * features.numeric), 1 - features.indicators.mean(axis=1)])
    kept = rarity.argsort(kind="stable")[:MOST_FEATURES]
    cells, owners = cells[kept] - cells[kept].mean(axis=1, keepdims=True), owners[kept]
    cells /= np.linalg.norm(cells, axis=1, keepdims=True) + 1e-9
    # Columns that were chosen from many are correlated by that choice.
    errors = 2.0 if columns <= MOST_COLUMNS else np.sqrt(4 * np.log(columns) + 4)
    least = min(0.6, max(LEAST_CORRELATION, errors / np.sqrt(rows)))

    def excess(values: np.ndarray) -> float:
        squares = (values @ values.T)[owners[:, None] < owners] ** 2
        return float((squares - least**2).clip(min=0).sum())

    shuffled = np.empty(SHUFFLES)
    for turn in range(SHUFFLES):
        orders = rng.permuted(np.tile(np.arange(rows), (len(sample.weights), 1)), axis=1)
        shuffled[turn] = excess(np.take_along_axis(cells, orders[owners], axis=1))
    return bool(excess(cells) > shuffled.mean() + 4 * shuffled.std() + min(0.1, 5 / rows))
