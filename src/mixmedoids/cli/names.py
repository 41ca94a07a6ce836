"""The command `list`."""

from argparse import Namespace
from textwrap import fill

from mixmedoids.clustering.methods import METHODS, REFINEMENTS, SEARCHES, search_defaults
from mixmedoids.clustering.starts import STARTS
from mixmedoids.datasets.catalogue import CATALOGUE
from mixmedoids.distances import gdf
from mixmedoids.distances.metrics import LEARNED
from mixmedoids.study.grid import SCORE_NAMES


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
        "Methods": {
            name: f"start {item.start}, refinement {item.refinement}"
            + f", {item.restarts} restarts" * (item.restarts > 1)
            for name, item in METHODS.items()
        },
        "Starts": starts,
        "Data sets": {name: entry["title"] for name, entry in CATALOGUE.items()},
    }
    for title, entries in groups.items():
        print(f"{title}:")
        for name, text in entries.items():
            print(fill(text, 100, initial_indent=f"  {name:20}", subsequent_indent=" " * 22))
    print(f"Refinements: {', '.join(REFINEMENTS)}\nScores: {', '.join(SCORE_NAMES)}")


def _formula(settings: gdf.Gdf) -> str:
    scale = f" by {settings.scale}" * (settings.scale != "none")
    root = f", power {settings.omega:g}" * (settings.omega != 1)
    return f"{settings.numeric}{scale}, {settings.binary}, {settings.categorical}{root}"
