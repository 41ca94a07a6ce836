"""Friedman's test, and Nemenyi's critical difference (Demšar 2006)."""

from typing import NamedTuple

import numpy as np
from scipy import stats

ALPHA = 0.05


class RankTest(NamedTuple):
    mean_ranks: np.ndarray  # 1 is best
    blocks: int
    statistic: float
    p: float
    critical_difference: float

    def groups(self) -> list[tuple[float, float]]:
        """Return the largest spans of mean ranks within which none differs from another."""
        ranks = np.sort(self.mean_ranks)
        if not self.p < ALPHA:
            return [(ranks[0], ranks[-1])]
        ends = np.searchsorted(ranks, ranks + self.critical_difference) - 1
        return [
            (ranks[first], ranks[last])
            for first, last in enumerate(ends)
            if last > first and (first == 0 or last > ends[first - 1])
        ]


def friedman(losses: np.ndarray) -> RankTest:
    """Each row is a data set, and each column a rival. Lower values are better."""
    ranks = stats.rankdata(losses.round(10), axis=1)
    blocks, rivals = ranks.shape
    statistic = p = np.nan
    if (ranks != ranks[:, :1]).any():
        statistic, p = stats.friedmanchisquare(*ranks.T) if rivals > 2 else _sign_test(ranks)
    reach = stats.studentized_range.ppf(1 - ALPHA, rivals, np.inf)
    difference = reach * np.sqrt(rivals * (rivals + 1) / (12 * blocks))
    return RankTest(ranks.mean(axis=0), blocks, float(statistic), float(p), float(difference))


def _sign_test(ranks: np.ndarray) -> tuple[float, float]:
    """For two rivals Friedman's test is the sign test, whose p is exact."""
    wins, losses = (int((column == 1).sum()) for column in ranks.T)
    return (wins - losses) ** 2 / (wins + losses), stats.binomtest(wins, wins + losses).pvalue
