"""The paper's significance marks: SFKM differs from PAM and SKM (a), PAM (b) or SKM (c)."""

from collections.abc import Callable

import pandas as pd

from mixmedoids.study.reporting.results import UNIT
from mixmedoids.study.statistics.estimates import estimate

ALPHA = 0.05
MARKS = {(True, True): "a", (True, False): "b", (False, True): "c", (False, False): ""}
Test = Callable[[pd.Series, pd.Series], float]


def paired_p(first: pd.Series, second: pd.Series) -> float:
    return estimate(first - second).p


def welch_p(first: pd.Series, second: pd.Series) -> float:
    from scipy.stats import ttest_ind

    return float(ttest_ind(first, second, equal_var=False).pvalue)


def marks_of(fits: pd.DataFrame, test: Test) -> pd.Series:
    """Test on the first subset of each data set. The index is (data, method, distance)."""
    first = fits[fits["subset"] == 0]
    wide = first.pivot(index=[*UNIT, "distance"], columns="method", values="rand")
    wide = wide.reindex(columns=["pam", "sfkm", "skm"]).dropna()
    marks = {}
    for (data, gdf), rand in wide.groupby(["data", "distance"]):
        pam, skm = (test(rand[rival], rand["sfkm"]) < ALPHA for rival in ("pam", "skm"))
        marks[data, "sfkm", gdf] = MARKS[pam, skm]
    index = pd.MultiIndex.from_tuples(marks, names=["data", "method", "distance"])
    return pd.Series(list(marks.values()), index, str)
