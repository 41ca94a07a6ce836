"""Who won, where and by how much, in sentences and in one table."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from mixmedoids.report.sheets import Sheet
from mixmedoids.study.experiments import Pipeline
from mixmedoids.study.jobs.fitting import has_users_code
from mixmedoids.study.parts import Score
from mixmedoids.study.reporting.cells import estimate_text, note_on, number
from mixmedoids.study.reporting.results import WINNERS, Results, loss
from mixmedoids.study.reporting.standings import Contest, Pair, Standings
from mixmedoids.study.statistics.ranks import ALPHA

MOST_NAMED = 3
COLUMNS = ["data", "score", "best", "mean", "next", "lead", "low", "high"]
NOTE = "The lead over the next pipeline does not allow for the best having been picked afterwards."


def winners_sheet(results: Results, standings: Sequence[Standings]) -> Sheet:
    """`standings` has those of each scope's first score."""
    shown, stored = [], []
    for item in standings:
        for source, winners, mean, runner_up, lead in item.contests:
            best = _listed([winner.shown() for winner in winners])
            after = [runner_up.shown(), estimate_text(lead)] if runner_up and lead else ["", ""]
            shown.append([source.label, best, f"{item.score.label} {number(mean)}", *after])
            best = "; ".join(winner.name for winner in winners)
            gap = [runner_up.name, *lead[:3]] if runner_up and lead else ["", *[np.nan] * 3]
            stored.append([source.name, item.score.name, best, mean, *gap])
    leads = [contest.lead for item in standings for contest in item.contests if contest.lead]
    paragraphs = [" ".join(_verdict(item)) for item in standings]
    return Sheet(
        results.experiment.file_name("winners"),
        results.section(WINNERS),
        "The best pipeline on each setting and data set",
        pd.DataFrame(shown, columns=["data", "best", "mean", "next", "lead"]),
        f"{NOTE} {note_on(leads)}".strip(),
        numbers=pd.DataFrame(stored, columns=COLUMNS),
        preface=[*paragraphs, " ".join(_conditions(results))],
    )


def _listed(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED:
        return f"{', '.join(names[: MOST_NAMED - 1])} and {len(names) - MOST_NAMED + 1} others"
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _verdict(standings: Standings) -> Iterator[str]:
    best, score = standings.pipelines[0], standings.score
    opening, mean = f"On {standings.scope.words}, {best.shown()}", estimate_text(standings.means[0])
    if len(standings.pipelines) == 1:
        yield f"{opening} has a mean {score.label} of {mean}, and no rival."
        return
    yield f"{opening} has the best mean {score.label}, {mean}."
    pairs = standings.pairs[: len(standings.pipelines) - 1]
    if tied := [pair.second.shown() for pair in pairs if abs(pair.difference.mean) < 1e-10]:
        yield f"It ties with {_listed(tied)}."
    if behind := pairs[len(tied) :]:
        yield f"It leads {behind[0].second.shown()} by {_lead(behind[0], score)}."
    if len(standings.scope.sources) > 1:
        yield from _where(standings)
    elif standings.means[0].units < 2:
        yield "One table cannot show which pipeline is better in general, so there is no test."
    yield from _notable(best, behind, score)


def _notable(best: Pipeline, pairs: list[Pair], score: Score) -> Iterator[str]:
    """The runner-up is often a variant of the best, and says little."""
    named = [pair.second for pair in pairs[:1]]
    unlike = [pair for pair in pairs if pair.second.distance.family != best.distance.family]
    if unlike and unlike[0].second not in named and best.method.needs_distance:
        named.append(unlike[0].second)
        yield (
            f"The best without the distance {best.distance.label} is {named[-1].shown()}, behind "
            f"by {_lead(unlike[0], score)}."
        )
    seen = {part.family for pipeline in (best, *named) for part in pipeline}
    for pair in pairs:
        own = {part.family for part in pair.second if has_users_code(part)} - seen
        if own and len(named) <= MOST_NAMED:
            named.append(pair.second)
            seen |= own
            yield f"Your own {pair.second.shown()} is behind the best by {_lead(pair, score)}."


def _lead(pair: Pair, score: Score) -> str:
    """The first of a pair is the better, whichever way the score runs."""
    mean, low, high, p, _, is_spread = pair.difference
    if score.lower_is_better:
        mean, low, high = -mean, -high, -low
    if not high > low:
        return number(mean)
    span = f"{number(low)} to {number(high)}"
    if is_spread:
        return f"{number(mean)} ({span} in 95% of the replications)"
    doubt = ""
    if pair.holm_p >= ALPHA:
        doubt = ", which may be chance" + (" among so many pairs" if p < ALPHA else "")
    return f"{number(mean)} (95% interval {span}){doubt}"


def _where(standings: Standings) -> Iterator[str]:
    best, contests = standings.pipelines[0], standings.contests
    lost = [contest for contest in contests if best not in contest.winners]
    if not lost:
        yield f"No pipeline beats {best.shown()} on any of them."
        return
    wins = Counter(winner.shown() for contest in lost for winner in contest.winners)
    rivals = _listed([f"{name} ({count})" for name, count in wins.most_common()])
    yield (
        f"Taken one by one, {best.shown()} is best on {len(contests) - len(lost)} of them; on the "
        f"others, the best or joint best is {rivals}."
    )

    def deficit(contest: Contest) -> float:
        losses = loss(standings.by_source.loc[contest.source.name], standings.score)
        return np.nan_to_num(losses[best.name] - losses.min())

    worst = max(lost, key=deficit)
    yield (
        f"The widest gap is on {worst.source.label}, where {worst.winners[0].shown()} leads "
        f"{best.shown()} by {number(deficit(worst))}."
    )


def k_statement(results: Results) -> str:
    by_rule = defaultdict(list)
    for method in results.experiment.methods:
        by_rule[method.k_rule.statement].append(method.shown())
    return " ".join(
        f"For {_listed(methods) if len(by_rule) > 1 else 'all methods'}, {statement}."
        for statement, methods in by_rule.items()
    )


def _conditions(results: Results) -> Iterator[str]:
    yield k_statement(results)
    if failed := int(results.failed.sum()):
        yield f"{failed:,} of {len(results.fits):,} fits failed."
    for score in results.scores_across(results.pipelines)[:1]:
        if gaps := int(results.gaps(score).sum()):
            yield f"{gaps:,} fits without a score count as the worst."
        is_known, scored = results.by_pipeline(score).notna(), results.scored_sources(score)
        absent = [item.shown() for item in results.pipelines if not is_known[item.name].any()]
        absent += [item.label for item in results.experiment.sources if item.name not in scored]
        if absent:
            yield f"Left out, for having no {score.label} at all: {_listed(absent)}."
    usable = results.scores_across(results.pipelines)
    if unfit := [score.label for score in results.experiment.scores if score not in usable]:
        yield (
            f"Distances are not compared by {_listed(unfit)}: each distance would be measured by "
            "itself. A score against the classes compares them, and so does gower_silhouette."
        )
