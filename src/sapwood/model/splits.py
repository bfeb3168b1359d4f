"""Each node's test as plain Python values. Every export reads a tree through these."""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from sapwood.model.tree import LEAF, LEVELS, STOP, Tree


@dataclass(frozen=True, slots=True)
class Split:
    """`Tree` says what `test`, `cut` and `missing` mean."""

    column: int
    test: int
    cut: float
    children: range
    groups: tuple[tuple[float, ...], ...]
    """By branch, the values that a `LEVELS` test lists."""
    missing: int
    unseen: int
    """Like `missing`, for a value that a `LEVELS` test does not list."""
    saw_missing: bool
    fullest: int
    """The branch with the most training rows; the last on a tie, as in growing."""

    @property
    def stops(self) -> bool:
        """Whether some row could end here and take this node's answer."""
        return self.missing == STOP or (self.test == LEVELS and self.unseen == STOP)


_SPLITS: WeakKeyDictionary[Tree, dict[int, Split]] = WeakKeyDictionary()


def splits_of(tree: Tree) -> dict[int, Split]:
    """Return the test of each node that is not a leaf, in node order."""
    if tree not in _SPLITS:
        _SPLITS[tree] = dict(_read_splits(tree))
    return _SPLITS[tree]


def _read_splits(tree: Tree) -> Iterator[tuple[int, Split]]:
    records = tree.nodes[["column", "test", "cut", "branches", "missing", "saw_missing"]].tolist()
    firsts, rows = tree.first_child.tolist(), tree.counts.sum(axis=1).tolist()
    for node, (column, test, cut, branches, missing, saw_missing) in enumerate(records):
        if test == LEAF:
            continue
        children = range(firsts[node], firsts[node] + branches)
        groups = _groups(tree, node, branches) if test == LEVELS else ()
        unseen = STOP if tree.unseen_stops else missing
        fullest = max(reversed(children), key=rows.__getitem__) - children.start
        yield node, Split(column, test, cut, children, groups, missing, unseen, saw_missing, fullest)


def _groups(tree: Tree, node: int, n_branches: int) -> tuple[tuple[float, ...], ...]:
    groups: list[list[float]] = [[] for _ in range(n_branches)]
    values, branches = tree.levels(node)
    for value, branch in zip(values.tolist(), branches.tolist(), strict=True):
        groups[branch].append(value)
    return tuple(map(tuple, groups))


def depth_first(tree: Tree) -> Iterator[int]:
    """Yield the nodes in reading order: each before its children, and a branch whole before the next."""
    splits, waiting = splits_of(tree), [0]
    while waiting:
        node = waiting.pop()
        yield node
        if node in splits:
            waiting.extend(reversed(splits[node].children))
