"""Put numeric columns on one scale, on which neither skew nor a few far cells rule."""

from typing import NamedTuple

import numpy as np

from mixmedoids.compiled import kernel

SKEWED = 0.2  # of `_asymmetry`; an exponential column has 0.45
MARGIN = 0.25  # the tails begin this far beyond the central 90%, in units of its width
FAR = 1.0  # and a cell is far from here on
LEAST_GROUP = 5  # fewer far cells are never taken for a group of their own
LEAST_COLUMNS = 3  # with fewer, a row cannot spare a cell
_SHARES = np.array([0.02, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.98])


class Taming(NamedTuple):
    """A value x becomes (squash(bend(x)) - centre) / spread. Each field has an entry per column."""

    origin: np.ndarray
    unit: np.ndarray
    is_bent: np.ndarray  # bend(x) is (x - origin) / unit, and if this is set, the arcsinh of that
    low: np.ndarray  # squash leaves what lies between low and high as it is
    high: np.ndarray
    centre: np.ndarray
    spread: np.ndarray
    is_spiky: np.ndarray  # if set, a far cell is a stray value that says nothing of its row's group


def fit_taming(numeric: np.ndarray, columns: int) -> Taming:
    """`columns` counts the table's columns of all types."""
    count, ascending = len(numeric), np.sort(numeric, axis=1)
    origin, unit, is_bent = np.zeros(count), np.ones(count), np.zeros(count, bool)
    limits = np.tile([-1.0, 1.0], (count, 1))
    for index, filled in enumerate((~np.isnan(numeric)).sum(axis=1)):
        values = ascending[index, :filled]
        if filled == 0 or values[0] == values[-1]:
            origin[index] = values[0] if filled else 0
            continue
        quantiles = _quantiles(values)
        low, high = quantiles[[1, -2]] if quantiles[1] < quantiles[-2] else values[[0, -1]]
        bend = _bend_for(values, quantiles)
        origin[index], unit[index] = bend or (quantiles[4], high - low)
        is_bent[index] = bend is not None
        limits[index] = (np.array([low, high]) - origin[index]) / unit[index]
    low, high = np.where(is_bent[:, None], np.arcsinh(limits), limits).T
    margin, none = MARGIN * (high - low), np.zeros(count, bool)
    taming = Taming(
        origin, unit, is_bent, low - margin, high + margin, np.zeros(count), np.ones(count), none
    )
    squashed = tame(numeric, taming)
    if columns >= LEAST_COLUMNS:
        taming = taming._replace(is_spiky=_spiky_columns(numeric, squashed, taming))
    kept = without_spikes(squashed, taming)
    filled = np.maximum(1, (~np.isnan(kept)).sum(axis=1))
    centre = np.nansum(kept, axis=1) / filled
    spread = np.sqrt(np.nansum((kept - centre[:, None]) ** 2, axis=1) / filled)
    return taming._replace(centre=centre, spread=np.where(spread > 0, spread, 1.0))


def tame(numeric: np.ndarray, taming: Taming) -> np.ndarray:
    """The order of a column's values is kept."""
    values = _bent(numeric, taming)
    _squash(values, taming.low, taming.high, taming.centre, taming.spread)
    return values


def stretches(numeric: np.ndarray, taming: Taming) -> np.ndarray:
    """Return the values with their tails as they are; the central 90% lie within ±0.5."""
    values = _bent(numeric, taming).clip(-1e100, 1e100)
    values -= (taming.low + taming.high)[:, None] / 2
    values *= (1 + 2 * MARGIN) / (taming.high - taming.low)[:, None]
    return values


def _bent(numeric: np.ndarray, taming: Taming) -> np.ndarray:
    with np.errstate(over="ignore"):
        values = np.subtract(numeric, taming.origin[:, None], order="C")
        values /= taming.unit[:, None]
    for index in np.flatnonzero(taming.is_bent):
        np.arcsinh(values[index], out=values[index])
    return values


def without_spikes(tamed: np.ndarray, taming: Taming) -> np.ndarray:
    if not taming.is_spiky.any():
        return tamed
    return np.where(_far_cells(tamed, taming) & taming.is_spiky[:, None], np.nan, tamed)


