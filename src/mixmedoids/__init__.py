"""k-medoids clustering of mixed data."""

from importlib import import_module
from typing import Any

__version__ = "0.5.0"

# Loaded on first use, so that `import mixmedoids` and `--help` stay instant.
_HOMES = {
    "Gdf": "distances.gdf",
    "InputError": "errors",
    "KMedoids": "estimator",
    "Method": "clustering.methods",
    "explore": "explore.exploration",
    "generate_clusters": "datasets.generator",
    "pairwise_distances": "distances.pairwise",
    "read_table": "table.reading",
    "replay": "study.replay",
}
__all__ = list(_HOMES)

# `explore` is both a folder and a function. Python binds the name to the folder only at its first
# import, so after these two lines it means the function.
import_module("mixmedoids.explore")
del globals()["explore"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mixmedoids' has no attribute {name!r}")
    return getattr(import_module(f"mixmedoids.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
