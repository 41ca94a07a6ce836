"""How estimates are written in tables, and the notes that explain them."""

from collections.abc import Iterable, Sequence

import numpy as np

from mixmedoids.study.parts import Score
from mixmedoids.study.statistics.estimates import Estimate

INTERVALS = (
    "± is half of a 95% t interval, in which the simulated settings are fixed and each real set "
    "counts once."
)
SPREADS = "Brackets hold the central 95% of the replications of a single real set."
FAILURES_LEFT_OUT = (
    " A mean without the failed fits does not compare with the others; the table of pipelines does."
)
FAILURES_COUNTED = (
    " A fit that failed or has no score gets the worst score on its data (at most 0, if higher is "
    "better)."
)


def number(value: float) -> str:
    digits = 4 if 0.00005 <= abs(value) < 0.0005 else 3
    return f"{round(value, digits) + 0.0:.{digits}f}".replace("-", "−")


def estimate_text(estimate: Estimate, failed_share: float = 0) -> str:
    text = number(estimate.mean) if estimate.units else "no result"
    if estimate.high > estimate.low and estimate.is_spread:
        text += f" ({number(estimate.low)} to {number(estimate.high)})"
    elif estimate.high > estimate.low:
        text += f" ± {estimate.high - estimate.mean:.3f}"
    if failed_share > 0:
        text += f" ({100 * failed_share:.3g}% failed)"
    return text


def note_on(estimates: Iterable[Estimate]) -> str:
    """Explain just those forms that the table has."""
    forms = {estimate.is_spread for estimate in estimates if estimate.high > estimate.low}
    return " ".join(SPREADS if is_spread else INTERVALS for is_spread in sorted(forms))


def best_of(means: Sequence[float], score: Score) -> list[int]:
    """Return the positions of the best, as they are printed; none if there is no rival."""
    printed = np.round(means, 3) * (-1 if score.lower_is_better else 1)
    if np.count_nonzero(~np.isnan(printed)) < 2:
        return []
    return np.flatnonzero(printed == np.nanmax(printed)).tolist()
