"""Our statistics equal those of SciPy and statsmodels, and keep their error rates."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM, anova_lm
from statsmodels.stats.multitest import multipletests

from mixmedoids.study.statistics.effects import effect_sizes
from mixmedoids.study.statistics.estimates import estimate, holm, pooled_estimates
from mixmedoids.study.statistics.ranks import friedman


def by_data(values):
    """`values` has the axes data, replication and column."""
    index = pd.MultiIndex.from_product(map(range, values.shape[:2]), names=["data", "replication"])
    return pd.DataFrame(values.reshape(len(index), -1), index)


def test_intervals_equal_scipy():
    values = np.random.default_rng(0).normal(0.3, 1, 12)
    expected = stats.ttest_1samp(values, 0)
    one_setting, tables = values.reshape(1, 12, 1), values.reshape(12, 1, 1).repeat(50, axis=1)
    for ours in (
        estimate([*values, np.nan]),
        *pooled_estimates(by_data(one_setting), [0]),
        *pooled_estimates(by_data(tables), []),
    ):
        assert ours[1:] == pytest.approx((*expected.confidence_interval(), expected.pvalue, 12, 0))


def test_two_settings_give_welchs_test():
    values = np.random.default_rng(0).normal(0.3, [[[1]], [[5]]], (2, 8, 1))
    expected = stats.ttest_ind(values[0], -values[1], equal_var=False)
    assert pooled_estimates(by_data(values), [0, 1])[0].p == pytest.approx(expected.pvalue[0])


@pytest.mark.parametrize("settings", [0, 2, 6])
def test_an_interval_covers_the_truth_19_times_in_20(settings):
    rng = np.random.default_rng(settings)
    means = rng.normal(0, 0.5, (6, 1, 4000))  # real sets are drawn anew, and settings stay
    means[:settings] = np.linspace(-9, 9, settings)[:, None, None]
    values = means + rng.normal(size=(6, 5, 4000)) * np.arange(1, 7)[:, None, None] ** 0.5
    estimates = pooled_estimates(by_data(values), range(settings))
    assert np.mean([item.low < 0 < item.high for item in estimates]) == pytest.approx(
        0.95, abs=0.015
    )


def test_holm_equals_statsmodels():
    p = np.random.default_rng(0).random(9) ** 3
    expected = [*multipletests(p, method="holm")[1], np.nan]
    assert holm(np.append(p, np.nan)) == pytest.approx(expected, nan_ok=True)


def long(values, names):
    rows = [(*place, values[place]) for place in product(*map(range, values.shape))]
    return pd.DataFrame(rows, columns=[*names, "y"])


@pytest.mark.parametrize("seed", range(3))
def test_effect_sizes_equal_statsmodels(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(2, 3, 4, 3)) + rng.normal(size=(2, 3, 1, 3))
    frame = long(values, "abrm")
    ours = {item.term: item for item in effect_sizes(values, "ab", "m")}
    table = anova_lm(ols("y ~ C(a) * C(b) * C(m)", frame).fit())
    names = ["a", "b", "m", "a × b", "a × m", "b × m", "higher interactions", "replications"]
    assert [ours[name].eta_squared for name in names] == pytest.approx(
        (table["sum_sq"] / table["sum_sq"].sum()).tolist()
    )
    assert [ours[name].freedom for name in names] == table["df"].tolist()
    # Factors of the data are tested against the tables, and the others within each table.
    tables = anova_lm(ols("y ~ C(a) * C(b)", frame.groupby([*"abr"], as_index=False).mean()).fit())
    frame["table"] = frame.groupby([*"abr"]).ngroup()
    frame["y"] -= frame.groupby("table")["y"].transform("mean")
    within = anova_lm(ols("y ~ C(a) * C(b) * C(m)", frame).fit())
    for name, row, anova in (("b", "C(b)", tables), ("a × m", "C(a):C(m)", within)):
        own, error = anova.loc[[row, "Residual"], "sum_sq"]
        assert ours[name].partial_eta_squared == pytest.approx(own / (own + error))


def test_partial_effect_sizes_equal_a_repeated_measures_anova():
    values = np.random.default_rng(0).normal(size=(7, 3, 2))
    table = AnovaRM(long(values, "rdm"), "y", "r", ["d", "m"]).fit().anova_table
    explained = table["F Value"] * table["Num DF"]
    ours = {item.term: item.partial_eta_squared for item in effect_sizes(values, [], "dm")}
    expected = explained / (explained + table["Den DF"])
    assert [ours[name] for name in ("d", "m", "d × m")] == pytest.approx(expected.tolist())


def test_the_critical_difference_is_that_of_demsars_example():
    losses = np.random.default_rng(0).normal([0, 0.2, 3, 6], size=(14, 4))
    test = friedman(losses)
    assert test.critical_difference == pytest.approx(1.25, abs=0.005)  # 4 rivals, 14 data sets
    assert test.p == pytest.approx(stats.friedmanchisquare(*losses.T).pvalue)
    for first, second in product(test.mean_ranks, repeat=2):
        is_joined = any(
            low <= min(first, second) <= max(first, second) <= high for low, high in test.groups()
        )
        assert is_joined == (abs(first - second) < test.critical_difference)


def test_ranks_of_two_rivals_and_of_equal_ones():
    assert friedman(np.tile([0.0, 1.0], (6, 1))).p == pytest.approx(2 / 2**6)
    tied = friedman(np.ones((5, 3)))
    assert np.isnan(tied.p)
    assert tied.groups() == [(2, 2)]
