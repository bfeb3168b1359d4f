"""The one tree that all four algorithms grow."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.errors import SapwoodError
from sapwood.kernels.predict.routing import CUT, IS_MISSING, LEAF, LEVELS, NOT_A_CUT, ROUTE, SHARE, STEP, STOP

__all__ = ["CUT", "IS_MISSING", "LEAF", "LEVELS", "REASONS", "SHARE", "STOP", "Tree"]

REASONS = (
    "split",
    "pure",
    "too_few_rows",
    "max_depth",
    "no_split",
    "no_gain",
    "max_splits",
    "merged",
    "pruned",
    "empty",
)
"""Why a node is what it is, by the code in `Tree.reason`. Every leaf of a tree that was typed in is "pure"."""

NODE = np.dtype(
    [
        ("cut", np.float64),
        ("test", np.int32),
        ("column", np.int32),
        ("branches", np.int32),
        ("missing", np.int32),
        ("level_count", np.int32),
        ("label", np.int32),
        ("reason", np.int32),
        ("saw_missing", np.bool_),
    ],
    align=True,
)


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered breadth-first from 0, so a node's children are consecutive and follow it.

    The fields of `nodes`:

    - `test`, on the input `column`. Under `CUT`, branch 0 takes `x < cut` (`x <= cut` if `inclusive`) and branch 1
      the other known values. Under `LEVELS`, `levels(node)` gives each value's branch. Under `IS_MISSING`, branch 0
      takes every known value.
    - `missing`: the branch of a missing value, which may be one of its own after all the others. Or `STOP`: the row
      takes this node's answer. Or `SHARE`: the children's scores are blended by `shares`.
    - `saw_missing`: whether any training row at the node lacked the column.
    - `label`: the class that the node answers. With costs it need not be the commonest.
    """

    nodes: Array
    level_values: Array
    level_branches: Array
    counts: Array
    """Training rows by node and class. Fractions arise where rows are shared."""
    weights: Array
    """The same, weighted. They give the probabilities."""
    inclusive: bool = False
    unseen_stops: bool = False
    """Whether a value that `levels` lacks stops at the node. Otherwise it is treated as missing."""
    tie_order: tuple[int, ...] = ()
    """The classes in the order in which they win ties, where that is not their own order."""

    def __post_init__(self) -> None:
        # Kernels check no bounds, so no tree exists unchecked, whatever its source.
        fault = _first_fault(self)
        if fault:
            raise SapwoodError(f"model.{fault}")
        for array in (self.nodes, self.level_values, self.level_branches, self.counts, self.weights):
            array.flags.writeable = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Tree, tuple(getattr(self, field.name) for field in fields(self))

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def is_leaf(self) -> Array:
        return self.nodes["test"] == LEAF

    @cached_property
    def n_leaves(self) -> int:
        return int(np.count_nonzero(self.is_leaf))

    @property
    def n_splits(self) -> int:
        return len(self) - self.n_leaves

    @cached_property
    def columns_needed(self) -> int:
        return int(self.nodes["column"].max()) + 1

    @cached_property
    def first_child(self) -> Array:
        branches = self.nodes["branches"]
        return 1 + branches.cumsum() - branches

    @cached_property
    def parent(self) -> Array:
        """Each node's parent; -1 for the root."""
        return np.concatenate(([-1], np.arange(len(self)).repeat(self.nodes["branches"])))

    @cached_property
    def depth(self) -> Array:
        """Each node's depth; 0 for the root."""
        layer_ends = [0, 1]
        while layer_ends[-1] < len(self):
            layer_ends.append(int(self.first_child[layer_ends[-1]]))
        return np.arange(len(layer_ends) - 1).repeat(np.diff(layer_ends))

    @cached_property
    def usual_depth(self) -> int:
        """A depth that most rows reach, and at least 1."""
        by_depth = np.bincount(self.depth, self.node_weights)
        return max(1, int(np.count_nonzero(by_depth >= 0.6 * by_depth[0])) - 1)

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(first, first + int(self.nodes["branches"][node]))

    def levels(self, node: int) -> tuple[Array, Array]:
        """Return the values that a `LEVELS` node knows, ascending, and the branch of each."""
        start = self.level_start[node]
        span = slice(start, start + self.nodes["level_count"][node])
        return self.level_values[span], self.level_branches[span]

    @cached_property
    def level_start(self) -> Array:
        counts = self.nodes["level_count"]
        return counts.cumsum() - counts

    @cached_property
    def node_weights(self) -> Array:
        return self.weights.sum(axis=1)

    @cached_property
    def probabilities(self) -> Array:
        """Class shares by node. A leaf that no training row reached has its parent's."""
        source = np.where(self.node_weights > 0, np.arange(len(self)), self.parent)
        return self.weights[source] / self.node_weights[source, None]

    @cached_property
    def shares(self) -> Array:
        """Each node's part of its parent's training weight; 1 for the root."""
        return self.node_weights / self.node_weights[np.maximum(self.parent, 0)]

    @cached_property
    def shares_rows(self) -> bool:
        return bool((self.nodes["missing"] == SHARE).any())

    @cached_property
    def routes(self) -> Array:
        """The nodes as the routing kernels read them."""
        routes = np.empty(len(self), ROUTE)
        for name in ("cut", "column", "branches", "test", "missing", "level_count"):
            routes[name] = self.nodes[name]
        if self.inclusive:
            with np.errstate(over="ignore"):
                routes["cut"] = np.nextafter(routes["cut"], np.inf)
        routes["first_child"], routes["level_start"] = self.first_child, self.level_start
        routes["unseen"] = STOP if self.unseen_stops else self.nodes["missing"]
        return routes

    @cached_property
    def steps(self) -> Array:
        steps, is_cut, numbers = np.empty(len(self), STEP), self.nodes["test"] == CUT, np.arange(len(self))
        steps["cut"] = np.where(is_cut, self.routes["cut"], np.nan)
        steps["child"] = np.where(is_cut, self.first_child, np.where(self.is_leaf, numbers, NOT_A_CUT))
        # A row waiting at a leaf reads its parent's column again, which is in the cache.
        steps["column"] = self.nodes["column"][np.where(self.is_leaf, self.parent, numbers)]
        return steps

    def cut_back(self, kept: Array, reasons: Array) -> "Tree":
        """Return the tree of the `kept` nodes alone. A node that loses its children takes its code from `reasons`."""
        has_children = ~self.is_leaf
        has_children[has_children] = kept[self.first_child[has_children]]
        nodes = self.nodes.copy()
        cut = ~self.is_leaf & ~has_children
        make_leaves(nodes, cut)
        nodes["reason"][cut] = reasons[cut]
        levels = has_children.repeat(self.nodes["level_count"])
        counts = self.counts[kept]
        weights = counts if self.weights is self.counts else self.weights[kept]
        values, branches = self.level_values[levels], self.level_branches[levels]
        return Tree(
            nodes.compress(kept), values, branches, counts, weights, self.inclusive, self.unseen_stops, self.tie_order
        )