def _quantiles(ascending: np.ndarray) -> np.ndarray:
    """Round towards the middle, so that even in a short column the extremes do not count."""
    last = len(ascending) - 1
    from_end = np.minimum(np.ceil(np.minimum(_SHARES, 1 - _SHARES) * last - 1e-9), last // 2)
    return ascending[np.where(_SHARES <= 0.5, from_end, last - from_end).astype(int)]


def _asymmetry(quantiles: np.ndarray) -> float:
    """From -1 to 1: how much further the upper quantiles lie from the median than the lower."""
    above, below = (quantiles[5:8] - quantiles[4]).sum(), (quantiles[4] - quantiles[1:4]).sum()
    return float((above - below) / (above + below)) if above + below > 0 else 0.0


def _bend_for(values: np.ndarray, quantiles: np.ndarray) -> tuple[float, float] | None:
    """Return the origin and unit of a logarithm that evens out a skewed column."""
    asymmetry = _asymmetry(quantiles)
    if abs(asymmetry) <= SKEWED:
        return None
    if asymmetry < 0:
        mirrored = _bend_for(-values[::-1], -quantiles[::-1])
        return mirrored and (-mirrored[0], mirrored[1])
    edge, quartile, median = quantiles[[0, 3, 4]]
    if 0 <= edge <= median - edge:  # an amount that starts near zero
        origin = 0.0
    elif quartile - edge <= median - quartile and _thins_out(values):  # a sharp edge elsewhere
        origin = edge - 0.25 * (quartile - edge)
    else:
        return None
    above = values[np.searchsorted(values, origin, "right") :]
    return float(origin), float(above[len(above) // 10] - origin)


def _thins_out(ascending: np.ndarray) -> bool:
    """A tail grows ever thinner, whereas a second, smaller group is dense again after a gap."""
    steps = np.diff(ascending[np.linspace(0, 0.95 * (len(ascending) - 1), 10).astype(int)])
    return bool(steps[-1] >= 0.5 * steps.max())


def _far_cells(tamed: np.ndarray, taming: Taming) -> np.ndarray:
    width = (taming.high - taming.low) / (1 + 2 * MARGIN)
    beyond = (FAR - MARGIN) * width
    reach = beyond * MARGIN * width / (beyond + MARGIN * width)  # as squashed
    low = (taming.low - reach - taming.centre) / taming.spread
    high = (taming.high + reach - taming.centre) / taming.spread
    return (tamed < low[:, None]) | (tamed > high[:, None])


def _spiky_columns(numeric: np.ndarray, squashed: np.ndarray, taming: Taming) -> np.ndarray:
    """Far cells may be a small group instead: if their rows are far in other columns too, or if
    they lie close together and no other column has any."""
    far = _far_cells(squashed, taming)
    is_spiky, far_in_row = far.sum(axis=1) > 0, far.sum(axis=0)
    columns = np.flatnonzero(is_spiky)
    for index in columns:
        if len(cells := numeric[index, far[index]]) < LEAST_GROUP:
            continue
        if len(columns) == 1:
            usual, (lower, upper) = numeric[index, ~far[index]], _quantiles(np.sort(cells))[[3, 5]]
            is_spiky[index] = upper - lower > 0.25 * (np.nanmax(usual) - np.nanmin(usual))
        else:
            is_far_elsewhere = far_in_row > far[index]
            by_chance = is_far_elsewhere.mean()
            is_spiky[index] = is_far_elsewhere[far[index]].mean() < (1 + by_chance) / 2
    return is_spiky


@kernel
def _squash(
    values: np.ndarray, low: np.ndarray, high: np.ndarray, centre: np.ndarray, spread: np.ndarray
) -> None:
    """Bend each tail towards a limit one more margin away, and standardise."""
    for column in range(len(values)):
        cells, bottom, top = values[column], low[column], high[column]
        room, shift = (top - bottom) * MARGIN / (1 + 2 * MARGIN), centre[column]
        factor = 1.0 / spread[column]
        for i in range(len(cells)):
            inside = min(max(cells[i], bottom), top)
            beyond = min(max(cells[i] - inside, -1e100), 1e100)
            squashed = inside + beyond * room / (abs(beyond) + room)
            cells[i] = (squashed - shift) * factor if cells[i] == cells[i] else np.nan
