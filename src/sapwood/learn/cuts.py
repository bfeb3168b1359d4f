"""Chooses the one number that stands for a gap between two values: it is stored, used, drawn and exported."""

import math
from functools import lru_cache

import numpy as np

from sapwood.arrays import Array
from sapwood.columns import SECONDS_PER_DAY, Kind

FAR = 1e308
"""The cut between the finite values and an infinite one."""
_TIME_STEPS = {"date": (SECONDS_PER_DAY, 1), "datetime": (1,)}
"""What a cut between two moments is rounded up to, in seconds: the first of these that stays in the gap."""


@lru_cache(maxsize=4096)
def place_cut(low: float, high: float, kind: Kind = "number") -> float:
    """Return a cut with `low < cut <= high`: the midpoint, in the fewest digits (six or more) that stay near it."""
    if math.isinf(low) or math.isinf(high):
        return _beside_infinity(low, high)
    middle = low / 2 + high / 2
    # Between adjacent floats the midpoint can round down to `low`, and `<` would then send both values right.
    if not low < middle < high:
        return high

    if kind in _TIME_STEPS:
        for step in _TIME_STEPS[kind]:
            cut = float(math.ceil(middle / step) * step)
            if cut <= high:
                return cut
        return high

    slack = high / 100 - low / 100
    for digits in range(6, 17):
        cut = float(f"{middle:.{digits}g}")
        if abs(cut - middle) <= slack and low < cut <= high:
            return cut
    return middle


def _beside_infinity(low: float, high: float) -> float:
    if not math.isinf(low):
        cut = FAR
    elif not math.isinf(high):
        cut = -FAR
    else:
        cut = 0.0
    return min(max(cut, math.nextafter(low, math.inf)), high)


def observed_cuts(low: Array, high: Array, column: Array) -> Array:
    """Return C4.5's cuts, for `x <= cut`: the largest value of the ascending `column` not above each midpoint."""
    with np.errstate(invalid="ignore", over="ignore"):
        # The slack admits 0.2 as the midpoint of 0.1 and 0.3, wherever their sum happens to round.
        reach = (low / 2 + high / 2) + (high / 2 - low / 2) * 1e-6
    reach = np.where(np.isfinite(reach) & (reach < high) & (reach >= low), reach, low)
    cuts = column[np.searchsorted(column, reach, side="right") - 1]
    return np.where(np.isneginf(cuts) & (high > -FAR), -FAR, cuts)
