"""Turn the entries of `distances` and `methods` into parts, one for each step of a sweep."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import fields, replace
from itertools import product
from math import prod
from typing import TypeVar

from mixmedoids.clustering import methods as k_medoids
from mixmedoids.distances.gdf import METRICS, Gdf
from mixmedoids.distances.metrics import LEARNED, METRIC_NAMES, Learned
from mixmedoids.errors import InputError, quoted
from mixmedoids.study.baselines import BASELINES
from mixmedoids.study.distances import FunctionDistance, MetricDistance
from mixmedoids.study.labels import METHOD_LABELS
from mixmedoids.study.methods import EstimatorMethod, LabelMethod, MedoidMethod
from mixmedoids.study.parts import Distance, KRule, Method, Part
from mixmedoids.study.plugins import Function
from mixmedoids.study.spec.k_rules import k_rule_of
from mixmedoids.study.spec.models import DistanceEntry, KChoice, MethodEntry, PipelineEntry
from mixmedoids.study.spec.names import (
    check_factor_names,
    check_name,
    function_name,
    level_of,
    with_levels,
)
from mixmedoids.study.spec.validation import EntryError, check_only, parsed
from mixmedoids.study.value_blocks import VALUE_BLOCKS, ValueBlocksMethod

P = TypeVar("P", bound=Part)
E = TypeVar("E", bound=PipelineEntry)
MOST_SWEPT = 200
GDF_KEYS = [field.name for field in fields(Gdf)]
MEDOID_KEYS = ("start", "refinement", "restarts", "max_iter")
MEDOID_NAMES = (*k_medoids.METHODS, VALUE_BLOCKS)
METHOD_NAMES = (*MEDOID_NAMES, *BASELINES)


def distances_of(written: str | DistanceEntry, folders: list[str]) -> Iterator[Distance]:
    entry = _as_entry(written, DistanceEntry)
    own_keys = [] if entry.function else GDF_KEYS
    return _swept(entry, own_keys, lambda item: _distance(item, folders))


def methods_of(
    written: str | MethodEntry, folders: list[str], choose_k: str | KChoice
) -> Iterator[Method]:
    entry = _as_entry(written, MethodEntry)
    gives_labels = entry.labels or entry.estimator or _baseline_of(entry)
    own_keys = ["choose_k", "input"] if gives_labels else ["choose_k", *MEDOID_KEYS]
    if not (gives_labels or entry.function or ":" in (entry.start or "")):
        own_keys.append("ties")  # a plug-in may have a parameter of this name
    return _swept(entry, own_keys, lambda item: _method(item, folders, choose_k))


def _as_entry(written: str | E, model: type[E]) -> E:
    if not isinstance(written, str):
        return written
    return model(function=written) if ":" in written else model(base=written)


def _swept(entry: E, own_keys: Collection[str], make: Callable[[E], P]) -> Iterator[P]:
    """A swept key is one of the entry's own, or else one of its `params`."""
    check_factor_names(entry.sweep)
    if prod(map(len, entry.sweep.values())) > MOST_SWEPT:
        raise InputError(f"The sweep has over {MOST_SWEPT} steps. Shorten its lists.")
    fixed = {key: value for key, value in entry.given().items() if key != "sweep"}
    for values in product(*entry.sweep.values()):
        step = dict(zip(entry.sweep, values, strict=True))
        changes = {key: value for key, value in step.items() if key in own_keys}
        if params := {key: value for key, value in step.items() if key not in own_keys}:
            changes["params"] = entry.params | params
        try:
            part = make(parsed(type(entry), fixed | changes))
        except EntryError as error:
            raise EntryError(("sweep", *error.place), str(error)) from None
        levels = {key: level_of(value) for key, value in step.items()}
        name = with_levels(part.name, levels)
        yield replace(part, name=name, label=entry.label or part.label, factors=levels)


def _name_and_base(
    entry: PipelineEntry, named: Collection[str], stands_alone: bool
) -> tuple[str, str | None]:
    """The base is the named part that the entry changes."""
    name = entry.name or entry.base
    if not name:
        raise InputError("It has no name. Add `name: ...`.")
    base = entry.base or (None if stands_alone and name not in named else name)
    if base:
        check_name(base, named)
    return name, base


