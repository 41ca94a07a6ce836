"""Printed scores of one clustering that cannot all be right. These checks need no fit."""

from collections.abc import Iterator, Mapping

import numpy as np

from mixmedoids.papers.kariyam2022 import PAPER
from mixmedoids.papers.printed import FAIL, numbers_of
from mixmedoids.papers.verdicts import Contradiction, decimals
from mixmedoids.scores import ari

FLEXIBLE = "Flexible-KM"  # the authors' own; other quoted figures may be means of several runs


def contradictions(class_sizes: Mapping[str, np.ndarray]) -> Iterator[Contradiction]:
    """`class_sizes` has the sets whose classes the paper defines."""
    clusterings: dict[tuple[str, str], dict[str, str]] = {}
    for number in numbers_of(PAPER):
        key = number.dataset, number.algorithm
        clusterings.setdefault(key, {})[number.measure] = number.published
    for row in PAPER.published("quoted").query("source == @FLEXIBLE").itertuples():
        clusterings.setdefault((row.dataset, FLEXIBLE), {})[row.measure] = row.quoted
    for (data, algorithm), scores in clusterings.items():
        if FAIL not in scores.values():
            for measure, finding in faults(scores, class_sizes.get(data)):
                yield Contradiction(f"{data} {algorithm} {measure}", scores[measure], finding)


def faults(scores: Mapping[str, str], sizes: np.ndarray | None) -> Iterator[tuple[str, str]]:
    """Yield each measure that the accuracy, or the number of objects, rules out."""
    accuracy = scores["accuracy"]
    least = _bounds(accuracy)[0] / 100
    if "purity" in scores and _bounds(scores["purity"])[1] < least:
        yield "purity", f"Purity cannot be below the accuracy, which is {accuracy}%."
    # Cauchy and Schwarz's inequality gives this, whether F is weighted by cluster or by class.
    if "f_measure" in scores and _bounds(scores["f_measure"])[1] < least**2:
        square = (float(accuracy) / 100) ** 2
        yield "f_measure", f"F cannot be below the square of the accuracy, which is {square:.3f}."
    if sizes is None:
        return
    n = int(sizes.sum())
    for measure in ("accuracy", "purity"):
        if measure in scores and not _counts_behind(scores[measure], measure, n):
            yield measure, f"No whole number of the {n} objects gives {scores[measure]}."
    if len(sizes) == 2:
        yield from _two_classes(scores, *sizes.tolist())


def _two_classes(scores: Mapping[str, str], first: int, second: int) -> Iterator[tuple[str, str]]:
    """With two classes, the accuracy leaves open only from which of them the errors come."""
    n, text = first + second, scores["ari"]
    possible = [
        ari(np.array([[first - lost, n - right - lost], [lost, second - (n - right - lost)]]))
        for right in _counts_behind(scores["accuracy"], "accuracy", n)
        for lost in range(max(0, n - right - second), min(first, n - right) + 1)
    ]
    if not possible or _is_among(text, possible):
        return
    forced = " to ".join(dict.fromkeys(f"{value:.3f}" for value in (min(possible), max(possible))))
    finding = (
        f"With these two classes, a clustering of accuracy {scores['accuracy']}% has an ARI of "
        f"{forced}."
    )
    if _is_among(shorter := text.removesuffix("0"), possible):
        finding += f" So {text} seems to be {shorter} with a zero added."
    yield "ari", finding


def _bounds(text: str) -> tuple[float, float]:
    """Allow for digits that were cut off, rounded, or rounded twice, as 78.348 is to 78.4."""
    step = 10.0 ** -decimals(text)
    return float(text) - 0.55 * step, float(text) + step


def _is_among(text: str, values: list[float]) -> bool:
    low, high = _bounds(text)
    return any(low <= value < high for value in values)


def _counts_behind(text: str, measure: str, n: int) -> list[int]:
    factor = 100 if measure == "accuracy" else 1
    return [count for count in range(n + 1) if _is_among(text, [factor * count / n])]
