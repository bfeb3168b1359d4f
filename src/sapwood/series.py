"""One column of a user's table once its type is known, whichever library or file it came from."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.columns import Kind


@dataclass(frozen=True)
class Measured:
    """Numbers, or moments as seconds since 1970. NaN is missing."""

    kind: Kind
    values: Array


@dataclass(frozen=True)
class Coded:
    """Anything else. A code is a place in `levels`, or -1 for a missing value."""

    codes: Array
    levels: list[Any]
    declared: bool = False
    """Whether the column's type lists the levels, as in ARFF or an Enum. Some may then be in no row."""


def spread(coded: Coded, by_level: Any, dtype: type = np.float64) -> Array:
    """Return for each row its level's float, or NaN."""
    return np.array([*by_level, math.nan], dtype).take(coded.codes)


def sort_levels(coded: Coded, drop_unused: bool = False) -> Coded:
    """Put the levels in their natural order: numbers, then text."""
    levels = coded.levels
    every_place = list(range(len(levels)))
    used = every_place
    if drop_unused:
        counts = np.bincount(coded.codes[coded.codes >= 0], minlength=len(levels))
        used = np.flatnonzero(counts).tolist()

    order = sorted(used, key=lambda place: _natural_key(levels[place]))
    if order == every_place:
        return coded
    new_places = np.full(len(levels) + 1, -1, np.int32)
    new_places[order] = np.arange(len(order))
    return Coded(new_places.take(coded.codes), [levels[place] for place in order])


def _natural_key(level: Any) -> tuple[int, Any]:
    return (0, level) if isinstance(level, Real) else (1, str(level))
