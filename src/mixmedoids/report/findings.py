"""What was found in a table, in sentences for the terminal and the page."""

from mixmedoids.analysis.choice import Choice
from mixmedoids.errors import quoted

HEADINGS = {
    "groups": "The table has separate groups",
    "continuum": "The table is a continuum, which the clusters merely slice",
    "none": "The table shows no groups",
}
FEW_ROWS = 50
UNSTABLE = 0.6


def verdict_sentences(choice: Choice) -> tuple[str, str]:
    """Return the verdict, and the reason for it."""
    structure = choice.structure
    if structure.verdict == "groups":
        reason = (
            "Groups explain its rows better than they explain look-alike tables that have none, "
            "and at least one gap runs between them."
        )
    elif structure.verdict == "continuum":
        why = "no clear gap runs between its rows"
        if not structure.beats_lookalikes:
            why = "groups explain it no better than they explain look-alike tables that have none"
        reason = (
            f"Its columns are related, but {why}. The clusters can serve as bands; their borders "
            "could as well lie elsewhere."
        )
    else:
        reason = (
            "Its columns are no more related than shuffled ones, and none has clear peaks of its "
            "own. The clusters are arbitrary."
        )
    if structure.verdict != "groups" and len(structure.sample) < FEW_ROWS:
        reason += " So few rows may be too few to show groups that are there."
    return f"{HEADINGS[structure.verdict]}.", reason


def remarks(choice: Choice) -> list[str]:
    sentences = (_on_columns(choice), _on_distance(choice), _on_k(choice), _on_stability(choice))
    return [sentence for sentence in sentences if sentence]


def _on_columns(choice: Choice) -> str:
    if (restated := choice.chosen.restated) is None:
        return ""
    names = " and ".join(map(quoted, restated.columns))
    columns, them = ("column", "it") if len(restated.columns) == 1 else ("columns", "them")
    advice = f"To see what else the table holds, leave {them} out (--ignore)."
    if restated.is_borne_out:
        return f"The clusters match {columns} {names}, and the other columns agree. {advice}"
    extent = "only" if restated.is_whole else "mostly"
    return (
        f"The clusters {extent} restate {columns} {names}; the other columns add little. {advice}"
    )


def _on_distance(choice: Choice) -> str:
    if choice.structure.verdict != "groups" or choice.follows_groups:
        return ""
    return (
        f"The clusters under {choice.chosen.metric} do not follow those groups. The learned "
        "distance (--metric learned) does."
    )


def _on_k(choice: Choice) -> str:
    k, ks, structure = choice.chosen.k, choice.ks, choice.structure
    sentences = []
    if len(ks) > 1 and choice.by_evidence and structure.verdict == "none":
        sentences.append(f"No k from {ks[0]} to {ks[-1]} has real evidence; {k} is shown.")
    elif len(ks) > 1:
        rule = "the best evidence" if choice.by_evidence else "the highest silhouette"
        sentences.append(f"Of k = {ks[0]} to {ks[-1]}, {k} has {rule}.")
        if k == ks[-1]:
            is_worth_it = structure.verdict == "groups" and choice.chosen.stability >= UNSTABLE
            advice = f", so try more: -k {k}-{2 * k}" if is_worth_it else ""
            sentences.append(f"That is the end of the range{advice}.")
        elif k == ks[0]:
            advice = f", so try fewer: -k 2-{k}" if k > 2 else ""
            sentences.append(f"That is the low end of the range{advice}.")
    could_choose_it = choice.by_evidence and structure.k in ks
    is_beyond = k > structure.k == choice.judged.usual_range()[-1]
    if structure.verdict == "groups" and k != structure.k and not (could_choose_it or is_beyond):
        sentences.append(f"The evidence favours {structure.k} groups, not {k}.")
    return " ".join(sentences)


def _on_stability(choice: Choice) -> str:
    """Stable clusters may be arbitrary, but unstable ones are certainly not to be relied on."""
    stability = choice.chosen.stability
    if stability >= UNSTABLE or choice.structure.verdict == "none":
        return ""
    advice = " Fewer may be firmer." if choice.chosen.k > 2 else ""
    return f"The clusters change much when rows are left out (stability {stability:.2f}).{advice}"
