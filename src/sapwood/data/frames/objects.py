"""Reading a column of Python objects."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.columns import EPOCH, SECONDS_PER_DAY
from sapwood.series import Coded, Measured, spread

_PLAIN_NUMBERS = {int, float, type(None)}


def read_objects(items: Sequence[Any]) -> Measured | Coded:
    starts_plain = len(items) > 0 and type(items[0]) in _PLAIN_NUMBERS
    if starts_plain and set(map(type, items)) <= _PLAIN_NUMBERS:
        return Measured("number", np.array(items, np.float64))
    return measure_if_possible(code_objects(items))


def code_objects(items: Sequence[Any]) -> Coded:
    """Treat each distinct object as a level, in order of first appearance."""
    places: defaultdict[Any, int] = defaultdict(itertools.count().__next__)
    try:
        codes = np.fromiter(map(places.__getitem__, items), np.int32, len(items))
    except TypeError as error:
        raise TypeError(f"Every argument must be a string, a number, a date or None ({error}).") from error

    is_level = np.array([not _is_missing(item) for item in places], np.bool_)
    if not is_level.all():
        new_places = np.where(is_level, is_level.cumsum() - 1, -1)
        codes = new_places.take(codes)
    levels = itertools.compress(places, is_level)
    return Coded(codes, [level.item() if isinstance(level, np.generic) else level for level in levels])


def measure_if_possible(coded: Coded) -> Measured | Coded:
    """Objects that are all numbers, or all dates, are measurements."""
    if all(map(is_number, coded.levels)):
        return Measured("number", spread(coded, [float(level) for level in coded.levels]))
    if all(isinstance(level, date) for level in coded.levels):
        return as_moments(spread(coded, [seconds(level) for level in coded.levels]))
    return coded


def is_number(item: object) -> bool:
    return isinstance(item, Real | Decimal) and not isinstance(item, bool)


def seconds(moment: date) -> float:
    """Return the seconds since 1970, in UTC if the moment has a zone."""
    if not isinstance(moment, datetime):
        return float((moment - EPOCH.date()).days * SECONDS_PER_DAY)
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return (moment - EPOCH).total_seconds()


def as_moments(seconds_since_1970: Array) -> Measured:
    """Moments that are all at midnight are dates."""
    has_times = (seconds_since_1970 % SECONDS_PER_DAY > 0).any()
    return Measured("datetime" if has_times else "date", seconds_since_1970)


def _is_missing(item: Any) -> bool:
    # pandas.NA answers every comparison with itself.
    equals_itself = item == item
    return item is None or not (equals_itself is True or equals_itself is np.True_)
