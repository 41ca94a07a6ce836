"""Cluster a table, and show the result as tables, plots and a page."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mixmedoids.clustering.methods import Method, resolve_method
from mixmedoids.distances.gdf import Gdf
from mixmedoids.distances.metrics import LEARNED, resolve_metric
from mixmedoids.errors import InputError, check_count
from mixmedoids.explore.candidates import SUBSAMPLE_SHARE, SUBSAMPLES, Candidate
from mixmedoids.explore.choice import Choice, Request, choose
from mixmedoids.explore.findings import remarks, verdict_sentences
from mixmedoids.explore.profiles import describe_columns, profile_clusters
from mixmedoids.explore.structure import Verdict
from mixmedoids.model.clusterer import MAX_EXACT_ROWS, Progress, silent
from mixmedoids.model.storage import Saved, save_model
from mixmedoids.report.sheets import Sheet
from mixmedoids.table.cells import as_text
from mixmedoids.table.columns import Table
from mixmedoids.table.encoding import as_frame
from mixmedoids.table.inference import infer_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from mixmedoids.report.plots import Picture

MOST_CANDIDATES = 200
PAGE_COLUMNS = 200


def explore(
    X: Any,
    k: int | Iterable[int] | None = None,
    metric: str | Gdf | Iterable[str | Gdf] = LEARNED,
    method: str | Method = "pam",
    *,
    random_state: int = 0,
    weights: Mapping[Any, float] | None = None,
    column_types: Mapping[Any, Any] | None = None,
    max_exact_rows: int | None = MAX_EXACT_ROWS,
    progress: Progress = silent,
) -> "Exploration":
    """Cluster X, judge whether it has groups, and describe the clusters.

    Without k, the evidence chooses it. Of several metrics, the most stable wins, unless its
    clusters only restate a column or two.
    """
    frame = as_frame(X)
    metrics = [metric] if isinstance(metric, str | Gdf) else list(metric)
    if not metrics:
        raise InputError(f'No metric is given. Name one, such as "{LEARNED}".')
    ks = None if k is None else _counts(k, len(metrics))
    check_count("random_state", random_state, 0)
    named = {
        item if isinstance(item, str) else f"own GDF {i + 1}": item
        for i, item in enumerate(metrics)
    }
    settings = {name: resolve_metric(item, weights) for name, item in named.items()}
    request = Request(ks, settings, resolve_method(method), random_state, max_exact_rows)
    table = infer_table(frame, column_types)
    choice = choose(table, request, progress)
    chosen = choice.chosen
    parameters = {
        "n_clusters": chosen.k, "metric": named[chosen.metric], "method": method,
        "random_state": random_state, "weights": weights, "column_types": column_types,
        "max_exact_rows": max_exact_rows,
    }  # fmt: skip
    return Exploration(frame, table, choice, parameters)


def _counts(k: int | Iterable[int], metrics: int) -> list[int]:
    if isinstance(k, range):
        k = k[: MOST_CANDIDATES + 1]
    ks = list(k) if isinstance(k, Iterable) and not isinstance(k, str) else [k]
    if not 0 < len(ks) * metrics <= MOST_CANDIDATES:
        raise InputError(f"Give from 1 to {MOST_CANDIDATES} combinations of k and metric.")
    for count in ks:
        check_count("k", count)
    return sorted(set(map(int, ks)))


@dataclass(frozen=True, repr=False)
class Exploration:
    _frame: pd.DataFrame
    _table: Table
    _choice: Choice
    parameters: dict[str, Any]  # KMedoids(**parameters) gives the same fit

    def __repr__(self) -> str:
        return "\n".join([self._headline, *self.findings])

    @property
    def _chosen(self) -> Candidate:
        return self._choice.chosen

    @property
    def _headline(self) -> str:
        rows, k, metric = len(self._frame), self._chosen.k, self._chosen.metric
        distance = "the learned distance" if self._chosen.is_learned else metric
        row_count = "1 row" if rows == 1 else f"{rows:,} rows"
        cluster_count = "1 cluster" if k == 1 else f"{k} clusters"
        return f"{row_count} in {cluster_count} under {distance}."

    @property
    def structure(self) -> Verdict:
        """Separate "groups", a "continuum" that the clusters merely slice, or "none"."""
        return self._choice.structure.verdict

    @property
    def findings(self) -> list[str]:
        """The verdict in words, then any remarks on the columns, the distance and k."""
        return [" ".join(verdict_sentences(self._choice)), *remarks(self._choice)]

    @property
    def comparison(self) -> pd.DataFrame:
        """A row for each metric and k. Where the evidence chooses k, only that k is clustered."""
        return self._choice.comparison

    @property
    def notice(self) -> str:
        """Says so if the large-table method ran."""
        return self._chosen.fit.notice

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
        chosen = self._chosen
        sizes = np.bincount(chosen.clustering.labels)
        widths = pd.Series(chosen.silhouettes).groupby(
            chosen.clustering.labels[chosen.silhouette_rows]
        )
        table = pd.DataFrame({"rows": sizes, "share": sizes / sizes.sum()})
        return table.assign(silhouette=widths.mean()).reset_index(names="cluster")

    def plot_evidence(self) -> "Figure":
        return self._plot("evidence")

    def plot_comparison(self) -> "Figure":
        """Compare the clusterings that were made or, if there is only one, each k's evidence."""
        return self._plot("comparison" if self._has_rivals else "evidence")

    def plot_silhouettes(self) -> "Figure":
        return self._plot("silhouettes")

    def plot_map(self) -> "Figure":
        return self._plot("map")

    def plot_consensus(self) -> "Figure":
        return self._plot("consensus")

    @property
    def _has_rivals(self) -> bool:
        return self.comparison["stability"].count() > 1

    def _pictures(self) -> dict[str, "Picture"]:
        from mixmedoids.explore.figures import exploration_pictures

        return exploration_pictures(self._table, self._choice)

    def _plot(self, name: str) -> "Figure":
        return self._pictures()[name].figure()

    def save_model(self, path: str | PathLike[str]) -> None:
        """Write the chosen fit, for `KMedoids.load` and `mixmedoids predict`."""
        model, total = self._chosen.fit.model, self._chosen.clustering.total
        save_model(Saved(model, list(self._frame.columns), self.parameters, total), path)

    def to_html(self, title: str = "Clusters") -> str:
        from mixmedoids.report.page import render

        left_out = set() if self._has_rivals else {"comparison"}
        if self._chosen.is_learned:
            left_out |= {"silhouettes", "consensus"}
        pictures = {
            name: picture.for_page() | {"png": picture.render("png")[0]}
            for name, picture in self._pictures().items()
            if name not in left_out
        }
        method = self.parameters["method"]
        return render(
            "explore/templates/exploration.html",
            title=title,
            headline=self._headline,
            verdict=verdict_sentences(self._choice),
            remarks=remarks(self._choice),
            structure=self._choice.structure,
            surveyed=len(self._choice.survey.rows),
            chosen=self._chosen,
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
        sizes = self.clusters
        if self._chosen.is_learned:
            sizes = sizes.drop(columns="silhouette")
        typical = (
            "Median and quartiles, or the commonest levels, of the filled cells. “Explained” is "
            "the share of a column's spread that lies between the clusters."
        )
        cut = ""
        if self._chosen.k > PAGE_COLUMNS:
            cut = f" The first {PAGE_COLUMNS} clusters are shown."
        profiles = self.profiles.iloc[:, : 2 + PAGE_COLUMNS]
        medoids = medoids.set_axis(map(str, medoids.index)).reset_index(names="column")
        return [
            Sheet("clusters", "", "Sizes", sizes),
            Sheet("profiles", "", "What is typical of each cluster", profiles, typical + cut),
            Sheet(
                "medoids",
                "",
                "The medoid rows",
                medoids,
                "Each is the row that stands for its cluster." + cut,
            ),
            Sheet("comparison", "", "All candidates", for_reading(self.comparison)),
            Sheet("columns", "", "How the columns were read", self.columns),
        ]


def for_reading(comparison: pd.DataFrame) -> pd.DataFrame:
    """Keep the clusterings that were made or, if there is only one, each k's evidence."""
    table = comparison.assign(chosen=np.where(comparison["chosen"], "yes", ""))
    made = table.dropna(subset="stability")
    if len(made) == 1:
        return table[["k", "evidence", "chosen"]]
    made = made.astype({"smallest cluster": int}).drop(columns="evidence")
    return made if made["restates"].any() else made.drop(columns="restates")
