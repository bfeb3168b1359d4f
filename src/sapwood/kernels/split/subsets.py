"""Finds the best way to part a column's levels in two.

It is exact for two classes, and for up to `MAX_EXHAUSTIVE_LEVELS` levels. Beyond that it takes the best of MATLAB's
orderings: by each class's share, by the first principal component, and by pulling pure levels left.
"""

import math

import numpy as np

from sapwood.arrays import Array, Record
from sapwood.kernels.codes import IS_MISSING, LEVELS
from sapwood.kernels.memory import wide
from sapwood.kernels.records import (
    LEFT,
    MAX_EXHAUSTIVE_LEVELS,
    MISSING,
    NO_GAIN_FOUND,
    POOL,
    SIZE,
    WEIGHT,
    Orderings,
    Scratch,
    Sorter,
)
from sapwood.kernels.runtime import step
from sapwood.kernels.split.criteria import gain_of, leaves_enough
from sapwood.kernels.split.groups import zero_sums
from sapwood.kernels.split.sorting import sort_span

_MOST_CLASSES_ORDERED_SINGLY = 4
_POWER_STEPS = 20


@step
def search_subsets(
    n_levels: int,
    learns_side: bool,
    found: Record,
    sides: Array,
    xlogx: Array,
    scratch: Scratch,
    sorter: Sorter,
    orderings: Orderings,
) -> None:
    """Fill `found`, and `sides` with each level's branch. If `learns_side`, missing values count as one more level."""
    k, running, missing = scratch.scope[0]["k"], scratch.running, scratch.sums[MISSING]
    n_groups = n_levels
    if learns_side and missing[k + WEIGHT] > 0:
        for j in range(k + SIZE + 1):
            running[n_levels + 1, j] = running[n_levels, j] + missing[j]
        n_groups += 1
    if n_groups < 2:
        return
    sides = sides[:n_groups]
    # A limit on leaves can rule out the best prefix of an order, so two classes are then no longer a special case.
    limited = learns_side and (scratch.scope[0]["min_size"] > 1 or scratch.scope[0]["min_weight"] > 0)
    if n_levels <= MAX_EXHAUSTIVE_LEVELS and (k > 2 or limited):
        _try_every_subset(found, sides, xlogx, scratch)
    else:
        _try_orderings(found, sides, xlogx, scratch, sorter, orderings)
    if found["gain"] == NO_GAIN_FOUND:
        return

    flipped, n_right = sides[0], 0
    found["left_weight"] = 0.0
    for group in range(n_groups):
        sides[group] ^= flipped
        n_right += sides[group]
        if sides[group] == 0:
            found["left_weight"] += running[group + 1, k + WEIGHT] - running[group, k + WEIGHT]
    found["test"], found["level_count"] = LEVELS, n_levels
    if n_groups > n_levels:
        found["missing"] = sides[n_levels]
        if n_right == 1 and sides[n_levels] == 1:
            found["test"], found["level_count"] = IS_MISSING, 0


@step
def _move(group: int, sign: float, xlogx: Array, scratch: Scratch) -> float:
    """Move a group to the left (or back, if `sign` is -1) and return the gain, or -inf if a side is too small."""
    scope, left, pool = scratch.scope[0], scratch.sums[LEFT], scratch.sums[POOL]
    k = scope["k"]
    for j in range(k + SIZE + 1):
        left[j] += sign * (scratch.running[group + 1, j] - scratch.running[group, j])
    if leaves_enough(scope, left[k + SIZE], left[k + WEIGHT], pool):
        return gain_of(scope["criterion"], left, pool, k, xlogx)
    return -np.inf


@step
def _try_every_subset(found: Record, sides: Array, xlogx: Array, scratch: Scratch) -> None:
    """Walk a Gray code, which moves one level a step. The last level stays on the right."""
    zero_sums(scratch.sums[LEFT], scratch.scope[0]["k"])
    subset, best_subset = 0, 0
    for count in range(1, 1 << (sides.size - 1)):
        group = wide(0)
        while not (count >> group) & 1:
            group += 1
        subset ^= 1 << group
        candidate = _move(group, 1.0 if (subset >> group) & 1 else -1.0, xlogx, scratch)
        if candidate > found["gain"] + scratch.scope[0]["tolerance"]:
            found["gain"], best_subset = candidate, subset
    for group in range(sides.size):
        sides[group] = 1 - ((best_subset >> group) & 1)


