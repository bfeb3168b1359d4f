"""One sort for small nodes, opened bins and levels. It is close to linear on values that are evenly spread."""

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.memory import at, wide
from sapwood.kernels.records import Sorter
from sapwood.kernels.runtime import inlined, step

_FEW = 12
_CROWDED = 24


@step
def sort_span(sorter: Sorter, start: int, end: int) -> None:
    """Sort the loose arrays from `start` to `end` into the same span of the others. No value is NaN."""
    loose_values, loose_items = sorter.loose_values[start:end], sorter.loose_items[start:end]
    values, items = sorter.values[start:end], sorter.items[start:end]
    n = values.size
    low, high = np.inf, -np.inf
    if n > _FEW:
        for i in range(n):
            low, high = min(low, loose_values[i]), max(high, loose_values[i])
    scale = bucket_scale(low, high, n)
    if scale == 0:
        for i in range(n):
            values[i], items[i] = loose_values[i], loose_items[i]
        if low != high:
            _shell_sort(values, items)
        return

    keys, buckets = sorter.keys, sorter.buckets
    for i in range(n):
        keys[i], buckets[i] = int((loose_values[i] - low) * scale), 0
    for i in range(n):
        buckets[keys[i]] += 1
    filled, fullest = 0, 0
    for i in range(n):
        count = wide(buckets[i])
        buckets[i] = filled
        filled, fullest = filled + count, max(fullest, count)
    for i in range(n):
        bucket = keys[i]
        place = buckets[bucket]
        values[place], items[place] = loose_values[i], loose_items[i]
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
            item, place = items[at(i)], i
            while place >= gap and values[at(place - gap)] > value:
                values[at(place)], items[at(place)] = values[at(place - gap)], items[at(place - gap)]
                place -= gap
            values[at(place)], items[at(place)] = value, item
