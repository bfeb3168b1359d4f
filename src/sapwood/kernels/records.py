"""The codes and records that the growing kernels share.

All weights are multiples of one power of two (`quantum`), small enough that every sum of them is exact. So it does
not matter in what order rows are added, or whether a total was counted or found by subtraction.
"""

from typing import NamedTuple

import numpy as np

from sapwood.arrays import Array

MAX_EXHAUSTIVE_LEVELS = 10
MASK_BITS = 62
NO_GAIN_FOUND = -1e300
"""Finite, so that it can be subtracted from itself."""

TOTAL, POOL, MISSING, LEFT = range(4)
"""The rows of `Scratch.sums`. `POOL` is what the two sides of a cut share between them."""
WEIGHT, SIZE, INFORMATION = range(3)
"""A vector of sums holds the weight of each of the node's `k` classes, then these, at `k + WEIGHT` and so on.
`SIZE` is what leaf limits count: rows, or weight for C4.5. `INFORMATION` is weight times entropy."""


def _record(floats: str = "", integers: str = "") -> np.dtype:
    return np.dtype([(name, np.float64) for name in floats.split()] + [(name, np.int64) for name in integers.split()])


BINNING = _record("low scale", "first_bin n_bins exact steps")
"""A column's bins, the last for missing values. `exact`: each other bin holds one value. One bin: not binned."""

COLUMN = _record("gap", "method first_bin n_bins exact level_start n_declared averaged")
"""How one tree treats a column. `n_bins` is 0 if its histogram is not to be used. A cut needs more than `gap`."""

RULES = _record(
    "min_leaf min_weight quantum rows_per_class key_unit",
    "criterion missing_policy zero_gain gain_ratio declared_classes thorough order max_splits max_depth min_split "
    "defer_below most_levels",
)

PROGRESS = _record("", "n_roots n_planted n_nodes n_levels n_queued n_splits n_free_slots n_working rows_needed")

NODE = _record(
    "low cut gain working_budget average_gain",
    "start end depth layer key searched first_child branches test column missing saw_missing level_start level_count "
    "slot reason constant",
)
"""`start` and `end` bound its rows. `low` and `cut` are the values on the two sides of the gap that a cut falls in.
`constant` has a bit for each of the first columns that is known to hold one value here, and so in all below."""

FOUND = _record(
    "gain low high left_weight split_information penalty",
    "test missing saw_missing branches level_count n_cuts rough bounded may_win passed_over left_mask",
)
"""A column's best split of the node being searched. `rough`: found among bin edges alone.
`bounded`: only the bins that could beat the other columns were opened. `may_win`: some bin might."""

SCOPE = _record("min_size min_weight gap tolerance", "k criterion by_weight")
"""Facts of the node being searched. It has `k` classes."""


class Table(NamedTuple):
    """The training table. `weights` is empty if all are 1, and `codes` if nothing is binned."""

    layout: Array
    labels: Array
    weights: Array
    codes: Array
    first_bins: Array
    edges: Array
    columns: Array
    xlogx: Array


class Rows(NamedTuple):
    """The rows of all nodes, each node's together. `shares` holds each entry's weight where rows can be shared."""

    entries: Array
    shares: Array
    spare_entries: Array
    spare_shares: Array
    branches: Array
    bounds: Array
    branch_weights: Array
    bin_branches: Array


class Growth(NamedTuple):
    """A tree in the making. `totals[node]` holds class weights and, if the table is weighted, class row counts."""

    rules: Array
    progress: Array
    nodes: Array
    totals: Array
    level_values: Array
    level_branches: Array
    queue: Array
    split_order: Array
    histograms: Array
    free_slots: Array
    working_nodes: Array
    working: Array


class Sorter(NamedTuple):
    """Items are put in the `loose` arrays and come out, ascending by value, in the others."""

    values: Array
    items: Array
    loose_values: Array
    loose_items: Array
    keys: Array
    buckets: Array


class Scratch(NamedTuple):
    """Space for searching one node.

    `present` lists its classes and `local` gives each class's place in that list. `weights` is by row, as they
    stand at this node. `running[g]` sums the first `g` groups (bins or levels) of the column in hand.
    """

    scope: Array
    present: Array
    local: Array
    weights: Array
    sums: Array
    running: Array
    group_values: Array
    group_bins: Array
    cursors: Array
    found: Array
    found_values: Array
    found_branches: Array


class Orderings(NamedTuple):
    """Space for ordering a column's levels: one order and one position a class, and two vectors over classes."""

    orders: Array
    positions: Array
    axes: Array
    moved: Array
