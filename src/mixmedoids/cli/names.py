"""The command `list`."""

import inspect
from argparse import Namespace
from collections.abc import Callable
from textwrap import fill

from mixmedoids.clustering.methods import METHODS, REFINEMENTS, SEARCHES, Method, search_defaults
from mixmedoids.clustering.starts import STARTS
from mixmedoids.datasets.catalogue import CATALOGUE
from mixmedoids.distances import gdf
from mixmedoids.distances.metrics import LEARNED
from mixmedoids.study.baselines import BASELINES
from mixmedoids.study.scores import SCORES
from mixmedoids.study.sources.generators import GENERATORS
from mixmedoids.study.spec.k_rules import K_RULES
from mixmedoids.study.value_blocks import VALUE_BLOCKS, ValueBlocksMethod


def list_command(arguments: Namespace) -> None:
    starts = {name: (start.__doc__ or "").splitlines()[0] for name, start in STARTS.items()}
    for name in SEARCHES:
        params = ", ".join(f"{key}: {value}" for key, value in search_defaults(name).items())
        starts[name] = f"The search of method {name}; params {{{params}}}."
    groups = {
        "Distances": {
            LEARNED: "learned from the table's own groups; the default outside studies",
            **{name: _formula(settings) for name, settings in gdf.METRICS.items()},
        },
        "Parts of your own GDF": {
            "numeric": ", ".join(gdf.NUMERIC_PARTS),
            "scale": ", ".join(gdf.SCALES),
            "binary": ", ".join(gdf.DISCRETE_PARTS),
            "categorical": ", ".join(gdf.DISCRETE_PARTS),
            "alpha, beta, gamma": ", ".join(["a number", *gdf.WEIGHT_RULES]),
        },
        "Methods": {name: _steps(method) for name, method in METHODS.items()},
        "Starts": starts,
        "A start and method, in studies": {
            VALUE_BLOCKS: f"{ValueBlocksMethod.__doc__} Our guess at Flexible-KM."
        },
        "Baselines, in studies": {
            name: _described(item.function, 3) for name, item in BASELINES.items()
        },
        "Generators": {name: _described(function, 1) for name, function in GENERATORS.items()},
        "Data sets": {name: entry.title for name, entry in CATALOGUE.items()},
    }
    for title, entries in groups.items():
        print(f"{title}:")
        for name, text in entries.items():
            print(fill(text, 100, initial_indent=f"  {name:20}", subsequent_indent=" " * 22))
    print(f"Refinements: {', '.join(REFINEMENTS)}\nScores: {', '.join(SCORES)}")
    print(f"Rules for k: {', '.join(K_RULES)}")


def _steps(method: Method) -> str:
    steps = f"start {method.start}, refinement {method.refinement}"
    return f"{steps}, {method.restarts} restarts" if method.restarts > 1 else steps


def _described(function: Callable[..., object], given: int) -> str:
    """`given` is the number of arguments that the study fills in."""
    params = list(inspect.signature(function).parameters)[given:]
    return f"{function.__doc__}; params {', '.join(params)}"


def _formula(settings: gdf.Gdf) -> str:
    scale = "" if settings.scale == "none" else f" by {settings.scale}"
    root = "" if settings.omega == 1 else f", power {settings.omega:g}"
    return f"{settings.numeric}{scale}, {settings.binary}, {settings.categorical}{root}"
