"""A tree in the making. Python owns these arrays, so growth can pause at any node and go on later."""

from typing import NamedTuple

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.records import INT

PROGRESS = np.dtype(
    [
        ("n_roots", INT),  # The first so many nodes are the roots to grow from.
        ("n_planted", INT),  # How many of those have been summed and queued.
        ("n_nodes", INT),  # Entries in use of `nodes` and `totals`.
        ("n_levels", INT),  # Entries in use of `level_values` and `level_branches`.
        ("n_queued", INT),  # Entries in use of `queue`.
        ("n_splits", INT),  # Entries in use of `split_order`.
        ("n_free_slots", INT),  # Entries in use of `free_slots`.
        ("n_working", INT),  # Entries in use of `working_nodes` and `working`.
        ("rows_needed", INT),  # After `NEEDS_ROOM`, how long `Rows.entries` must be, if that is what is short.
    ]
)


class Growth(NamedTuple):
    rules: Array
    """One `RULES` record."""
    progress: Array
    """One `PROGRESS` record."""
    nodes: Array
    """`GROWN_NODE` records, in the order in which they were made."""
    totals: Array
    """`totals[node, 0]` is its statistics. If rows are weighted, `totals[node, 1]` is the same with no weights."""
    level_values: Array
    """The values that the nodes' splits list, each node's ascending."""
    level_branches: Array
    """The branch of each of those values."""
    queue: Array
    """The nodes that wait to be searched or split, as a binary heap."""
    split_order: Array
    """The nodes that have been split, in that order."""
    histograms: Array
    """Slots by lines by bins."""
    free_slots: Array
    """A stack of the slots that no node holds."""
    working_nodes: Array
    """The nodes whose candidates are kept."""
    working: Array
    """For each of those, a `CANDIDATE` record for every column."""


class Rows(NamedTuple):
    entries: Array
    """The rows of all nodes, each node's together. A shared row is entered once in each branch."""
    shares: Array
    """Each entry's weight; empty unless rows can be shared."""
    spare_entries: Array
    """Holds one node's entries while they are moved."""
    spare_shares: Array
    """The same for their shares."""
    branches: Array
    """The branch of each entry of the node being partitioned."""
    bounds: Array
    """Where each of its branches begins in `entries`, then the rows that stop at it, then where those end."""
    branch_weights: Array
    """Each branch's part of the weight whose value is known."""
    bin_branches: Array
    """By bin code, the branch that the whole bin takes."""