@step
def _try_orderings(
    found: Record, sides: Array, xlogx: Array, scratch: Scratch, sorter: Sorter, orderings: Orderings
) -> None:
    k, n_groups = scratch.scope[0]["k"], sides.size
    axis = orderings.axes[0, :k]
    n_orders = 1 if k == 2 else k
    for ordering in range(n_orders + 2 * (k > 2)):
        order = sorter.items[:n_groups]
        if ordering < n_orders:
            for group in range(n_groups):
                sorter.loose_values[group] = -_share(scratch.running, group, ordering, k)
        elif ordering == n_orders:
            _principal_axis(n_groups, axis, orderings.axes[1, :k], scratch)
            for group in range(n_groups):
                sorter.loose_values[group] = _project(group, axis, scratch)
        if ordering <= n_orders:
            for group in range(n_groups):
                sorter.loose_items[group] = group
            sort_span(sorter, wide(0), n_groups)
        else:
            _pull_left(order, xlogx, scratch, orderings)
        if ordering < n_orders:
            for place in range(n_groups):
                orderings.orders[ordering, place] = order[place]
        if ordering >= n_orders or k <= _MOST_CLASSES_ORDERED_SINGLY:
            _try_prefixes(order, found, sides, xlogx, scratch)


@step
def _try_prefixes(order: Array, found: Record, sides: Array, xlogx: Array, scratch: Scratch) -> None:
    zero_sums(scratch.sums[LEFT], scratch.scope[0]["k"])
    best_length = 0
    for place in range(order.size - 1):
        candidate = _move(wide(order[place]), 1.0, xlogx, scratch)
        if candidate > found["gain"] + scratch.scope[0]["tolerance"]:
            found["gain"], best_length = candidate, place + 1
    if best_length:
        for place in range(order.size):
            sides[order[place]] = place >= best_length


@step
def _share(running: Array, group: int, j: int, k: int) -> float:
    return (running[group + 1, j] - running[group, j]) / (running[group + 1, k + WEIGHT] - running[group, k + WEIGHT])


@step
def _project(group: int, axis: Array, scratch: Scratch) -> float:
    """Return how far along `axis` a level's class shares lie from the node's."""
    k, running, pool = axis.size, scratch.running, scratch.sums[POOL]
    own, usual = 0.0, 0.0
    for j in range(k):
        own += axis[j] * (running[group + 1, j] - running[group, j])
        usual += axis[j] * pool[j]
    return own / (running[group + 1, k + WEIGHT] - running[group, k + WEIGHT]) - usual / pool[k + WEIGHT]


@step
def _principal_axis(n_groups: int, axis: Array, next_axis: Array, scratch: Scratch) -> None:
    """Find the first principal component of the levels' weighted class shares by the power method."""
    running = scratch.running
    for j in range(axis.size):
        axis[j] = math.sqrt(j + 1.0)  # Uneven, so that no symmetry of the table makes it orthogonal to the answer.
    for _ in range(_POWER_STEPS):
        for j in range(axis.size):
            next_axis[j] = 0.0
        for group in range(n_groups):
            # The weighted projections sum to zero, so the class weights need no centring here.
            projection = _project(group, axis, scratch)
            for j in range(axis.size):
                next_axis[j] += projection * (running[group + 1, j] - running[group, j])
        largest = 0.0
        for j in range(axis.size):
            largest = max(largest, abs(next_axis[j]))
        if largest == 0:
            return
        for j in range(axis.size):
            axis[j] = next_axis[j] / largest


@step
def _pull_left(order: Array, xlogx: Array, scratch: Scratch, orderings: Orderings) -> None:
    """Fill `order` by moving, each time, whichever class's purest remaining level gives the best gain."""
    scope, moved, positions = scratch.scope[0], orderings.moved, orderings.positions
    k, left = scope["k"], scratch.sums[LEFT]
    zero_sums(left, k)
    for group in range(order.size):
        moved[group] = False
    for j in range(k):
        positions[j] = 0
    for place in range(order.size):
        best, best_group = -np.inf, -1
        for j in range(k):
            while moved[orderings.orders[j, positions[j]]]:
                positions[j] += 1
            group = wide(orderings.orders[j, positions[j]])
            candidate = _move(group, 1.0, xlogx, scratch)
            for channel in range(k + SIZE + 1):
                left[channel] -= scratch.running[group + 1, channel] - scratch.running[group, channel]
            if best_group < 0 or candidate > best:
                best, best_group = candidate, group
        order[place], moved[best_group] = best_group, True
        _move(best_group, 1.0, xlogx, scratch)
