"""The tables that any study gets."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

import numpy as np
import pandas as pd

from mixmedoids.datasets.catalogue import snapshot
from mixmedoids.datasets.preparation import prepare
from mixmedoids.report.factors import UNIT, Factor, Results
from mixmedoids.report.sheets import Sheet
from mixmedoids.report.statistics import estimate, holm
from mixmedoids.study.grid import factor_text

INTERVALS = (
    "± is half of a 95% t interval over replications, each first averaged over its subsets and "
    "distances; where a fixed data set is pooled with others, over the data sets."
)
FAILURES = (
    " A fit fails if its rows have fewer than k distinct ones, or by `identical_start: fail`. A "
    "mean without the failed fits does not compare with the others; the paired table does."
)
SMALLER_IS_BETTER = ("split", "mean_distance")


def comparison_sheets(results: Results) -> Iterator[Sheet]:
    yield _methods(results)
    if len(results.outline["methods"]) > 1:
        yield _paired(results, "method")
    if results.distance_groups and _scores(results, "distance"):
        yield _paired(results, "distance")
        yield _distance_ranks(results)
    yield from (_by_factor(results, factor) for factor in results.factors)
    yield _cells(results)
    yield _times(results)
    if any("path" in entry or "base" in entry for entry in results.outline["data"]):
        yield _data(results)


def _sheet(
    results: Results,
    stem: str,
    title: str,
    frame: pd.DataFrame,
    note: str,
    numbers: pd.DataFrame | None = None,
) -> Sheet:
    return Sheet(results.file_name(stem), results.section, title, frame, note, numbers)


def _scores(results: Results, kind: str) -> list[str]:
    """Distances have their own units, so their means do not compare."""
    return [
        name for name in results.outline["scores"] if (name, kind) != ("mean_distance", "distance")
    ]


def _means(results: Results, fits: pd.DataFrame, score: str) -> Iterator[tuple[str, list[float]]]:
    """Yield each method's mean as a cell to read, and as mean, low and high."""
    failed = (fits["outcome"] == "fail").groupby(fits["method"]).mean()
    for method, found in zip(
        results.outline["methods"], results.by_method(fits, score), strict=True
    ):
        text = f"{found.mean:.3f}".replace("-", "−") if found.units else "no result"
        text += f" ± {found.high - found.mean:.3f}" if found.high > found.mean else ""
        text += f" ({100 * failed[method]:.3g}% failed)" if failed[method] else ""
        yield text, list(found[:3])


def _note(results: Results) -> str:
    return INTERVALS + FAILURES * bool((results.fits["outcome"] == "fail").any())


def _methods(results: Results) -> Sheet:
    fits, index = results.fits, pd.Index(results.outline["methods"], name="method")
    table, numbers = pd.DataFrame(index=index), pd.DataFrame(index=index)
    for score in results.outline["scores"]:
        texts, values = zip(*_means(results, fits, score), strict=True)
        table[score], numbers[[score, f"{score} low", f"{score} high"]] = texts, values
    counts = _ranks(results, fits, "method").assign(
        fits=fits["method"].value_counts(),
        failed=(fits["outcome"] == "fail").groupby(fits["method"]).sum(),
    )
    table, numbers = (frame.join(counts).reset_index() for frame in (table, numbers))
    note = (
        f"{_note(results)} Ranks are averaged over all data; 1 is best, and a failed fit is last."
    )
    return _sheet(results, "methods", "Mean scores and average ranks", table, note, numbers)


def _wide(fits: pd.DataFrame, kind: str, score: str) -> pd.DataFrame:
    """Return a column for each method or distance, and a row for each matched set of fits."""
    other = "distance" if kind == "method" else "method"
    return fits.pivot(index=[*UNIT, "subset", other], columns=kind, values=score)


def _ranks(results: Results, fits: pd.DataFrame, kind: str) -> pd.DataFrame:
    table = pd.DataFrame(index=pd.Index(fits[kind].unique(), name=kind))
    for score in _scores(results, kind):
        sign = 1 if score in SMALLER_IS_BETTER else -1
        losses = (sign * fits[score]).round(10).fillna(np.inf)
        ranks = _wide(fits.assign(loss=losses), kind, "loss").rank(axis=1)
        table[f"rank by {score}"] = ranks.groupby(level="data").mean().mean()
    return table


def _distance_ranks(results: Results) -> Sheet:
    groups = results.distance_groups
    tables = [_ranks(results, fits, "distance").reset_index() for fits in groups]
    for table, fits in zip(tables, groups, strict=True):
        if len(fits) < len(results.fits):
            table.insert(0, "data", ", ".join(fits["data"].unique()))
    title = "Average ranks of the distances"
    return _sheet(results, "distance_ranks", title, pd.concat(tables), "1 is best.")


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
        for score in _scores(results, kind):
            wide = _wide(results.of_data(names), kind, score)
            present = [name for name in results.outline[f"{kind}s"] if name in wide]
            for first, second in combinations(present, 2):
                found = estimate((wide[first] - wide[second]).groupby(level=unit).mean())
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
    methods, rows, long = results.outline["methods"], [], []
    for score, (level, fits) in product(results.outline["scores"], factor.levels.items()):
        texts, values = zip(*_means(results, fits, score), strict=True)
        rows.append([score, factor_text(level), *texts])
        long += [
            [score, level, method, *found] for method, found in zip(methods, values, strict=True)
        ]
    table = pd.DataFrame(rows, columns=["score", factor.key, *methods])
    numbers = pd.DataFrame(long, columns=["score", factor.key, "method", "mean", "low", "high"])
    return _sheet(results, factor.stem, factor.title, table, _note(results), numbers)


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


def _data(results: Results) -> Sheet:
    rows = []
    for entry in results.outline["data"]:
        if "path" in entry or "base" in entry:
            table, _, k = prepare(entry.get("path") or snapshot(entry["base"]), entry)
            kinds = defaultdict(list)
            for column in table.columns:
                kinds[column.kind].append(column.name)
            for name, reason in table.left_out.items():
                kinds[f"left out ({reason})"].append(name)
            for skipped in table.skipped:
                kinds["skipped"].append(skipped)
            rows += [
                [entry["name"], len(table), k, kind, ", ".join(names)]
                for kind, names in kinds.items()
            ]
    table = pd.DataFrame(rows, columns=["data", "rows", "k", "used as", "columns"])
    return _sheet(results, "data", "How the data sets were read", table, "")
