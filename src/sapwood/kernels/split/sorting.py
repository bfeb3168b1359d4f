"""One sort for small nodes, opened bins and levels. It is close to linear on values that are evenly spread."""

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.memory import at, wide
from sapwood.kernels.runtime import inlined, step
from sapwood.kernels.split.scratch import Sorter

_FEW = 12
"""So few values are sorted by insertion alone."""
_CROWDED = 24
"""A bucket of more values is sorted by itself first, which keeps the last pass of insertion short."""


@step
def sort_span(sorter: Sorter, start: int, end: int) -> None:
    """Sort the loose arrays from `start` to `end` into the same span of the others. No value is NaN."""
    loose_values = sorter.loose_values[start:end]
    loose_items = sorter.loose_items[start:end]
    values = sorter.values[start:end]
    items = sorter.items[start:end]
    n = values.size

    low = np.inf
    high = -np.inf
    if n > _FEW:
        for i in range(n):
            low = min(low, loose_values[i])
            high = max(high, loose_values[i])
    scale = bucket_scale(low, high, n)
    if scale == 0:
        for i in range(n):
            values[i] = loose_values[i]
            items[i] = loose_items[i]
        if low != high:
            _shell_sort(values, items)
        return

    # Count the values into `n` buckets of equal width.
    keys = sorter.keys
    buckets = sorter.buckets
    for i in range(n):
        keys[i] = int((loose_values[i] - low) * scale)
        buckets[i] = 0
    for i in range(n):
        buckets[keys[i]] += 1

    # Turn each count into the place where its bucket begins, and move the values there.
    filled = 0
    fullest = 0
    for i in range(n):
        count = wide(buckets[i])
        buckets[i] = filled
        filled += count
        fullest = max(fullest, count)
    for i in range(n):
        bucket = keys[i]
        place = buckets[bucket]
        values[place] = loose_values[i]
        items[place] = loose_items[i]
        buckets[bucket] = place + 1

    if fullest > _CROWDED:
        first = 0
        for i in range(n):
            last = wide(buckets[i])
            if last - first > _CROWDED:
                _shell_sort(values[first:last], items[first:last])
            first = last
    _insertion_pass(values, items, 1)


@inlined
def bucket_scale(low: float, high: float, n_buckets: int) -> float:
    """Return what maps `value - low` into `n_buckets`, or 0 if the range is empty, infinite or too narrow."""
    if low > -1e300 and high < 1e300 and high > low + 1e-290:
        return (n_buckets - 1) / (high - low)
    return 0.0


@step
def _shell_sort(values: Array, items: Array) -> None:
    ascending = 1
    while ascending < values.size and values[at(ascending - 1)] <= values[at(ascending)]:
        ascending += 1
    if ascending >= values.size:
        return
    gap = 1
    while gap * _FEW < values.size:
        gap = 3 * gap + 1
    while gap:
        _insertion_pass(values, items, gap)
        gap //= 3


@inlined
def _insertion_pass(values: Array, items: Array, gap: int) -> None:
    for i in range(gap, values.size):
        value = values[at(i)]
        if values[at(i - gap)] > value:
            item = items[at(i)]
            place = i
            while place >= gap and values[at(place - gap)] > value:
                values[at(place)] = values[at(place - gap)]
                items[at(place)] = items[at(place - gap)]
                place -= gap
            values[at(place)] = value
            items[at(place)] = item
