"""The tables that any study gets."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from mixmedoids.report.factors import UNIT, Factor, Results
from mixmedoids.report.sheets import Sheet
from mixmedoids.report.statistics import Estimate, estimate, holm
from mixmedoids.study.grid import factor_text

INTERVALS = (
    "± is half of a 95% t interval over replications, each first averaged over its subsets and "
    "distances. Failed fits are left out."
)
SMALLER_IS_BETTER = ("split",)


def comparison_sheets(results: Results) -> Iterator[Sheet]:
    yield _methods(results)
    for kind in ("method", "distance"):
        if len(results.outline[f"{kind}s"]) > 1:
            yield _paired(results, kind)
    yield from (_by_factor(results, factor) for factor in results.factors)
    if len(results.outline["distances"]) > 1:
        ranks = _ranks(results, "distance").reset_index()
        yield _sheet(
            results, "distance_ranks", "Average ranks of the distances", ranks, "1 is best."
        )
    yield _cells(results)
    yield _times(results)


def _sheet(results: Results, stem: str, title: str, frame: pd.DataFrame, note: str) -> Sheet:
    return Sheet(results.file_name(stem), results.section, title, frame, note)


def _with_reach(found: Estimate) -> str:
    if not found.units:
        return "no result"
    reach = f" ± {found.high - found.mean:.3f}" if found.units > 1 else ""
    return f"{found.mean:.3f}{reach}".replace("-", "−")


def _methods(results: Results) -> Sheet:
    fits, scores = results.fits, results.outline["scores"]
    columns: dict[str, Any] = {
        score: [_with_reach(found) for found in results.by_method(fits, score)] for score in scores
    }
    table = pd.DataFrame(columns, pd.Index(results.outline["methods"], name="method"))
    table = table.join(_ranks(results, "method"))
    table["fits"] = fits["method"].value_counts()
    table["failed"] = (fits["outcome"] == "fail").groupby(fits["method"]).sum()
    note = f"{INTERVALS} Ranks are averaged over all data; 1 is best, and a failed fit is last."
    return _sheet(results, "methods", "Mean scores and average ranks", table.reset_index(), note)


def _wide(fits: pd.DataFrame, kind: str, score: str) -> pd.DataFrame:
    """Return a column for each method or distance, and a row for each matched set of fits."""
    other = "distance" if kind == "method" else "method"
    return fits.pivot(index=[*UNIT, "subset", other], columns=kind, values=score)


def _ranks(results: Results, kind: str) -> pd.DataFrame:
    table = pd.DataFrame(index=pd.Index(results.outline[f"{kind}s"], name=kind))
    for score in results.outline["scores"]:
        sign = 1 if score in SMALLER_IS_BETTER else -1
        losses = (sign * results.fits[score]).round(10).fillna(np.inf)
        ranks = _wide(results.fits.assign(loss=losses), kind, "loss").rank(axis=1)
        table[f"rank by {score}"] = ranks.groupby("data").mean().mean()
    return table


def _scopes(results: Results) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yield a name, the data that it covers, and what one independent unit of it is."""
    if results.settings:
        yield "simulated", list(results.settings), UNIT
    if len(results.datasets) > 1:
        yield "across data sets", results.datasets, ["data"]
    yield from ((name, [name], UNIT) for name in results.datasets)


def _paired(results: Results, kind: str) -> Sheet:
    rows = []
    for scope, names, unit in _scopes(results):
        for score in results.outline["scores"]:
            wide = _wide(results.of_data(names), kind, score)
            present = [name for name in results.outline[f"{kind}s"] if name in wide]
            for first, second in combinations(present, 2):
                found = estimate((wide[first] - wide[second]).groupby(unit).mean())
                rows.append([scope, score, first, second, *found])
    columns = ["data", "score", "first", "second", "difference", "low", "high", "p", "pairs"]
    table = pd.DataFrame(rows, columns=columns).astype({"p": float})
    table.insert(8, "Holm p", holm(table["p"].to_numpy()))
    note = (
        "First minus second, on the same data and subsets, with a 95% t interval. Holm's p is "
        "corrected for all tests of this table. Rows of a single data set speak of that set alone. "
        "There is no p where the difference never varies."
    )
    return _sheet(results, f"paired_{kind}s", f"Paired comparisons of the {kind}s", table, note)


def _by_factor(results: Results, factor: Factor) -> Sheet:
    rows = [
        [score, factor_text(level), *map(_with_reach, results.by_method(fits, score))]
        for score in results.outline["scores"]
        for level, fits in factor.levels.items()
    ]
    table = pd.DataFrame(rows, columns=["score", factor.key, *results.outline["methods"]])
    return _sheet(results, f"by_{factor.key}", f"Scores by {factor.words}", table, INTERVALS)


def _cells(results: Results) -> Sheet:
    fits = results.fits.assign(failed=results.fits["outcome"] == "fail")
    groups = fits.groupby(["data", "distance", "method"], sort=False)
    table = groups[[*results.outline["scores"], "total_distance"]].mean()
    table = table.assign(fits=groups.size(), failed=groups["failed"].sum()).reset_index()
    return _sheet(results, "means", "Means of every combination", table, "")


def _times(results: Results) -> Sheet:
    seconds = results.fits.groupby(["data", "method"], sort=False)["seconds"].median()
    table = (1000 * seconds).unstack("method", sort=False).reset_index(allow_duplicates=True)
    note = "Median milliseconds of one fit on one thread, without the distance matrix."
    if not results.outline["timed"]:
        note += " Other jobs ran beside these; set `timed: true` for times to publish."
    return _sheet(results, "run_times", "Run times", table, note)
