"""A tree together with what is needed to use it on a user's table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sapwood.arrays import Array
from sapwood.columns import Column, Level, Source
from sapwood.errors import SapwoodError
from sapwood.model.risk import column_importance
from sapwood.model.tree import CUT, LEVELS, Tree
from sapwood.model.working import Working
from sapwood.options.table import Settings


@dataclass(frozen=True, eq=False)
class Model:
    tree: Tree
    columns: tuple[Column, ...]
    target: Column
    """Its levels are the classes."""
    settings: Settings
    named_columns: bool = True
    """False if the training table had no names of its own, and the columns are called x1, x2 and so on."""
    source: Source = field(default_factory=Source)
    recorded_working: Callable[[], Sequence[Working]] = tuple
    """Deferred, since most fits never ask for it."""

    def __post_init__(self) -> None:
        nodes = self.tree.nodes
        if self.tree.counts.shape[1] != len(self.classes):
            raise SapwoodError("model.bad_counts")
        if nodes["column"].max() >= len(self.columns):
            raise SapwoodError("model.bad_test")
        n_levels = np.array([len(column.levels) if column.kind == "category" else -1 for column in self.columns])
        if (n_levels[nodes["column"][nodes["test"] == CUT]] >= 0).any():
            raise SapwoodError("model.bad_test")
        if (nodes["test"] == LEVELS).any():
            limits = n_levels[nodes["column"]].repeat(nodes["level_count"])
            codes = self.tree.level_values[limits >= 0]
            if ((codes < 0) | (codes >= limits[limits >= 0]) | (codes != np.floor(codes))).any():
                raise SapwoodError("model.bad_levels")

    @property
    def classes(self) -> tuple[Level, ...]:
        return self.target.levels

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def tested_columns(self) -> tuple[int, ...]:
        """The places of the columns that some node tests. Prediction needs no others."""
        return tuple(sorted(set(self.tree.nodes["column"][~self.tree.is_leaf].tolist())))

    @cached_property
    def tree_on_numbers(self) -> Tree | None:
        """The tree that reads a matrix of the user's numbers as it lies, with each level in place of its code.

        None if it tests text or dates.
        """
        tree, tested = self.tree, {j: self.columns[j] for j in self.tested_columns if self.columns[j].kind != "number"}
        if not tested:
            return tree
        owners, values = tree.nodes["column"].repeat(tree.nodes["level_count"]), tree.level_values.copy()
        for j, column in tested.items():
            numbers = [level for level in column.levels if isinstance(level, int | float) and abs(level) < 2**53]
            if not numbers or sorted(numbers) != list(column.levels):
                return None
            values[owners == j] = np.take(column.levels, values[owners == j].astype(np.intp))
        return replace(tree, level_values=values)

    @cached_property
    def working(self) -> dict[int, Working]:
        """By node. Only the heaviest few hundred nodes of a large tree have any."""
        return {each.node: each for each in self.recorded_working()}

    @cached_property
    def importance(self) -> Array:
        """By column: the fall in impurity over its splits, as a share of all training weight, per split of the tree."""
        if not self.tree.counts.any():  # A tree that was typed in.
            return np.zeros(len(self.columns))
        return column_importance(self.tree, self.settings, len(self.columns))

    @cached_property
    def importance_shares(self) -> Array:
        """`importance`, scaled to sum to 1, or all 0 for a tree that gains nothing."""
        total = self.importance.sum()
        return self.importance / total if total > 0 else np.zeros(len(self.columns))
