"""Who won, where and by how much, in sentences and in one table."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from mixmedoids.report.sheets import Sheet
from mixmedoids.study.experiments import Pipeline
from mixmedoids.study.jobs.fitting import plugins_in
from mixmedoids.study.reporting.cells import estimate_text, number
from mixmedoids.study.reporting.results import WINNERS, Results, loss
from mixmedoids.study.reporting.standings import Contest, Pair, Standings
from mixmedoids.study.statistics.ranks import ALPHA

MOST_NAMED = 3
COLUMNS = ["data", "score", "best", "mean", "next", "lead", "low", "high"]
NOTE = (
    "The lead is over the next pipeline. Low and high span its 95% t interval on a simulated "
    "setting, and the central 95% of the replications on a real set. They do not allow for the "
    "best having been picked afterwards."
)


def winners_sheet(results: Results, standings: Sequence[Standings]) -> Sheet:
    """`standings` has those of each scope's first score."""
    shown, stored = [], []
    for item in standings:
        for source, winners, mean, runner_up, lead in item.contests:
            gap = list(lead[:3]) if lead else [np.nan] * 3
            best = _listed([winner.shown() for winner in winners])
            after = runner_up.shown() if runner_up else ""
            shown.append([source.label, item.score.label, best, mean, after, *gap])
            best = "; ".join(winner.name for winner in winners)
            after = runner_up.name if runner_up else ""
            stored.append([source.name, item.score.name, best, mean, after, *gap])
    paragraphs = [" ".join(_verdict(item)) for item in standings]
    return Sheet(
        results.experiment.file_name("winners"),
        results.section(WINNERS),
        "The best pipeline on each setting and data set",
        pd.DataFrame(shown, columns=COLUMNS),
        NOTE,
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
        yield f"It leads {behind[0].second.shown()} by {_lead(behind[0])}."
        for reason, pair in _notable(best, behind):
            yield f"{reason} is {pair.second.shown()}, behind by {_lead(pair)}."
    if len(standings.scope.sources) > 1:
        yield from _where(standings)
    elif standings.means[0].units < 2:
        yield "One table cannot show which pipeline is better in general, so there is no test."


def _notable(best: Pipeline, pairs: list[Pair]) -> Iterator[tuple[str, Pair]]:
    """The runner-up is often a variant of the best, and says little."""
    unlike = [pair for pair in pairs if pair.second.distance.family != best.distance.family]
    if unlike and unlike[0] is not pairs[0] and best.method.needs_distance:
        yield f"The best without the distance {best.distance.label}", unlike[0]
    own = [pair for pair in pairs if plugins_in(pair.second)]
    if own and not plugins_in(best) and own[0] not in pairs[:1] + unlike[:1]:
        yield "The best with a plug-in", own[0]


def _lead(pair: Pair) -> str:
    """The first of a pair is the better, whichever way the score runs."""
    mean, low, high, p, _, is_spread = pair.difference
    if mean < 0:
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
        yield "No pipeline beats it on any of them."
        return
    wins = Counter(contest.winners[0].shown() for contest in lost)
    rivals = _listed([f"{name} ({count})" for name, count in wins.most_common()])
    yield f"It is best on {len(contests) - len(lost)} of them; the rest go to {rivals}."

    def deficit(contest: Contest) -> float:
        losses = loss(standings.by_source.loc[contest.source.name], standings.score)
        return np.nan_to_num(losses[best.name] - losses.min())

    worst = max(lost, key=deficit)
    yield (
        f"It falls furthest behind on {worst.source.label}, where {worst.winners[0].shown()} leads "
        f"it by {number(deficit(worst))}."
    )


def _conditions(results: Results) -> Iterator[str]:
    by_rule = defaultdict(list)
    for method in results.experiment.methods:
        by_rule[method.k_rule.statement].append(method.shown())
    for statement, methods in by_rule.items():
        yield f"For {_listed(methods) if len(by_rule) > 1 else 'all methods'}, {statement}."
    if failed := int(results.failed.sum()):
        yield f"{failed:,} of {len(results.fits):,} fits failed, and count as the worst."
    for score in results.experiment.scores:
        if undefined := int((results.gaps(score) & ~results.failed).sum()):
            yield f"{undefined:,} fits have no {score.label}, and count as the worst."
    usable = results.scores_across(results.pipelines)
    if unfit := [score.label for score in results.experiment.scores if score not in usable]:
        yield (
            f"Distances are not compared by {_listed(unfit)}: each distance would be measured by "
            "itself. A score against the classes compares them, and so does gower_silhouette."
        )
