"""Each node's test as plain Python values. All code above the kernels reads a tree through these."""

from dataclasses import dataclass

from sapwood.arrays import Array
from sapwood.kernels.codes import LEAF, LEVELS, STOP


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


def decode_splits(
    nodes: Array, level_values: Array, level_branches: Array, rows: Array, inclusive: bool, unseen_stops: bool
) -> dict[int, Split]:
    """Return the test of each `NODE` record that is not a leaf's. `rows` is the nodes' training rows."""
    records = nodes[["column", "test", "cut", "branches", "missing", "saw_missing", "level_count"]].tolist()
    sizes = rows.tolist()
    levels = zip(level_values.tolist(), level_branches.tolist(), strict=True)
    splits = {}
    first = 1
    for node, (column, test, cut, branches, missing, saw_missing, level_count) in enumerate(records):
        if test == LEAF:
            continue
        children = range(first, first + branches)
        first += branches
        groups: list[list[float]] = [[] for _ in range(branches)] if test == LEVELS else []
        for _ in range(level_count):
            value, branch = next(levels)
            groups[branch].append(value)
        unseen = STOP if unseen_stops else missing
        fullest = max(reversed(children), key=sizes.__getitem__) - children.start
        splits[node] = Split(
            column, test, cut, children, tuple(map(tuple, groups)), missing, unseen, saw_missing, fullest
        )
    return splits
