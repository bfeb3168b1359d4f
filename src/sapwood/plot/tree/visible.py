"""Which nodes of a tree a picture has room for."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sapwood.arrays import Array
from sapwood.model.tree import Tree

_MOST_BRANCHES = 24
_READABLE_DEPTH = 20
_LONGEST_PATH = 60
_MOST_ENDS = 1000
"""The limit that holds even where a depth is asked for."""


class VisibleNode(NamedTuple):
    node: int
    parent: int
    """Its parent's place among the visible nodes; -1 for the root."""
    is_leaf: bool
    rows: float
    hidden_leaves: int = 0
    """How many leaves lie below it, if its children are left out."""
    n_bundled: int = 0
    """If not 0, it stands for this many of the lighter branches of `node`, and not for `node` itself."""


@dataclass(frozen=True)
class VisibleTree:
    nodes: list[VisibleNode]
    """Breadth-first."""
    depth: int
    """Down to which all nodes are shown, bundles aside."""
    n_leaves: int
    """Of the whole tree."""

    @property
    def hides_leaves(self) -> bool:
        return any(each.hidden_leaves for each in self.nodes)


def path_to(tree: Tree, node: int) -> list[int]:
    """Return the nodes from the root down to `node`."""
    path = [node]
    while path[-1] != 0:
        path.append(int(tree.parent[path[-1]]))
    return path[::-1]


def visible_tree(
    tree: Tree, most_ends: int, max_depth: int | None = None, highlight: int | None = None, kept: Array | None = None
) -> VisibleTree:
    """Go down to `max_depth`, or else as far as `most_ends` allows, and further along a highlighted path.

    An end is a node that is drawn without children. `kept` flags the nodes of a smaller tree that is cut from this
    one, to be shown instead.
    """
    has_children = ~tree.is_leaf
    if kept is not None:
        has_children[has_children] = kept[tree.first_child[has_children]]
    path = set() if highlight is None else set(path_to(tree, highlight)[:_LONGEST_PATH])

    walk = _Walk(tree, has_children, path)
    if max_depth is None:
        depth = walk.open_layers(_READABLE_DEPTH, most_ends)
        walk.open_path()
    else:
        depth = walk.open_layers(max_depth, _MOST_ENDS)
    walk.count_hidden_leaves()

    n_leaves = int((tree.n_branches[has_children] - 1).sum()) + 1
    return VisibleTree(walk.nodes, depth, n_leaves)


class _Walk:
    """Goes down a tree from its root. To open a node is to make its children visible."""

    def __init__(self, tree: Tree, has_children: Array, path: set[int]) -> None:
        self.tree = tree
        self.has_children = has_children
        self.path = path
        self.rows = tree.statistics.rows
        self.nodes = [self._visible(0, parent=-1)]
        self.unopened = self._places_with_children(start=0)
        """Places among `nodes`."""

    def open_layers(self, max_depth: int, most_ends: int) -> int:
        """Open whole layers within the limits, and return how many. The root is opened however wide it is."""
        depth = 0
        n_ends = 1
        while self.unopened and depth < max_depth:
            layer = [self.nodes[place].node for place in self.unopened]
            n_ends += sum(min(count, _MOST_BRANCHES) - 1 for count in self.tree.n_branches[layer].tolist())
            if depth > 0 and n_ends > most_ends:
                break

            start = len(self.nodes)
            for place in self.unopened:
                self._open(place)
            self.unopened = self._places_with_children(start)
            depth += 1
        return depth

    def open_path(self) -> None:
        """Go on down the highlighted path alone."""
        layer = self.unopened
        self.unopened = []
        while layer:
            start = len(self.nodes)
            for place in layer:
                if self.nodes[place].node in self.path:
                    self._open(place)
                else:
                    self.unopened.append(place)
            layer = self._places_with_children(start)

    def count_hidden_leaves(self) -> None:
        if not self.unopened:
            return
        leaves = _leaves_below(self.tree, self.has_children)
        for place in self.unopened:
            unopened = self.nodes[place]
            self.nodes[place] = unopened._replace(hidden_leaves=leaves[unopened.node])

    def _open(self, place: int) -> None:
        """Of too many branches, the heaviest and the highlighted one are shown, and the rest make one bundle."""
        node = self.nodes[place].node
        children = self.tree.children(node)
        if len(children) <= _MOST_BRANCHES:
            self.nodes += [self._visible(child, place) for child in children]
            return

        ranked = sorted(children, key=lambda child: (child not in self.path, -self.rows[child]))
        shown = sorted(ranked[: _MOST_BRANCHES - 1])
        self.nodes += [self._visible(child, place) for child in shown]

        bundled = ranked[_MOST_BRANCHES - 1 :]
        rows = float(self.rows[bundled].sum())
        self.nodes.append(VisibleNode(node, parent=place, is_leaf=True, rows=rows, n_bundled=len(bundled)))

    def _visible(self, node: int, parent: int) -> VisibleNode:
        return VisibleNode(node, parent, is_leaf=not self.has_children[node], rows=float(self.rows[node]))

    def _places_with_children(self, start: int) -> list[int]:
        return [place for place in range(start, len(self.nodes)) if not self.nodes[place].is_leaf]


def _leaves_below(tree: Tree, has_children: Array) -> list[int]:
    """Return by node how many leaves it leads to. A leaf counts itself."""
    bottom_up = np.flatnonzero(has_children)[::-1]
    firsts = tree.first_child[bottom_up].tolist()
    counts = tree.n_branches[bottom_up].tolist()

    leaves = [1] * len(tree)
    for node, first, count in zip(bottom_up.tolist(), firsts, counts, strict=True):
        leaves[node] = sum(leaves[first : first + count])
    return leaves
