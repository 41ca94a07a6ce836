"""Find, by their values, the fits of a run that are those of a paper. Only these get verdicts."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from mixmedoids.clustering.alternate import DEFAULT_ROUNDS
from mixmedoids.study.distances import NO_DISTANCE
from mixmedoids.study.experiments import Experiment
from mixmedoids.study.parts import Part
from mixmedoids.study.reporting.results import Results
from mixmedoids.study.serial import CLASS, decisive_json
from mixmedoids.study.sources.files import ShippedSet

P = TypeVar("P", bound=Part)
MOST_DIFFERENCES = 3
_NOT_VALUES = ("name", "family", "rows", "download", "content", "known_types", "needs_k")
_HOLDERS = ("generator", "params", "faults", "preparation", "metric", "settings")


class Omission(NamedTuple):
    """Something of the paper's on which the run gives no verdict."""

    experiment: str
    part: str
    reason: str


class Match:
    """One experiment of a run, beside the one of the same name that the paper states.

    The `optional` methods are our additions: no verdict needs them, so a run may leave them out.
    """

    def __init__(
        self, run: Results | None, stated: Experiment, optional: Collection[str] = ()
    ) -> None:
        self.stated, self.optional = stated, optional
        self.omissions: list[Omission] = []
        self.lacks_replications = False
        self.results: Results | None = None  # the matching fits, under the paper's names
        if run is None:
            if any(method.name not in optional for method in stated.methods):
                self._omit("all of it", "The run has no experiment of this name.")
        elif changes := _differences(_design(run.experiment, stated), _design(stated, stated)):
            self._omit("all of it", changes)
        else:
            self.results = self._matching(run)

    def whole(self, score: str, *methods: str, without: Collection[str] = ()) -> Results | None:
        """Return the results if these methods have all the fits that the paper calls for.

        They need none on the data sets in `without`.
        """
        if self.results is None or not (score == "seconds" or self.results.has_score(score)):
            return None
        counts = self.results.fits.groupby(["data", "distance", "method"])["replication"].nunique()
        needed = [
            (source.name, distance.name, method)
            for source in self.stated.sources
            if source.name not in without
            for distance in self.stated.distances_of(source)
            for method in methods
        ]
        is_whole = all(counts.get(key, 0) >= self.stated.replications for key in needed)
        return self.results if is_whole else None

    def _matching(self, run: Results) -> Results | None:
        ours, stated = run.experiment, self.stated
        if ours.replications < stated.replications:
            self.lacks_replications = True
            self._omit(
                "claims, simulated cells, and figures that none of its seeds gives",
                f"The run has {ours.replications} of the {stated.replications} replications.",
            )
        sources = self._paired("data", ours.sources, stated.sources)
        methods = self._paired("method", ours.methods, stated.methods)
        scores = self._paired("score", ours.scores, stated.scores)
        parts = []
        for source, stated_source in sources:
            has_own = (
                source.name in ours.own_distances or stated_source.name in stated.own_distances
            )
            distances = self._paired(
                f"{source.name} under the distance" if has_own else "distance",
                ours.distances_of(source),
                stated.distances_of(stated_source),
            )
            fits = run.of_data([source.name]).assign(data=stated_source.name)
            fits = _renamed(fits, "distance", [*distances, (NO_DISTANCE, NO_DISTANCE)])
            parts.append(_renamed(fits, "method", methods))
        if not any(map(len, parts)):
            return None
        fits = pd.concat(parts)
        fits = fits.assign(**{theirs.name: fits[score.name] for score, theirs in scores})
        fitted = set(fits["data"])
        experiment = replace(
            stated,
            sources=[source for source in stated.sources if source.name in fitted],
            methods=[theirs for _, theirs in methods],
            scores=[theirs for _, theirs in scores],
            replications=ours.replications,
        )
        return Results(experiment, fits, run.downloads)

    def _paired(self, kind: str, ours: Sequence[P], stated: Sequence[P]) -> list[tuple[P, P]]:
        """Pair parts of equal values: by name, or else with one that the user has renamed."""
        by_name = {part.name: part for part in ours}
        stated_names = {part.name for part in stated}
        spare = [part for part in ours if part.name not in stated_names]
        pairs, absent = [], []
        for part in stated:
            if namesake := by_name.get(part.name):
                if _are_equal(namesake, part):
                    pairs.append((namesake, part))
                else:
                    changes = _differences(_values(namesake), _values(part))
                    self._omit(f"{kind} {part.name}", changes)
            elif renamed := next((other for other in spare if _are_equal(other, part)), None):
                pairs.append((renamed, part))
                spare.remove(renamed)
            elif part.name not in self.optional:
                absent.append(part.name)
        if absent:
            self._omit(f"{kind} {', '.join(absent)}", "The run has nothing with these values.")
        return pairs

    def _omit(self, part: str, reason: str) -> None:
        if (omission := Omission(self.stated.name, part, reason)) not in self.omissions:
            self.omissions.append(omission)