def make_leaves(nodes: Array, which: Array) -> None:
    """Clear the tests of some `NODE` records."""
    for name in ("cut", "test", "column", "branches", "level_count", "saw_missing"):
        nodes[name][which] = 0
    nodes["missing"][which] = STOP


def _first_fault(tree: Tree) -> str | None:
    nodes, n_nodes = tree.nodes, len(tree.nodes)
    test, branches, level_count = nodes["test"], nodes["branches"], nodes["level_count"]
    if not n_nodes or branches.min() < 0 or branches.sum() != n_nodes - 1:
        return "bad_children"
    if (tree.first_child <= np.arange(n_nodes)).any() or ((branches == 0) != tree.is_leaf).any():
        return "bad_children"
    if test.min() < LEAF or test.max() > IS_MISSING or (branches == 1).any() or np.isnan(nodes["cut"]).any():
        return "bad_test"
    if nodes["column"].min() < 0 or nodes["missing"].min() < SHARE or (nodes["missing"] >= branches).any():
        return "bad_test"
    if level_count.min() < 0 or ((level_count > 0) != (test == LEVELS)).any():
        return "bad_levels"
    if not level_count.sum() == len(tree.level_values) == len(tree.level_branches) or not _levels_are_sound(tree):
        return "bad_levels"
    if tree.counts.ndim != 2 or tree.counts.shape != tree.weights.shape or len(tree.counts) != n_nodes:
        return "bad_counts"
    if nodes["label"].min() < 0 or nodes["label"].max() >= tree.counts.shape[1]:
        return "bad_label"
    if tree.tie_order and sorted(tree.tie_order) != list(range(tree.counts.shape[1])):
        return "bad_label"
    if not all(array.min() >= 0 and array.max() < 1e300 for array in (tree.counts, tree.weights)):
        return "bad_counts"
    if tree.node_weights[0] <= 0 or (tree.node_weights[~tree.is_leaf] <= 0).any():
        return "bad_counts"
    return None


def _levels_are_sound(tree: Tree) -> bool:
    if not len(tree.level_values):
        return True
    owner = np.arange(len(tree)).repeat(tree.nodes["level_count"])
    ascending = (tree.level_values[1:] > tree.level_values[:-1]) | (owner[1:] != owner[:-1])
    in_range = (tree.level_branches >= 0) & (tree.level_branches < tree.nodes["branches"][owner])
    return bool(ascending.all() and in_range.all() and not np.isnan(tree.level_values).any())
