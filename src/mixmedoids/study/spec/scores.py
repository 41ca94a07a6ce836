"""Turn an entry of `scores` into a score."""

from mixmedoids.study.parts import Score
from mixmedoids.study.plugins import Function
from mixmedoids.study.scores import SCORES, FunctionScore, NamedScore
from mixmedoids.study.spec.models import ScoreEntry
from mixmedoids.study.spec.names import check_name, function_name
from mixmedoids.study.spec.validation import check_only


def score_of(written: str | ScoreEntry, folders: list[str]) -> Score:
    entry = written
    if isinstance(entry, str):
        entry = ScoreEntry(function=entry) if ":" in entry else ScoreEntry(name=entry)
    if entry.function:
        check_only(entry, ["function", "params", "input", "better"], "`function`")
        function = Function.plugin(entry.function, entry.params, folders)
        name = entry.name or function_name(entry.function)
        return FunctionScore(
            name=name,
            family=name,
            label=entry.label or name,
            needs_classes=entry.input == "classes",
            lower_is_better=entry.better == "lower",
            compares_distances=entry.input != "matrix",
            makes_matrix=entry.input == "matrix",
            function=function,
            input=entry.input,
        )
    check_name(base := entry.base or entry.name or "", SCORES)
    check_only(entry, ["base"], "a built-in score")
    name, measure = entry.name or base, SCORES[base]
    return NamedScore(
        name=name,
        family=name,
        label=entry.label or measure.label,
        needs_classes=measure.needs_classes,
        lower_is_better=measure.lower_is_better,
        compares_distances=measure.compares_distances,
        makes_matrix=measure.makes_matrix,
        measure=base,
    )
