"""Each node's test as a typed value. All code above the kernels reads and builds a tree through these.

A new kind of split is a class here, with its case in `decode_splits` and `encode_splits`, in model/file/splits.py and
in each export that writes its own tests. Text, rules, reasons and pictures word it from its conditions.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import islice
from typing import ClassVar

import msgspec
import numpy as np

from sapwood.arrays import Array
from sapwood.kernels import codes
from sapwood.model.condition import Condition, comparison_signs
from sapwood.model.nodes import NODE, REASONS


class Fallback(StrEnum):
    """What becomes of a row that takes no single branch."""

    STOP = "stop"
    """It takes the node's own answer."""
    SHARE = "share"
    """It goes down every branch, in proportion to their training weight."""


Route = int | Fallback
"""Where a split sends a row. A number is a branch, counted from 0."""


class Split(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """A struct is made several times faster than a frozen dataclass, which counts in saving and loading."""

    column: int
    children: range
    """By branch, the node that it leads to."""
    missing: Route
    """Where a missing value goes. It may have a branch of its own, after all the others."""
    saw_missing: bool
    """Whether any training row at the node lacked the column."""
    missing_follows_fullest: bool = False
    """Whether none did, and so a missing value just takes the branch with most rows. It is worked out, not stored."""

    code: ClassVar[int]
    """What stands for this kind in the kernels."""
    lists_values: ClassVar[bool] = False
    """Whether the branches list their values, so that a known value may fit none."""

    @property
    def unseen(self) -> Route:
        """Where a known value goes if it fits no branch."""
        return self.missing

    @property
    def stops(self) -> bool:
        """Whether some row could end here and take this node's answer."""
        return Fallback.STOP in (self.missing, self.unseen)

    @property
    def values(self) -> Sequence[float]:
        """All that it compares the column with."""
        return ()

    def condition(self, branch: int) -> Condition:
        """Return exactly what takes a branch."""
        return self._stated(branch, self.missing == branch)

    def label_condition(self, branch: int) -> Condition:
        """Return what a branch's label says. It leaves out the routes that one note can give for the whole tree."""
        return self._stated(branch, self.missing == branch and not self.missing_follows_fullest)

    @abstractmethod
    def _stated(self, branch: int, missing: bool) -> Condition:
        """Return the known values that the test itself gives to a branch, with or without the missing ones."""

    def _among(self, levels: Iterable[float], missing: bool, excluding: bool = False) -> Condition:
        return Condition(
            column=self.column,
            missing=missing,
            saw_missing=self.saw_missing,
            levels=frozenset(levels),
            excluding=excluding,
        )


class CutSplit(Split, frozen=True, kw_only=True):
    """Branch 0 takes the values below the cut, and branch 1 those above."""

    cut: float
    inclusive: bool = False
    """Whether a value equal to the cut counts as below. It is the same throughout a tree."""

    code = codes.CUT

    @property
    def values(self) -> Sequence[float]:
        return (self.cut,)

    @property
    def signs(self) -> tuple[str, str]:
        return comparison_signs(self.inclusive)

    def _stated(self, branch: int, missing: bool) -> Condition:
        if branch > 1:
            return self._among((), missing)
        return Condition(
            column=self.column,
            missing=missing,
            saw_missing=self.saw_missing,
            low=self.cut if branch == 1 else None,
            high=self.cut if branch == 0 else None,
            inclusive=self.inclusive,
        )


class LevelSplit(Split, frozen=True, kw_only=True):
    """Each branch takes the values that it lists."""

    groups: tuple[tuple[float, ...], ...]
    """By branch, its values. The missing values' own branch has none."""
    unseen_stops: bool = False
    """Whether a value that no branch lists stops here, and is not taken as missing. The same throughout a tree."""

    code = codes.LEVELS
    lists_values = True

    @property
    def unseen(self) -> Route:
        return Fallback.STOP if self.unseen_stops else self.missing

    @property
    def values(self) -> Sequence[float]:
        return [value for group in self.groups for value in group]

    def values_outside(self, route: Route) -> list[float]:
        """Return the listed values that go elsewhere."""
        others = (group for branch, group in enumerate(self.groups) if branch != route)
        return [value for group in others for value in group]

    def condition(self, branch: int) -> Condition:
        if self.unseen == branch:
            return self._among(self.values_outside(branch), self.missing == branch, excluding=True)
        return super().condition(branch)

    def _stated(self, branch: int, missing: bool) -> Condition:
        return self._among(self.groups[branch], missing)


class MissingSplit(Split, frozen=True, kw_only=True):
    """Branch 0 takes every known value."""

    code = codes.IS_MISSING

    def _stated(self, branch: int, missing: bool) -> Condition:
        return self._among((), missing, excluding=branch == 0)


_FALLBACK_CODES: dict[Route, int] = {Fallback.STOP: codes.STOP, Fallback.SHARE: codes.SHARE}
_FALLBACKS = {code: fallback for fallback, code in _FALLBACK_CODES.items()}
_REASON_CODES = {reason: code for code, reason in enumerate(REASONS)}


def decode_splits(
    nodes: Array, level_values: Array, level_branches: Array, rows: Array, inclusive: bool, unseen_stops: bool
) -> dict[int, Split]:
    """Return the test of each `NODE` record that is not a leaf's. `rows` is the nodes' training rows."""
    inner = np.flatnonzero(nodes["test"] != codes.LEAF)
    if not len(inner):
        return {}

    fields = ("test", "column", "cut", "branches", "missing", "saw_missing", "level_count")
    records = zip(*(nodes[field][inner].tolist() for field in fields), strict=True)
    follows_fullest = ~nodes["saw_missing"][inner]
    follows_fullest &= nodes["missing"][inner] == _fullest_branches(nodes["branches"][inner], rows)
    levels = zip(level_values.tolist(), level_branches.tolist(), strict=True)

    splits: dict[int, Split] = {}
    first_child = 1
    for node, record, follows in zip(inner.tolist(), records, follows_fullest.tolist(), strict=True):
        test, column, cut, n_branches, missing, saw_missing, level_count = record
        children = range(first_child, first_child + n_branches)
        first_child += n_branches
        route = _FALLBACKS.get(missing, missing)

        if test == codes.CUT:
            splits[node] = CutSplit(
                column=column,
                children=children,
                missing=route,
                saw_missing=saw_missing,
                missing_follows_fullest=follows,
                cut=cut,
                inclusive=inclusive,
            )
        elif test == codes.LEVELS:
            splits[node] = LevelSplit(
                column=column,
                children=children,
                missing=route,
                saw_missing=saw_missing,
                missing_follows_fullest=follows,
                groups=_group_by_branch(islice(levels, level_count), n_branches),
                unseen_stops=unseen_stops,
            )
        else:
            splits[node] = MissingSplit(
                column=column,
                children=children,
                missing=route,
                saw_missing=saw_missing,
                missing_follows_fullest=follows,
            )
    return splits


def _fullest_branches(n_branches: Array, rows: Array) -> Array:
    """Return each split's branch with the most training rows; the last on a tie, as in growing."""
    child_rows = rows[1:]
    starts = n_branches.cumsum() - n_branches
    most_rows = np.maximum.reduceat(child_rows, starts)
    branches = np.arange(len(child_rows)) - starts.repeat(n_branches)
    is_fullest = child_rows == most_rows.repeat(n_branches)
    return np.maximum.reduceat(np.where(is_fullest, branches, 0), starts)


def _group_by_branch(levels: Iterable[tuple[float, int]], n_branches: int) -> tuple[tuple[float, ...], ...]:
    groups: list[list[float]] = [[] for _ in range(n_branches)]
    for value, branch in levels:
        groups[branch].append(value)
    return tuple(map(tuple, groups))


def encode_splits(splits: Mapping[int, Split], leaf_reasons: Sequence[str]) -> tuple[Array, Array, Array]:
    """Return a `Tree`'s `nodes`, `level_values` and `level_branches`. It is the inverse of `decode_splits`.

    `splits` is in node order, and nodes are numbered breadth-first. The other nodes are the leaves, and `leaf_reasons`
    gives each of them in turn one of `REASONS`. Nothing is checked here: the `Tree` does that.
    """
    nodes = np.zeros(len(splits) + len(leaf_reasons), NODE)
    is_leaf = np.ones(len(nodes), np.bool_)
    inner = np.array(list(splits), np.intp)
    is_leaf[inner] = False

    nodes["test"][is_leaf] = codes.LEAF
    nodes["missing"][is_leaf] = codes.STOP
    nodes["reason"][is_leaf] = [_REASON_CODES[reason] for reason in leaf_reasons]

    nodes["reason"][inner] = codes.SPLIT
    nodes["test"][inner] = [split.code for split in splits.values()]
    nodes["column"][inner] = [split.column for split in splits.values()]
    nodes["branches"][inner] = [len(split.children) for split in splits.values()]
    nodes["missing"][inner] = [_FALLBACK_CODES.get(split.missing, split.missing) for split in splits.values()]
    nodes["saw_missing"][inner] = [split.saw_missing for split in splits.values()]

    cuts = {node: split.cut for node, split in splits.items() if isinstance(split, CutSplit)}
    nodes["cut"][list(cuts)] = list(cuts.values())

    level_splits = {node: split for node, split in splits.items() if isinstance(split, LevelSplit)}
    owners, level_values, level_branches = _encode_levels(level_splits)
    nodes["level_count"] = np.bincount(owners, minlength=len(nodes))
    return nodes, level_values, level_branches


def _encode_levels(splits: Mapping[int, LevelSplit]) -> tuple[Array, Array, Array]:
    """Return the node, the value and the branch of everything listed, in order of node and then of value."""
    n_groups = np.array([len(split.groups) for split in splits.values()], np.intp)
    groups = [group for split in splits.values() for group in split.groups]
    group_sizes = np.array(list(map(len, groups)), np.intp)
    group_owners = np.array(list(splits), np.intp).repeat(n_groups)
    group_branches = np.arange(len(groups)) - (n_groups.cumsum() - n_groups).repeat(n_groups)

    owners = group_owners.repeat(group_sizes)
    values = np.array([value for group in groups for value in group], np.float64)
    branches = group_branches.repeat(group_sizes).astype(np.int32)
    order = np.lexsort((values, owners))
    return owners, values[order], branches[order]
