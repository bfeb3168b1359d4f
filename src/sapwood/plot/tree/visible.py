"""Which nodes of a tree a picture has room for."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sapwood.arrays import Array
from sapwood.model.tree import Tree

MOST_BRANCHES = 24
_READABLE_DEPTH, _LONGEST_PATH, _MOST_TIPS = 20, 60, 1000


class Twig(NamedTuple):
    node: int
    parent: int
    """Its parent's place in the outline; -1 for the root."""
    is_leaf: bool
    hidden_leaves: int = 0
    """How many leaves lie below it, if its children are left out."""
    bundled: int = 0
    """If not 0, it stands for this many of the lighter branches of `node`, and not for `node` itself."""
    rows: float = 0


@dataclass(frozen=True)
class Outline:
    twigs: list[Twig]
    """Breadth-first."""
    depth: int
    """Down to which all nodes are shown, bundles aside."""
    n_leaves: int
    """Of the whole tree."""

    @property
    def is_cut(self) -> bool:
        return any(twig.hidden_leaves for twig in self.twigs)


def lineage(tree: Tree, node: int) -> list[int]:
    """Return the nodes from the root down to `node`."""
    nodes = [node]
    while nodes[-1]:
        nodes.append(int(tree.parent[nodes[-1]]))
    return nodes[::-1]


def outline(
    tree: Tree, most_tips: int, max_depth: int | None = None, highlight: int | None = None, kept: Array | None = None
) -> Outline:
    """Go down to `max_depth`, or else as far as leaves at most `most_tips` ends, and further along a highlighted path.

    `kept` flags the nodes of a smaller tree that is cut from this one, to be shown instead.
    """
    splitting = ~tree.is_leaf
    if kept is not None:
        splitting[splitting] = kept[tree.first_child[splitting]]
    path = set() if highlight is None else set(lineage(tree, highlight)[:_LONGEST_PATH])
    deepest, most_tips = (_READABLE_DEPTH, most_tips) if max_depth is None else (max_depth, _MOST_TIPS)
    splits, rows, branches = splitting.tolist(), tree.statistics.rows, tree.nodes["branches"].tolist()
    twigs = [Twig(0, -1, not splits[0], rows=float(rows[0]))]
    layer, closed = [0] * splits[0], []
    depth, n_tips, whole = 0, 1, True
    while layer:
        n_tips += sum(min(branches[twigs[place].node], MOST_BRANCHES) - 1 for place in layer)
        whole = whole and depth < deepest and (n_tips <= most_tips or not depth)
        depth += whole
        start = len(twigs)
        for place in layer:
            if whole or (max_depth is None and twigs[place].node in path):
                twigs += _children(tree, twigs[place].node, place, splits, rows, path)
            else:
                closed.append(place)
        layer = [place for place in range(start, len(twigs)) if not twigs[place].is_leaf]
    if closed:
        leaves = _leaves_below(tree, splitting)
        for place in closed:
            twigs[place] = twigs[place]._replace(hidden_leaves=leaves[twigs[place].node])
    return Outline(twigs, depth, int((tree.nodes["branches"][splitting] - 1).sum()) + 1)


def _children(tree: Tree, node: int, place: int, splits: list[bool], rows: Array, path: set[int]) -> list[Twig]:
    children, lighter = list(tree.children(node)), []
    if len(children) > MOST_BRANCHES:
        ranked = sorted(children, key=lambda child: (child not in path, -rows[child]))
        children, lighter = sorted(ranked[: MOST_BRANCHES - 1]), ranked[MOST_BRANCHES - 1 :]
    twigs = [Twig(child, place, not splits[child], 0, 0, float(rows[child])) for child in children]
    return [*twigs, Twig(node, place, True, 0, len(lighter), float(rows[lighter].sum()))] if lighter else twigs


def _leaves_below(tree: Tree, splitting: Array) -> list[int]:
    leaves, nodes = [1] * len(tree), np.flatnonzero(splitting)[::-1]
    spans = zip(nodes.tolist(), tree.first_child[nodes].tolist(), tree.nodes["branches"][nodes].tolist(), strict=True)
    for node, first, count in spans:
        leaves[node] = sum(leaves[first : first + count])
    return leaves
