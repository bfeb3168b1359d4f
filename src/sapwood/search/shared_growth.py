"""Grows the fewest trees that serve a list of cells.

A node's best split does not depend on any limit but the leaf size. So one grower serves every size, depth, parent
size, alpha and confidence that goes with one criterion and leaf size.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from sapwood.arrays import Array
from sapwood.data.dataset import Dataset
from sapwood.learn import c45
from sapwood.learn.build_tree import build_tree
from sapwood.learn.grower import UNLIMITED, Grower
from sapwood.learn.plan import make_plan
from sapwood.learn.pruning import stand_ins
from sapwood.model.tree import Tree
from sapwood.options.table import Settings


@dataclass(frozen=True)
class SharedTree:
    """One grown tree, and the cells whose trees are cut from it."""

    tree: Tree
    cells: list[int]
    answering_nodes: Array | None
    """For each of `cells`, the node that answers for every node. A node is in that cell's tree if it answers for
    itself. None if the tree serves one cell as it is."""

    def count_leaves(self) -> Array:
        if self.answering_nodes is None:
            return np.array([self.tree.n_leaves])
        kept = self.answering_nodes == np.arange(len(self.tree))
        n_splits = np.count_nonzero(kept[:, self.tree.first_child[~self.tree.is_leaf]], axis=1)
        return np.count_nonzero(kept, axis=1) - n_splits


def same_trees(cell: Settings, n_classes: int) -> Settings:
    """With two classes, twoing is Gini."""
    return msgspec.structs.replace(cell, criterion="gini") if cell.criterion == "twoing" and n_classes <= 2 else cell


def families(cells: Sequence[Settings], n_classes: int) -> list[list[int]]:
    """Group the cells that one grower serves."""
    return _grouped(
        cells, range(len(cells)), lambda cell: (same_trees(cell, n_classes).criterion, cell.min_samples_leaf)
    )


def record(
    dataset: Dataset, cells: Sequence[Settings], family: list[int], rows: Array | None = None
) -> Iterator[SharedTree]:
    """Yield trees, grown on `rows`, that between them serve every cell of one family."""
    sizes = [cells[i].max_splits for i in family]
    limited = [size for size in sizes if size is not None]
    largest = msgspec.structs.replace(cells[family[0]], max_splits=max(limited) if len(limited) == len(sizes) else None)
    plan = make_plan(dataset, largest, rows)
    grower = Grower(plan)
    for members in _grouped(cells, family, lambda cell: (cell.max_depth, cell.min_samples_split)):
        if plan.shares_rows and grower.growth.progress[0]["n_planted"]:
            grower = Grower(plan)  # Shared rows overwrite those of finished nodes, which so cannot be grown further.
        limits = msgspec.structs.replace(cells[members[0]], max_splits=largest.max_splits)
        grown = grower.grow(limits, ordered=bool(limited))
        if plan.recipe.ranks_by_gain_ratio:
            collapsed = c45.collapse(grown, plan)
            for member in members:
                yield SharedTree(c45.prune(collapsed, plan, cells[member])[0], [member], None)
            continue
        tree, origins = build_tree(grown, plan)
        ranks = np.full(len(grown.nodes), UNLIMITED)
        ranks[grown.split_order] = np.arange(len(grown.split_order))
        yield SharedTree(tree, members, stand_ins(tree, ranks[origins], [cells[i] for i in members])[0])


def _grouped(cells: Sequence[Settings], places: Sequence[int], key: Callable[[Settings], Hashable]) -> list[list[int]]:
    groups: dict[Hashable, list[int]] = {}
    for place in places:
        groups.setdefault(key(cells[place]), []).append(place)
    return list(groups.values())
