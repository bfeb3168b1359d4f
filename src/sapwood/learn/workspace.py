"""Allocates the arrays that the growing kernels work in. Pages that a tree never needs are never touched."""

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels import codes, records
from sapwood.kernels.grow.binning import MOST_EDGES
from sapwood.kernels.records import Growth, Orderings, Rows, Scratch, Sorter
from sapwood.learn.plan import Plan

_HISTOGRAM_BYTES = 128 * 1024**2
"""Held by waiting nodes, in one tree. A node that finds no slot counts its rows again when its turn comes."""
_MOST_HISTOGRAMS = 256
_BIN_ROOM = MOST_EDGES + 2


def is_weighted(plan: Plan) -> bool:
    return plan.shares_rows or len(plan.weighting.weights) > 0


def most_branches(plan: Plan) -> int:
    return 3 if plan.recipe.categories == codes.BY_SUBSET else max(3, int(plan.level_room.max()))


def make_rows(plan: Plan, entries: Array, largest_node: int) -> Rows:
    """`entries` starts with the plan's rows, and becomes the kernels' own."""
    with_shares, rows, weights = plan.shares_rows, plan.weighting.rows, plan.weighting.weights
    shares = np.empty(len(entries) if with_shares else 0)
    if with_shares:
        shares[: len(rows)] = weights[rows] if len(weights) else 1.0
    n_bounds = most_branches(plan) + 2
    return Rows(
        entries=entries,
        shares=shares,
        spare_entries=np.empty(largest_node, np.uint32),
        spare_shares=np.empty(largest_node if with_shares else 0),
        branches=np.empty(largest_node, np.uint32),
        bounds=np.empty(n_bounds, np.int64),
        branch_weights=np.empty(n_bounds),
        bin_branches=np.empty(_BIN_ROOM, np.int64),
    )


def make_growth(plan: Plan, roots: Array, n_nodes: int, n_working: int) -> Growth:
    n_classes, n_bins = plan.dataset.target.n_statistics, len(plan.table.edges)
    lines = n_classes + is_weighted(plan)
    n_slots = max(2, min(n_nodes // 2 + 2, _MOST_HISTOGRAMS, _HISTOGRAM_BYTES // (8 * lines * n_bins + 1)))
    progress = np.zeros(1, records.PROGRESS)
    progress["n_roots"] = progress["n_nodes"] = len(roots)
    progress["n_free_slots"] = n_slots - 1
    n_levels = 4 * int(plan.rules[0]["most_levels"])
    return Growth(
        rules=plan.rules.copy(),
        progress=progress,
        nodes=extended(roots, n_nodes),
        totals=np.empty((n_nodes, 2 if len(plan.weighting.weights) else 1, n_classes)),
        level_values=np.empty(n_levels),
        level_branches=np.empty(n_levels, np.int32),
        queue=np.empty(n_nodes, np.int64),
        split_order=np.empty(n_nodes, np.int64),
        histograms=np.empty((n_slots, lines, n_bins)),
        free_slots=np.arange(n_slots - 1, 0, -1),
        working_nodes=np.empty(n_working, np.int64),
        working=np.empty((n_working, len(plan.level_room)), records.FOUND),
    )


def make_scratch(plan: Plan, largest_node: int) -> tuple[Scratch, Sorter, Orderings]:
    n_classes = plan.dataset.target.n_statistics
    n_levels = min(int(plan.rules[0]["most_levels"]), largest_node) + 2
    n_groups, n_sums = max(_BIN_ROOM, n_levels), n_classes + records.INFORMATION + 1
    found_values = np.empty(plan.level_room.sum())
    found_branches = np.empty(len(found_values), np.int32)
    for j, levels in plan.declared_levels.items():
        start = plan.table.columns[j]["level_start"]
        found_values[start : start + len(levels)] = levels
        found_branches[start : start + len(levels)] = np.arange(len(levels))
    scratch = Scratch(
        scope=np.zeros(1, records.SCOPE),
        present=np.empty(n_classes, np.uint32),
        local=np.empty(n_classes, np.uint32),
        weights=np.empty(plan.dataset.n_rows) if plan.shares_rows else plan.weighting.weights,
        sums=np.empty((records.LEFT + 1, n_sums)),
        running=np.empty((n_groups, n_sums)),
        group_values=np.empty(n_groups),
        group_bins=np.empty(_BIN_ROOM, np.uint32),
        cursors=np.empty(_BIN_ROOM, np.int64),
        found=np.zeros(len(plan.level_room), records.FOUND),
        found_values=found_values,
        found_branches=found_branches,
    )
    size = largest_node + 2
    sorter = Sorter(np.empty(size), np.empty(size, np.uint32), np.empty(size), *np.empty((3, size), np.uint32))
    orders, positions = np.empty((n_classes, n_levels), np.uint32), np.empty(n_classes, np.int64)
    return scratch, sorter, Orderings(orders, positions, np.empty((2, n_classes)), np.empty(n_levels, np.bool_))


def extended(array: Array, length: int) -> Array:
    """Return a copy of `array`, padded with zeros to `length`."""
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer
