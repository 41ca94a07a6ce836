"""Cluster a table, and show the result as tables, plots and a page."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mixmedoids.analysis.choice import SUBSAMPLE_SHARE, SUBSAMPLES, Candidate, choose
from mixmedoids.analysis.profiles import describe_columns, profile_clusters
from mixmedoids.clustering.methods import Method, resolve_method
from mixmedoids.distances.gdf import Gdf, resolve_gdf
from mixmedoids.errors import InputError, check_count
from mixmedoids.model.fitting import MAX_EXACT_ROWS, Progress, silent
from mixmedoids.model.storage import Saved, save_model
from mixmedoids.report.sheets import Sheet
from mixmedoids.table.cells import as_text
from mixmedoids.table.columns import Table
from mixmedoids.table.encoding import as_frame
from mixmedoids.table.inference import infer_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_CANDIDATES = 200
PAGE_COLUMNS = 200


def explore(
    X: Any,
    k: int | Iterable[int],
    metric: str | Gdf | Iterable[str | Gdf] = "gower",
    method: str | Method = "pam",
    *,
    random_state: int = 0,
    weights: Mapping[Any, float] | None = None,
    column_types: Mapping[Any, Any] | None = None,
    max_exact_rows: int | None = MAX_EXACT_ROWS,
    progress: Progress = silent,
) -> "Exploration":
    """Cluster X with each k and each metric, and describe the best.

    A metric's k is the one with the highest silhouette; of the metrics, the most stable wins.
    """
    frame = as_frame(X)
    ks = (
        list(k[: MOST_CANDIDATES + 1] if isinstance(k, range) else k)
        if isinstance(k, Iterable)
        else [k]
    )
    metrics = [metric] if isinstance(metric, str | Gdf) else list(metric)
    if not 0 < len(ks) * len(metrics) <= MOST_CANDIDATES:
        raise InputError(f"Give from 1 to {MOST_CANDIDATES} combinations of k and metric.")
    for count in ks:
        check_count("k", count)
    check_count("random_state", random_state, 0)
    named = {
        item if isinstance(item, str) else f"own GDF {i + 1}": item
        for i, item in enumerate(metrics)
    }
    gdfs = {name: resolve_gdf(item, weights) for name, item in named.items()}
    steps = resolve_method(method)
    table = infer_table(frame, column_types)
    ks = sorted(set(map(int, ks)))
    chosen, comparison = choose(table, ks, gdfs, steps, random_state, max_exact_rows, progress)
    parameters = {
        "n_clusters": chosen.k, "metric": named[chosen.metric], "method": method,
        "random_state": random_state, "weights": weights, "column_types": column_types,
        "max_exact_rows": max_exact_rows,
    }  # fmt: skip
    return Exploration(frame, table, chosen, comparison, parameters)


@dataclass(frozen=True, repr=False)
class Exploration:
    _frame: pd.DataFrame
    _table: Table
    _chosen: Candidate
    comparison: pd.DataFrame
    parameters: dict[str, Any]  # KMedoids(**parameters) gives the same fit

    def __repr__(self) -> str:
        found = self._chosen
        return (
            f"{len(self._frame):,} rows in {found.k} cluster{'s' * (found.k > 1)} "
            f"under {found.metric}: silhouette {found.silhouette:.2f}, "
            f"stability {found.stability:.2f}"
        )

    @property
    def notice(self) -> str:
        """Says so if the large-table method ran."""
        return self._chosen.notice

    @property
    def labels(self) -> pd.Series:
        return pd.Series(self._chosen.clustering.labels, self._frame.index, name="cluster")

    @property
    def medoids(self) -> pd.DataFrame:
        """The medoid rows, in the order of their clusters."""
        return self._frame.iloc[self._chosen.clustering.medoids]

    @cached_property
    def columns(self) -> pd.DataFrame:
        return describe_columns(self._frame, self._table)

    @cached_property
    def profiles(self) -> pd.DataFrame:
        return profile_clusters(self._frame, self._table, self._chosen.clustering.labels)

    @cached_property
    def clusters(self) -> pd.DataFrame:
        found = self._chosen
        sizes = np.bincount(found.clustering.labels)
        widths = pd.Series(found.silhouettes).groupby(
            found.clustering.labels[found.silhouette_rows]
        )
        table = pd.DataFrame({"rows": sizes, "share": sizes / sizes.sum()})
        return table.assign(silhouette=widths.mean()).reset_index(names="cluster")

    def plot_comparison(self) -> "Figure":
        return self._plot("comparison")

    def plot_silhouettes(self) -> "Figure":
        return self._plot("silhouettes")

    def plot_map(self) -> "Figure":
        return self._plot("map")

    def plot_consensus(self) -> "Figure":
        return self._plot("consensus")

    def _pictures(self) -> dict[str, Any]:
        from mixmedoids.report.exploration_figures import exploration_pictures

        return {item.name: item for item in exploration_pictures(self._chosen, self.comparison)}

    def _plot(self, name: str) -> "Figure":
        return self._pictures()[name].figure()

    def save_model(self, path: str | PathLike[str]) -> None:
        """Write the chosen fit, for `KMedoids.load` and `mixmedoids predict`."""
        model, total = self._chosen.model, self._chosen.clustering.total
        save_model(Saved(model, list(self._frame.columns), self.parameters, total), path)

    def to_html(self, title: str = "Clusters") -> str:
        from mixmedoids.report.page import render

        pictures = {
            name: picture.for_page() | {"png": picture.render("png")[0]}
            for name, picture in self._pictures().items()
            if name != "comparison" or len(self.comparison) > 1
        }
        method = self.parameters["method"]
        return render(
            "exploration.html",
            title=title,
            headline=repr(self),
            found=self._chosen,
            method=method if isinstance(method, str) else "own",
            seed=self.parameters["random_state"],
            source=self._frame.attrs.get("source", ""),
            subsamples=f"{SUBSAMPLES} subsamples of {SUBSAMPLE_SHARE:.0%}",
            sheets={sheet.name: sheet.for_page() for sheet in self._sheets()},
            pictures=pictures,
        )

    def _sheets(self) -> list[Sheet]:
        medoids = self.medoids.iloc[:PAGE_COLUMNS].astype(object).map(as_text, na_action="ignore").T
        medoids.columns = self.profiles.columns[2 : 2 + PAGE_COLUMNS]
        marked = self.comparison.assign(chosen=np.where(self.comparison["chosen"], "yes", ""))
        typical = (
            "Median and quartiles, or the commonest levels, of the filled cells. “Explained” is "
            "the share of a column's spread that lies between the clusters."
        )
        cut = f" The first {PAGE_COLUMNS} clusters are shown." * (self._chosen.k > PAGE_COLUMNS)
        profiles = self.profiles.iloc[:, : 2 + PAGE_COLUMNS]
        medoids = medoids.set_axis(map(str, medoids.index)).reset_index(names="column")
        return [
            Sheet("clusters", "", "Sizes", self.clusters),
            Sheet("profiles", "", "What is typical of each cluster", profiles, typical + cut),
            Sheet(
                "medoids",
                "",
                "The medoid rows",
                medoids,
                "Each is the row that stands for its cluster." + cut,
            ),
            Sheet("comparison", "", "All candidates", marked),
            Sheet("columns", "", "How the columns were read", self.columns),
        ]