def _renamed(fits: pd.DataFrame, column: str, pairs: Sequence[tuple[Part, Part]]) -> pd.DataFrame:
    names = {ours.name: stated.name for ours, stated in pairs}
    kept = fits[fits[column].isin(list(names))]
    return kept.assign(**{column: kept[column].map(names)})


def _design(experiment: Experiment, stated: Experiment) -> dict[str, Any]:
    """What all of an experiment's fits share. Running each job alone matters only to times."""
    return {
        "the number of subsets": experiment.subsets.count,
        "the fraction in a subset": experiment.subsets.fraction,
        "timed": experiment.timed and stated.timed,
    }


def _are_equal(ours: Part, stated: Part) -> bool:
    if _values(ours) == _values(stated):
        return True
    if isinstance(ours, ShippedSet) and isinstance(stated, ShippedSet):
        return ours.shipped == stated.shipped and _give_one_table(ours, stated)
    return False


def _give_one_table(*sources: ShippedSet) -> bool:
    """A preparation can be written in several ways, as with types that need no declaring."""
    first, second = (source.draw(np.random.default_rng(0), Path()) for source in sources)
    return (
        first.k == second.k
        and np.array_equal(first.classes, second.classes)
        and first.table.columns == second.table.columns
        and first.table.to_frame().equals(second.table.to_frame())
    )


def _values(part: Part) -> dict[str, Any]:
    """Return all that decides a part's fits, by names that are near to the config's keys."""
    values = json.loads(decisive_json(part))
    flat = dict(_flattened({key: values[key] for key in values if key not in _NOT_VALUES}, ()))
    if flat.get("refinement") == "alternate" and flat["max iter"] is None:
        flat["max iter"] = DEFAULT_ROUNDS
    return flat


def _flattened(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict):
        yield " ".join(path).replace("_", " "), value
        return
    for key, item in value.items():
        if key == CLASS:
            yield from _flattened(item.partition(":")[2], (*path, "kind"))
        elif key in _HOLDERS:
            inner = {name: item[name] for name in item if name not in (CLASS, *_NOT_VALUES)}
            yield from _flattened(inner, path)
        else:
            yield from _flattened(item, (*path, key))


def _differences(ours: dict[str, Any], stated: dict[str, Any]) -> str:
    changes = [
        f"{key} is {_written(ours.get(key))}, not {_written(stated.get(key))}"
        for key in ours | stated
        if ours.get(key) != stated.get(key)
    ]
    if not changes:
        return ""
    more = "; and more" if len(changes) > MOST_DIFFERENCES else ""
    return f"It was edited: {'; '.join(changes[:MOST_DIFFERENCES])}{more}."


def _written(value: Any) -> str:
    return "unset" if value is None else json.dumps(value, ensure_ascii=False).replace('"', "")
