"""C4.5's pruning by estimated errors, with subtree raising."""

import math

import numpy as np

from sapwood.arrays import Array, Record
from sapwood.kernels.codes import C45_TIE, EMPTY, PRUNED, SPLIT
from sapwood.kernels.grow.partition import deal, tally
from sapwood.kernels.records import Rows, Table
from sapwood.kernels.runtime import inlined, kernel, step

PRUNING = np.dtype([("confidence", np.float64), ("z", np.float64), ("quantum", np.float64), ("raising", np.int64)])
VISIT = np.dtype(
    [("errors", np.float64), ("origin", np.int64), ("height", np.int64)]
    + [(name, np.int64) for name in ("trial_node", "trial_start", "trial_end", "stack")]
)
"""By node: its subtree's estimated errors, the grown node whose test it holds, and where its children's rows begin.
The other fields are two stacks."""
_MARGIN = 0.1 + C45_TIE


@step
def estimated_errors(class_weights: Array, pruning: Record) -> float:
    """Return the upper confidence limit on a leaf's errors."""
    whole, largest = 0.0, 0.0
    for weight in class_weights:
        whole, largest = whole + weight, max(largest, weight)
    if whole < C45_TIE:
        return 0.0
    errors, z = whole - largest, pruning["z"]
    at_least_one = max(errors, 1.0)
    if at_least_one + 0.5 >= whole:
        limit = max(whole, at_least_one)
    else:
        rate = (at_least_one + 0.5) / whole
        spread = z * math.sqrt(rate * (1 - rate) / whole + z * z / (4 * whole * whole))
        limit = whole * (rate + z * z / (2 * whole) + spread) / (1 + z * z / whole)
    if errors >= 1:
        return limit
    with_none = whole * (1 - math.exp(math.log(pruning["confidence"]) / whole))
    return with_none + errors * (limit - with_none)


@kernel
def prune_by_errors(
    nodes: Array,
    totals: Array,
    visits: Array,
    level_values: Array,
    level_branches: Array,
    prunings: Array,
    table: Table,
    rows: Rows,
) -> bool:
    """Prune bottom-up in place, and recount `totals`. Return False if `rows` proves too short.

    The root's rows arrive at the start of `rows`; each node on the path from it keeps its children's above its own.
    The last line of `totals` is scratch.
    """
    pruning, stack = prunings[0], visits["stack"]
    stack[0], depth, height = 0, 1, nodes[0]["end"]
    while depth:
        index = stack[depth - 1]
        node, visit = nodes[index], visits[index]
        first, start, end = node["first_child"], node["start"], node["end"]
        if not visit["height"]:
            tally(totals[index], start, end, table, rows)
            visit["errors"] = estimated_errors(totals[index, 0], pruning)
            if node["reason"] != SPLIT:
                node["reason"] = PRUNED if node["reason"] == EMPTY and end > start else node["reason"]
                depth -= 1
                continue
            visit["height"] = height
            height = deal(node, start, end, height, level_values, level_branches, pruning["quantum"], table, rows)
            if height > rows.entries.size:
                return False
            for branch in range(node["branches"]):
                child = nodes[first + branch]
                child["start"], child["end"] = rows.bounds[branch], rows.bounds[branch + 1]
                stack[depth], depth = first + branch, depth + 1
            continue

        height, visit["height"] = visit["height"], 0
        as_leaf, as_subtree, heaviest, most = visit["errors"], 0.0, first, 0.0
        for child_index in range(first, first + node["branches"]):
            as_subtree += visits[child_index]["errors"]
            weight = 0.0
            for amount in totals[child_index, 0]:
                weight += amount
            if weight > most - C45_TIE:
                heaviest, most = child_index, weight
        as_branch = np.inf
        if pruning["raising"] and nodes[heaviest]["reason"] == SPLIT:
            visits[0]["trial_node"], visits[0]["trial_start"], visits[0]["trial_end"] = heaviest, start, end
            as_branch = _try_branch(
                height, nodes, totals[-1], visits, level_values, level_branches, pruning, table, rows
            )
            if as_branch < 0:
                return False
        if as_leaf < min(as_subtree, as_branch) + _MARGIN:
            node["reason"] = PRUNED
        elif as_branch < as_subtree + _MARGIN:
            nodes[index] = nodes[heaviest]
            node["start"], node["end"], visit["origin"] = start, end, visits[heaviest]["origin"]
            continue
        else:
            visit["errors"] = as_subtree
        depth -= 1
    return True


@inlined
def _try_branch(
    height: int,
    nodes: Array,
    totals: Array,
    trials: Array,
    level_values: Array,
    level_branches: Array,
    pruning: Record,
    table: Table,
    rows: Rows,
) -> float:
    """Return the estimated errors of the first trial's subtree on its rows, or -1 for want of room above `height`."""
    errors, depth = 0.0, 1
    while depth:
        depth -= 1
        node, start, end = nodes[trials[depth]["trial_node"]], trials[depth]["trial_start"], trials[depth]["trial_end"]
        if node["reason"] != SPLIT:
            tally(totals, start, end, table, rows)
            errors += estimated_errors(totals[0], pruning)
            continue
        to = max(start, height)
        if (
            deal(node, start, end, to, level_values, level_branches, pruning["quantum"], table, rows)
            > rows.entries.size
        ):
            return -1.0
        for branch in range(node["branches"]):
            if rows.bounds[branch + 1] > rows.bounds[branch]:
                trial = trials[depth]
                trial["trial_node"] = node["first_child"] + branch
                trial["trial_start"], trial["trial_end"] = rows.bounds[branch], rows.bounds[branch + 1]
                depth += 1
    return errors
