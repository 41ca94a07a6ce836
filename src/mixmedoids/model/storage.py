"""A model as versioned JSON. "Saved models" in docs/library.md describes the format."""

import json
from dataclasses import asdict, is_dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mixmedoids.clustering.methods import START_NAMES, Method
from mixmedoids.distances.gdf import Gdf
from mixmedoids.errors import InputError, printable
from mixmedoids.model.prediction import MatrixModel, TableModel
from mixmedoids.model.privacy import columns_to_store
from mixmedoids.model.stored_columns import read_column, read_name, read_reading
from mixmedoids.model.stored_distance import distance_content, read_distance, require
from mixmedoids.output import atomic_write
from mixmedoids.table.columns import LABELS, MISSING, QUANTITIES, Table

# Each version only adds: 2 the learned distance, 3 `reading`, withheld levels and islands.
FORMAT, VERSION = "mixmedoids model", 3
PARAMETERS = {
    "n_clusters", "metric", "method", "random_state", "init", "n_init", "max_iter", "weights",
    "column_types", "max_exact_rows", "n_jobs",
}  # fmt: skip


class Saved(NamedTuple):
    model: TableModel | MatrixModel
    input_columns: list[Any]  # all columns of the fit, used or not
    parameters: dict[str, Any]
    total: float


def save_model(saved: Saved, path: str | PathLike[str]) -> None:
    model = saved.model
    content = {
        "format": FORMAT,
        "version": VERSION,
        "parameters": saved.parameters,
        "total_distance": saved.total,
        "input_columns": saved.input_columns,
        "medoid_rows": model.medoid_rows,
    }
    if isinstance(model, TableModel):
        table = model.medoids
        content |= {
            "columns": columns_to_store(model),
            "reading": table.reading,
            "left_out": list(table.left_out.items()),
            "medoid_values": np.where(np.isnan(table.numeric), None, table.numeric),  # type: ignore[call-overload]
            "medoid_codes": table.codes,
            **distance_content(model.distance),
        }
    lines = [
        f" {json.dumps(key)}: {json.dumps(_plain(value), allow_nan=False)}"
        for key, value in content.items()
    ]
    with atomic_write(Path(path)) as partial:
        partial.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist") and not hasattr(value, "items"):
        return value.tolist()
    if is_dataclass(value) and not isinstance(value, type):
        return _plain(asdict(value))
    if hasattr(value, "items"):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not np.isfinite(value):
        return str(value)
    if isinstance(value, np.random.RandomState | np.random.Generator):
        return None
    if callable(value):
        return f"function {getattr(value, '__name__', type(value).__name__)}"
    return value if isinstance(value, str | int | float | None) else str(value)


def load_model(path: str | PathLike[str]) -> Saved:
    remedy = "Give the model.json that `mixmedoids cluster` or `KMedoids.save` wrote."
    try:
        content = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. {remedy}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not JSON, or is cut short. {remedy}") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f"{path} is no mixmedoids model. {remedy}")
    if not isinstance(version := content.get("version"), int) or version < 1:
        raise InputError(f"{path} is damaged (wrong version). Restore it, or fit again.")
    if version > VERSION:
        raise InputError(
            f"{path} has format version {version}, but this release reads "
            f"versions up to {VERSION}. Upgrade mixmedoids."
        )
    try:
        rows, names = (
            np.array(content["medoid_rows"], np.int64),
            list(map(read_name, content["input_columns"])),
        )
        require(rows.ndim == 1 and len(rows) > 0 and rows.min() >= 0, "medoid_rows")
        parameters = _parameters(content["parameters"])
        model: TableModel | MatrixModel = MatrixModel(rows)
        if parameters["metric"] == "precomputed":
            require(rows.max() < len(names), "medoid_rows")
        else:
            model = _table_model(content, rows, names)
        return Saved(model, names, parameters, float(content["total_distance"]))
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else printable(str(error))[:100]
        raise InputError(f"{path} is damaged ({cause}). Restore it, or fit again.") from None


def _parameters(stored: dict[str, Any]) -> dict[str, Any]:
    parameters = dict(stored)
    require(set(stored) <= PARAMETERS, "parameters")
    require(isinstance(stored.get("n_jobs"), int | None), "n_jobs")
    require(isinstance(stored["metric"], str | dict), "metric")
    if isinstance(metric := stored["metric"], dict):
        parameters["metric"] = Gdf(**metric)
    # A function is stored by name only. Such a method stays a dict, which `fit` refuses.
    if isinstance(method := stored["method"], dict) and method["start"] in START_NAMES:
        parameters["method"] = Method(**method)
    return parameters


def _table_model(content: dict[str, Any], rows: np.ndarray, names: list[Any]) -> TableModel:
    """Check every size and code: the kernels trust them."""
    columns = [read_column(item) for item in content["columns"]]
    numeric = tuple(column for column in columns if column.kind in QUANTITIES)
    discrete = tuple(column for column in columns if column.kind in LABELS)
    require(bool(columns) and [*numeric, *discrete] == columns, "columns")
    require(len({column.name for column in columns} & set(names)) == len(columns), "columns")
    values = np.array(content["medoid_values"], np.float64).reshape(len(numeric), len(rows))
    codes = np.array(content["medoid_codes"], np.int32).reshape(len(discrete), len(rows))
    sizes = np.array([len(column.levels) for column in discrete], np.int64)
    require(not np.isinf(values).any(), "medoid_values")
    require(((codes >= MISSING) & (codes < sizes[:, None])).all(), "medoid_codes")

    left_out = {read_name(name): reason for name, reason in content["left_out"]}
    reading = read_reading(content.get("reading", {}))
    medoids = Table(numeric, discrete, values, codes, left_out, reading=reading)
    return TableModel(rows, medoids, read_distance(content, len(numeric), sizes))
