"""Turn one `distances` or `methods` entry into a plain spec, and a spec into what runs."""

from dataclasses import asdict, fields, replace
from typing import Any

from mixmedoids.clustering.methods import METHODS, Method
from mixmedoids.distances.gdf import METRICS, Gdf
from mixmedoids.distances.metrics import LEARNED, METRIC_NAMES, Learned, Metric
from mixmedoids.errors import InputError, quoted, suggestion
from mixmedoids.study.plugins import check_reference, load_plugin

Spec = dict[str, Any]


def check_name(name: str, valid: Any) -> None:
    if name not in valid:
        raise InputError(
            f"{quoted(name)} is unknown. {suggestion(name, valid)} Run `mixmedoids list` for all."
        )


def _expanded(entry: str | Spec, named: Any, makes_its_own: set[str]) -> Spec:
    """Fill in `name`, and `base`: the named settings that the entry changes."""
    if isinstance(entry, str):
        entry = {"function": entry} if ":" in entry else {"base": entry}
    entry = dict(entry)
    if "function" in entry:
        entry.setdefault("name", entry["function"].partition(":")[2])
    elif "base" not in entry and (entry.get("name") in named or not makes_its_own & set(entry)):
        entry["base"] = entry.get("name", "")
    if "name" not in entry and not entry.get("base"):
        raise InputError("It has no name. Add `name: ...`.")
    if "base" in entry:
        check_name(entry["base"], named)
    return {"name": entry.get("base")} | entry


def _plugin(entry: Spec, reference: str, folders: list[str]) -> Spec:
    check_reference(reference, folders)
    return {"plugin": reference} | entry


def _only(entry: Spec, allowed: set[str], kind: str = "`function`") -> None:
    if others := sorted(set(entry) - allowed):
        raise InputError(f"`{others[0]}` does not go with {kind}. Remove one of them.")


def distance_spec(entry: str | Spec, folders: list[str]) -> Spec:
    entry = _expanded(entry, METRIC_NAMES, {field.name for field in fields(Gdf)})
    if "function" in entry:
        _only(entry, {"name", "function", "params"})
        spec = {"name": entry["name"], "params": entry.get("params", {})}
        return _plugin(spec, entry["function"], folders)
    if "params" in entry:
        raise InputError("`params` are for a `function`. Remove them.")
    if entry.get("base") == LEARNED:
        _only(entry, {"name", "base", "weights"}, "the learned distance")
        return {"name": entry["name"], "learned": asdict(Learned(entry.get("weights", {})))}
    name, base = entry.pop("name"), METRICS.get(entry.pop("base", ""), Gdf())
    return {"name": name, "gdf": asdict(replace(base, **entry))}


def metric_of(spec: Spec) -> Metric:
    """Return the settings of a distance that is no plugin."""
    return Learned(**spec["learned"]) if "learned" in spec else Gdf(**spec["gdf"])


def method_spec(entry: str | Spec, folders: list[str]) -> Spec:
    entry = _expanded(entry, METHODS, {"start"})
    spec = {"name": entry.pop("name"), "fails": entry.pop("identical_start", None) == "fail"}
    if "function" in entry:
        _only(entry, {"function", "params", "restarts"})
        entry |= {"start": entry.pop("function"), "refinement": "none"}
    settings = asdict(METHODS.get(entry.pop("base", ""), Method("random"))) | entry
    is_plugin = not settings["start"].isidentifier()
    stand_in: Spec = {"start": callable} if is_plugin else {}
    Method(**settings | stand_in)  # checks them, without importing the plugin
    spec["method"] = settings
    return _plugin(spec, settings["start"], folders) if is_plugin else spec


def method_of(spec: Spec, folders: list[str]) -> Method:
    own_start = {"start": load_plugin(spec["plugin"], folders)} if "plugin" in spec else {}
    return Method(**spec["method"] | own_start)