def _distance(entry: DistanceEntry, folders: list[str]) -> Distance:
    if entry.function:
        check_only(entry, ["function", "params"], "`function`")
        name = entry.name or function_name(entry.function)
        function = Function.plugin(entry.function, entry.params, folders)
        return FunctionDistance(name=name, family=name, label=name, function=function)
    settings = entry.given(*GDF_KEYS)
    name, base = _name_and_base(entry, METRIC_NAMES, stands_alone=bool(settings))
    if entry.params:
        raise InputError(
            f"{quoted(next(iter(entry.params)))} is no key of a GDF, and `params` are for a "
            f"`function`. Use one of {', '.join(GDF_KEYS)}."
        )
    if base == LEARNED:
        check_only(entry, ["base", "weights", "params"], "the learned distance")
        return MetricDistance(name=name, family=name, label=name, metric=Learned(**settings))
    metric = replace(METRICS[base] if base else Gdf(), **settings)
    label = name.capitalize() if name in METRICS else name
    return MetricDistance(name=name, family=name, label=label, metric=metric)


def _baseline_of(entry: MethodEntry) -> str | None:
    name = entry.base or entry.name
    return name if name in BASELINES and not (entry.start or entry.function) else None


def _method(entry: MethodEntry, folders: list[str], choose_k: str | KChoice) -> Method:
    k_rule = k_rule_of(entry.choose_k or choose_k, folders)
    if entry.labels or entry.estimator:
        return _own_label_method(entry, folders, k_rule)
    if base := _baseline_of(entry):
        check_only(entry, ["base", "params", "restarts", "choose_k"], f"the baseline {base}")
        name, baseline = entry.name or base, BASELINES[base]
        return LabelMethod(
            name=name,
            family=name,
            label=baseline.label if name == base else name,
            k_rule=k_rule,
            function=Function.of_ours(baseline.function, entry.given("restarts") | entry.params),
            input=baseline.input,
            libraries=baseline.libraries,
        )
    return _medoid_method(entry, folders, k_rule)


def _own_label_method(entry: MethodEntry, folders: list[str], k_rule: KRule) -> Method:
    shared = ["params", "input", "on_error", "choose_k"]
    if entry.labels:
        check_only(entry, ["labels", *shared], "`labels`")
    else:
        check_only(entry, ["estimator", "k_param", *shared], "`estimator`")
    function = Function.plugin(entry.labels or entry.estimator or "", entry.params, folders)
    name = entry.name or function_name(function.reference)
    kind = LabelMethod if entry.labels else EstimatorMethod
    return kind(
        name=name,
        family=name,
        label=name,
        k_rule=k_rule,
        function=function,
        input=entry.input or ("table" if entry.labels else "encoded"),
        errors_are_failures=entry.on_error == "fail",
        **entry.given("k_param"),
    )


def _medoid_method(entry: MethodEntry, folders: list[str], k_rule: KRule) -> Method:
    shared = ["params", "identical_start", "ties", "choose_k"]
    changes = entry.given(*MEDOID_KEYS, "params")
    if entry.function:
        check_only(entry, ["function", "restarts", *shared], "`function`, which returns medoids")
        name, base = entry.name or function_name(entry.function), None
        changes |= {"start": entry.function, "refinement": "none"}
    else:
        named = MEDOID_NAMES if entry.start else METHOD_NAMES
        name, base = _name_and_base(entry, named, stands_alone=bool(entry.start))
        check_only(entry, ["base", *MEDOID_KEYS, *shared], "a k-medoids method")
    own_start, kind = None, MedoidMethod
    if changes.get("start", base) == VALUE_BLOCKS:
        if entry.params:
            raise InputError(f"{VALUE_BLOCKS} takes no parameters. Remove `params`.")
        kind, changes["start"] = ValueBlocksMethod, "random"
    elif not changes.get("start", "ours").isidentifier():
        own_start = Function.plugin(changes["start"], entry.params, folders)
        changes |= {"start": "random", "params": {}}
    settings = k_medoids.METHODS.get(base or "", k_medoids.Method("random"))
    return kind(
        name=name,
        family=name,
        label=METHOD_LABELS.get(name, name),
        k_rule=k_rule,
        settings=replace(settings, **changes),
        own_start=own_start,
        fails_on_identical_start=entry.identical_start == "fail",
        ties=entry.ties or "first",
    )
