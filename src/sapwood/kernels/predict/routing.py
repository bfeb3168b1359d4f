"""Sends rows down a tree."""

import numpy as np

from sapwood.arrays import Array, Record
from sapwood.kernels.codes import CUT, IS_MISSING, LEAF, STOP
from sapwood.kernels.memory import at, prefetch, read, wide
from sapwood.kernels.runtime import inlined, kernel

ROUTE = np.dtype(
    [
        ("cut", np.float64),
        ("column", np.int32),
        ("first_child", np.int32),
        ("branches", np.int32),
        ("test", np.int32),
        ("missing", np.int32),
        ("unseen", np.int32),
        ("level_start", np.int32),
        ("level_count", np.int32),
    ]
)
UNPLACED = -3

STEP = np.dtype([("cut", np.float64), ("column", np.uint32), ("child", np.uint32)])
"""The little that an ordinary step down needs. A leaf has no cut and is its own child."""
NOT_A_CUT = 2**32 - 1
"""The `child` of a node whose test is in its `ROUTE`."""
MOVING = np.dtype([(name, np.uint32) for name in ("row", "place", "node", "before")])
BLOCK = 64
"""Rows descend this many in step, so that their cache misses overlap."""
_STEPS_BETWEEN_SWEEPS = 3


@inlined
def find_level(level_values: Array, start: int, count: int, value: float) -> int:
    """Return the place of `value` among `count` ascending values from `start`, or -1. `count` is at least 1."""
    while count > 1:
        half = count >> 1
        start += half * (level_values[at(start + half)] <= value)
        count -= half
    return start if level_values[at(start)] == value else -1


@inlined
def branch_of(route: Record, level_values: Array, level_branches: Array, value: float) -> int:
    """Return the branch that a node's test gives `value`, or `UNPLACED` if that is missing or unseen."""
    if route["test"] == CUT and value == value:
        return int(value >= route["cut"])
    if value != value:
        return UNPLACED
    if route["test"] == IS_MISSING:
        return 0
    place = find_level(level_values, wide(route["level_start"]), wide(route["level_count"]), value)
    return UNPLACED if place < 0 else wide(level_branches[at(place)])


@kernel
def descend(
    steps: Array,
    routes: Array,
    level_values: Array,
    level_branches: Array,
    layout: Array,
    rows: Array,
    first_row: int,
    first_steps: int,
    ends: Array,
    detours: Array,
    moving: Array,
) -> None:
    """Write into `ends` the node at which each row ends: a leaf, or a node that stops or shares it.

    The rows are `rows` or, if that is empty, those from `first_row` on. Unless `detours` is empty, it arrives filled
    with -1 and gets the first node at which the row's value was missing or unseen. `moving` is scratch of `BLOCK`.
    Every row takes `first_steps` steps, at least 1, before any is checked for having arrived.
    """
    for start in range(0, ends.size, BLOCK):
        n_moving = min(BLOCK, ends.size - start)
        for i in range(n_moving):
            moving[i]["place"], moving[i]["node"] = start + i, 0
            moving[i]["row"] = wide(rows[at(start + i)]) if rows.size else first_row + start + i
        n_steps = first_steps
        while n_moving:
            # Rows that have arrived are swept out in a separate pass: doing it at each step took twice as long.
            for _ in range(n_steps):
                for i in range(n_moving):
                    entry = moving[i]
                    step = steps[entry["node"]]
                    column = layout[step["column"]]
                    value = read(column["address"], column["stride"], column["width"], wide(entry["row"]))
                    prefetch(column["address"] + (wide(entry["row"]) + BLOCK) * column["stride"])
                    child = wide(step["child"]) + (value >= step["cut"])
                    if (step["child"] == NOT_A_CUT) | (value != value):
                        child = _unusual_step(
                            entry, routes[entry["node"]], level_values, level_branches, value, detours
                        )
                    entry["before"], entry["node"] = entry["node"], child
            still_moving, n_steps = 0, _STEPS_BETWEEN_SWEEPS
            for i in range(n_moving):
                row, place, node = moving[i]["row"], moving[i]["place"], moving[i]["node"]
                goes_on = (node != moving[i]["before"]) & (node != steps[node]["child"])
                ends[place], entry = node, moving[at(still_moving)]
                entry["row"], entry["place"], entry["node"] = row, place, node
                still_moving += goes_on
            n_moving = still_moving


@inlined
def _unusual_step(
    entry: Record, route: Record, level_values: Array, level_branches: Array, value: float, detours: Array
) -> int:
    """Return the child that takes a category or a missing value, or the node itself if the row ends there."""
    branch = STOP if route["test"] == LEAF else branch_of(route, level_values, level_branches, value)
    if branch == UNPLACED:
        if detours.size and detours[entry["place"]] < 0:
            detours[entry["place"]] = entry["node"]
        branch = route["unseen"] if value == value else route["missing"]
    return wide(entry["node"]) if branch < 0 else route["first_child"] + branch


@kernel
def blend(
    routes: Array,
    level_values: Array,
    level_branches: Array,
    layout: Array,
    rows: Array,
    shares: Array,
    probabilities: Array,
    blended: Array,
    stack: Array,
    stack_weights: Array,
) -> None:
    """Add into the zeroed `blended` each row's class scores, following every branch where a test cannot place it.

    `shares` is each node's part of its parent's training weight. The two stacks are scratch, one entry a node.
    """
    for i in range(rows.size):
        stack[0], stack_weights[0], height = 0, 1.0, 1
        while height:
            height -= 1
            node, weight = stack[height], stack_weights[height]
            route = routes[node]
            if route["test"] == LEAF:
                for k in range(blended.shape[1]):
                    blended[i, k] += weight * probabilities[node, k]
                continue
            column = layout[route["column"]]
            value = read(column["address"], column["stride"], column["width"], wide(rows[i]))
            branch = branch_of(route, level_values, level_branches, value)
            if branch != UNPLACED:
                stack[height] = route["first_child"] + branch
                height += 1
                continue
            for child in range(route["first_child"], route["first_child"] + route["branches"]):
                if shares[child] > 0:
                    stack[height], stack_weights[height] = child, weight * shares[child]
                    height += 1
