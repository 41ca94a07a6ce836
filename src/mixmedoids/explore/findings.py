"""What was found in a table, in sentences for the terminal and the page."""

from mixmedoids.errors import quoted
from mixmedoids.explore.choice import Choice

HEADINGS = {
    "groups": "The table has separate groups",
    "continuum": "The table is a continuum, which the clusters merely slice",
    "none": "The table shows no groups",
}
FEW_ROWS = 50
UNSTABLE, SHAKY = 0.6, 0.45


def verdict_sentences(choice: Choice) -> tuple[str, str]:
    """Return the verdict, and the reason for it."""
    structure, why = choice.structure, "no clear gap runs between its rows"
    if not structure.beats_lookalikes:
        why = "groups fit it no better than they fit look-alike tables that have none"
    if structure.verdict == "groups":
        reason = (
            "Groups explain its rows better than they explain look-alike tables that have none, "
            "and at least one gap runs between them."
        )
    elif structure.verdict == "continuum":
        reason = (
            f"Its columns are related, but {why}. The clusters can serve as bands; their borders "
            "could as well lie elsewhere."
        )
    else:
        reason = f"Its columns are no more related than shuffled ones, and {why}. "
        reason += "The clusters are arbitrary."
    if structure.verdict != "groups" and len(choice.survey.rows) < FEW_ROWS:
        reason += " So few rows may be too few to show groups that are there."
    elif structure.is_close:
        reason += " This is a close call, which another seed may turn."
    return f"{HEADINGS[structure.verdict]}.", reason


def remarks(choice: Choice) -> list[str]:
    sentences = (say(choice) for say in (_on_gaps, _on_columns, _on_distance, _on_k, _on_stability))
    return [sentence for sentence in sentences if sentence]


def _on_gaps(choice: Choice) -> str:
    islands, k = choice.islands, choice.chosen.k
    if not islands or k == 1:
        return ""
    if len(islands) == k:
        return "Every cluster stands apart from the others."
    if len(islands) == 1:
        return "None of these clusters stands clearly apart: each touches or overlaps another."
    names = [f"({', '.join(map(str, island))})" for island in islands]
    return (
        f"Gaps part the {k} clusters into {len(islands)} sets: {', '.join(names[:-1])} and "
        f"{names[-1]}. Within a set, the clusters touch, and may be mere bands of one group."
    )


def _on_columns(choice: Choice) -> str:
    if (restated := choice.chosen.restated) is None:
        return ""
    names = " and ".join(map(quoted, restated.columns))
    columns, them = ("column", "it") if len(restated.columns) == 1 else ("columns", "them")
    advice = f"To see what else the table holds, leave {them} out (--ignore)."
    if restated.is_borne_out:
        return f"The clusters match {columns} {names}, and the other columns agree. {advice}"
    extent = "only" if restated.tells_nearly_all else "mostly"
    return (
        f"The clusters {extent} restate {columns} {names}; the other columns add little. {advice}"
    )


def _on_distance(choice: Choice) -> str:
    if choice.structure.verdict != "groups" or choice.follows_groups:
        return ""
    if choice.chosen.is_learned:
        return "With these column weights, the clusters do not follow those groups."
    return (
        f"The clusters under {choice.chosen.metric} do not follow those groups. The learned "
        "distance (--metric learned) does."
    )


def _on_k(choice: Choice) -> str:
    k, ks, structure = choice.chosen.k, choice.ks, choice.structure
    sentences, surveyed = [], choice.survey.usual_range[-1]
    if len(ks) > 1:
        tried = f"{ks[0]} to {ks[-1]}" if len(ks) > ks[-1] - ks[0] else ", ".join(map(str, ks))
        rule = "has the highest silhouette"
        if choice.by_evidence:
            rule = "fits best" if k == ks[-1] else "is enough: more add little evidence or none"
        if choice.by_evidence and structure.verdict == "none":
            return f"Of k = {tried}, none has real evidence; {k} is shown."
        sentences.append(f"Of k = {tried}, {k} {rule}.")
    may_be_more = structure.verdict == "groups" and k >= structure.k == surveyed
    if len(ks) > 1 and k == ks[-1] and may_be_more and choice.chosen.stability >= UNSTABLE:
        sentences.append(f"That is the end of the range, so try more: -k {k}-{2 * k}.")
    elif len(ks) > 1 and k in (ks[0], ks[-1]):
        sentences.append(f"That is the {'low' if k == ks[0] else 'high'} end of the range.")
    could_choose_it = choice.by_evidence and structure.k in ks
    if structure.verdict == "groups" and k != structure.k and not (could_choose_it or may_be_more):
        sentences.append(f"The evidence favours {structure.k} groups, not {k}.")
    return " ".join(sentences)


def _on_stability(choice: Choice) -> str:
    """Stable clusters may be arbitrary, but unstable ones are certainly not to be relied on."""
    stability = choice.chosen.stability
    if stability >= UNSTABLE or choice.structure.verdict == "none":
        return ""
    advice = " Fewer may be firmer." if choice.chosen.k > 2 else ""
    if stability < SHAKY:
        return (
            f"Do not rely on these clusters: they come out quite differently when rows are left "
            f"out (stability {stability:.2f}).{advice}"
        )
    return f"The clusters change much when rows are left out (stability {stability:.2f}).{advice}"
