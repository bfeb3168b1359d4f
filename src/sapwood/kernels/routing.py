"""Sends rows down a tree."""

import numpy as np

from sapwood.kernels.memory import Array, Record, at, read
from sapwood.kernels.runtime import inlined, kernel

LEAF, CUT, LEVELS, IS_MISSING = range(4)
"""What a node tests."""
STOP, SHARE = -1, -2
"""Besides a branch number, what may become of a row that a test cannot place."""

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
BLOCK = 256
"""Rows descend this many in step, so that their cache misses overlap."""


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
    place = find_level(level_values, np.int64(route["level_start"]), np.int64(route["level_count"]), value)
    return UNPLACED if place < 0 else np.int64(level_branches[at(place)])


@kernel
def descend(
    routes: Array,
    level_values: Array,
    level_branches: Array,
    layout: Array,
    rows: Array,
    first_row: int,
    ends: Array,
    detours: Array,
    moving: Array,
) -> None:
    """Write into `ends` the node at which each row ends: a leaf, or a node that stops or shares it.

    The rows are `rows` or, if that is empty, those from `first_row` on. Unless `detours` is empty, it arrives filled
    with -1 and gets the first node at which the row's value was missing or unseen. `moving` is scratch of `BLOCK`.
    """
    for start in range(0, ends.size, BLOCK):
        block = ends[start : start + BLOCK]
        for i in range(block.size):
            block[i] = 0
            moving[i] = i
        n_moving = block.size if routes[0]["test"] != LEAF else 0
        while n_moving:
            still_moving = 0
            for turn in range(n_moving):
                i = moving[turn]
                node = block[at(i)]
                route = routes[at(node)]
                column = layout[at(route["column"])]
                row = np.int64(rows[at(start + i)]) if rows.size else first_row + start + i
                value = read(column["address"], column["stride"], column["width"], row)
                branch = branch_of(route, level_values, level_branches, value)
                if branch == UNPLACED:
                    if detours.size and detours[start + i] < 0:
                        detours[start + i] = node
                    branch = route["unseen"] if value == value else route["missing"]
                    if branch < 0:
                        continue
                child = route["first_child"] + branch
                block[at(i)] = child
                moving[at(still_moving)] = i
                still_moving += routes[at(child)]["test"] != LEAF
            n_moving = still_moving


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
            value = read(column["address"], column["stride"], column["width"], np.int64(rows[i]))
            branch = branch_of(route, level_values, level_branches, value)
            if branch != UNPLACED:
                stack[height] = route["first_child"] + branch
                height += 1
                continue
            for child in range(route["first_child"], route["first_child"] + route["branches"]):
                if shares[child] > 0:
                    stack[height], stack_weights[height] = child, weight * shares[child]
                    height += 1
