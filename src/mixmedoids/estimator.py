"""The scikit-learn estimator."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted

from mixmedoids.clustering.matrix import checked_matrix
from mixmedoids.clustering.methods import (
    GivenStart,
    Method,
    checked_medoids,
    cluster,
    resolve_method,
)
from mixmedoids.clustering.rounding import check_not_drowned
from mixmedoids.distances.gdf import Gdf
from mixmedoids.distances.metrics import LEARNED, resolve_metric
from mixmedoids.distances.pairwise import warn_of_identifiers
from mixmedoids.errors import InputError, Notice, check_count, quoted
from mixmedoids.machine import limited_threads, threads_for
from mixmedoids.model.clusterer import MAX_EXACT_ROWS, clusterer_for
from mixmedoids.model.prediction import MatrixModel, TableModel
from mixmedoids.model.storage import PARAMETERS, Saved, load_model, save_model
from mixmedoids.table.columns import Table
from mixmedoids.table.encoding import as_frame
from mixmedoids.table.inference import infer_table

MANY_UNSEEN = 10


class KMedoids(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """k-medoids clustering of a DataFrame of any column types, an array, or a distance matrix.

    Parameters
    ----------
    n_clusters : the number of clusters; none is ever empty.
    metric : "learned" from the table's own groups, another name, a `Gdf`, or "precomputed".
    method : a name or a `Method`.
    random_state : seeds the learned distance, the methods that draw, and the large-table method.
    init : the name of a start, row positions of the first medoids, or a function.
    n_init, max_iter : replace the method's restarts and its limit on swaps or rounds.
    weights : {column: weight}; other columns weigh 1.
    column_types : {column: type, or its ordered levels}; other columns are inferred.
    max_exact_rows : a longer table is clustered without its matrix; None forbids that.
    n_jobs : threads; by default all cores. Results do not depend on it.

    Attributes
    ----------
    labels_, medoid_indices_, inertia_, n_iter_ : clusters, medoid positions, total distance, steps.
    medoids_ : the medoid rows, as they were given.
    column_types_, left_out_ : each used column's type, and each other column's reason.
    is_exact_ : False if the medoids were found without the whole matrix.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        metric: str | Gdf = LEARNED,
        method: str | Method = "pam",
        random_state: Any = 0,
        *,
        init: Any = None,
        n_init: int | None = None,
        max_iter: int | None = None,
        weights: Mapping[Any, float] | None = None,
        column_types: Mapping[Any, Any] | None = None,
        max_exact_rows: int | None = MAX_EXACT_ROWS,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.method = method
        self.random_state = random_state
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.weights = weights
        self.column_types = column_types
        self.max_exact_rows = max_exact_rows
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        given = self.metric == "precomputed"
        tags.input_tags.pairwise = tags.input_tags.positive_only = given
        tags.input_tags.allow_nan = tags.input_tags.string = not given
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        check_count("n_clusters", self.n_clusters)
        k, seed = int(self.n_clusters), _seed(self.random_state)
        model: TableModel | MatrixModel
        with limited_threads(threads_for(self.n_jobs)):
            if self.metric == "precomputed":
                if self.weights is not None or self.column_types is not None:
                    raise InputError(
                        "A precomputed matrix has no columns to weigh or type. Remove that."
                    )
                matrix = checked_matrix(X)
                clustering = cluster(matrix, k, self._method(len(matrix)), seed)
                check_not_drowned(matrix.values, clustering.medoids)
                model = MatrixModel(clustering.medoids)
                names = list(range(len(matrix)))
                is_exact = True
                self.__dict__.pop("medoids_", None)
            else:
                metric, frame = resolve_metric(self.metric, self.weights), as_frame(X)
                method, table = self._method(len(frame)), infer_table(frame, self.column_types)
                clusterer = clusterer_for(table, metric, self.max_exact_rows, seed)
                warn_of_identifiers(table)
                fit = clusterer.fit(k, method)
                if fit.notice:
                    warnings.warn(fit.notice, Notice, stacklevel=2)
                clustering, is_exact = fit.clustering, fit.is_exact
                model, names = fit.model, list(frame.columns)
                self.medoids_ = frame.iloc[clustering.medoids]
        self.labels_ = clustering.labels
        self.n_iter_ = max(1, clustering.iterations)
        self.is_exact_ = is_exact
        parameters = {name: getattr(self, name) for name in sorted(PARAMETERS)}
        return self._adopt(Saved(model, names, parameters, clustering.total))

    def _method(self, rows: int) -> Method:
        method = resolve_method(self.method, restarts=self.n_init, max_iter=self.max_iter)
        if self.init is None:
            return method
        if isinstance(self.init, str) or callable(self.init):
            start = self.init
        else:
            start = GivenStart(checked_medoids(self.init, self.n_clusters, rows))
        if method.refinement == "none" and isinstance(self.method, str):
            raise InputError(f'Method "{self.method}" makes its own start. Remove init.')
        return replace(method, start=start, params={})

    def _adopt(self, saved: Saved) -> Self:
        self._saved, model, names = saved, saved.model, saved.input_columns
        self.medoid_indices_, self.inertia_ = model.medoid_rows, saved.total
        self.n_features_in_, self._n_features_out = len(names), len(model.medoid_rows)
        self.__dict__.pop("feature_names_in_", None)
        if all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, object)
        self.column_types_, self.left_out_ = {}, {}
        if isinstance(model, TableModel):
            kinds = {column.name: column.kind for column in model.medoids.columns}
            self.column_types_ = {name: kinds[name] for name in names if name in kinds}
            self.left_out_ = dict(model.medoids.left_out)
        return self

    def _encoded(self, X: Any) -> Any:
        """Return new rows in the form that the fitted model takes."""
        check_is_fitted(self)
        frame, (model, names, *_) = as_frame(X), self._saved
        unnamed = list(range(len(names)))
        if names == unnamed or (not isinstance(X, pd.DataFrame) and not hasattr(X, "to_pandas")):
            if frame.shape[1] != len(names):
                raise InputError(
                    f"X has {frame.shape[1]} features, but KMedoids is expecting {len(names)} "
                    "features as input."
                )
            if set(frame.columns) != set(names) or isinstance(model, MatrixModel):
                frame = frame.set_axis(names, axis=1)
        rows = model.encoded(frame)
        if isinstance(rows, Table):
            _warn_of_unseen_levels(rows)
        return rows

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's nearest medoid, under the distance of the fit."""
        rows = self._encoded(X)
        with limited_threads(threads_for(self.n_jobs)):
            return self._saved.model.nearest(rows)[0]

    def transform(self, X: Any) -> np.ndarray:
        """Return each row's distances to the medoids."""
        rows = self._encoded(X)
        with limited_threads(threads_for(self.n_jobs)):
            return self._saved.model.distances(rows)

    def score(self, X: Any, y: Any = None) -> float:
        """Return minus the total distance to the nearest medoids."""
        rows = self._encoded(X)
        with limited_threads(threads_for(self.n_jobs)):
            return -float(self._saved.model.nearest(rows)[1].sum())

    def save(self, path: str | PathLike[str]) -> None:
        """Write what `predict` needs, as JSON."""
        check_is_fitted(self)
        save_model(self._saved, path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a model that `save` or `mixmedoids cluster` wrote."""
        saved = load_model(path)
        return cls(**saved.parameters)._adopt(saved)


def _warn_of_unseen_levels(rows: Table) -> None:
    for column in rows.columns:
        name, count = quoted(column.name), rows.unseen.get(column.name, 0)
        if column.kind == "ordinal" and count:
            message = (
                f"Column {name} has {count:,} cell(s) with a level that the fit never saw. Having "
                "no place in its order, they count as empty."
            )
        elif (
            count >= MANY_UNSEEN and 2 * count > len(rows) and column.forgotten_levels < MANY_UNSEEN
        ):
            message = f"Most of column {name} holds levels that the fit never saw."
        else:
            continue
        warnings.warn(message, Notice, stacklevel=4)


def _seed(random_state: Any) -> int:
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**31))
    check_count("random_state", random_state, 0)
    return int(random_state)
