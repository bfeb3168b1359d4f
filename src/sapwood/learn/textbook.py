"""Builds a model from the textbook's nested dictionary: `{column: {value: class or another such dictionary}}`."""

from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np

from sapwood.columns import Column, Kind
from sapwood.data.frames.series import code_objects, seconds
from sapwood.errors import SapwoodError, suggestion
from sapwood.kernels.codes import CUT, IS_MISSING, LEAF, LEVELS, PURE, SPLIT, STOP
from sapwood.limits import MAX_TREE_ENTRIES
from sapwood.model.model import Model
from sapwood.model.nodes import NODE
from sapwood.model.tree import Tree
from sapwood.options.resolve import resolve
from sapwood.series import sort_levels
from sapwood.targets.classes.statistics import ClassStatistics
from sapwood.targets.classes.target import Classes

NOT_MISSING = "not missing"
_MOST_NODES = MAX_TREE_ENTRIES // 100


def model_from_dict(nested: Any, feature_names: Sequence[str] | None = None) -> Model:
    """The key None is the branch of missing values, and the pair "< 2.5" and ">= 2.5" is a cut, as of dates too.

    The dictionary has no row counts, so a node that stops a row answers the class of most of the leaves below it.
    """
    listed = _breadth_first(nested)
    tests = [node for node in listed if isinstance(node, _Test)]
    names = list(feature_names or dict.fromkeys(test.column for test in tests) or ["x1"])
    for test in tests:
        if test.column not in names:
            raise SapwoodError("frames.absent_column", column=test.column, hint=suggestion(test.column, names))
    columns = tuple(_column(name, [test for test in tests if test.column == name]) for name in names)
    classes = _sorted([node for node in listed if not isinstance(node, _Test)])

    nodes, weights = np.zeros(len(listed), NODE), np.zeros((len(listed), len(classes)))
    levels: list[tuple[float, int]] = []
    for index, node in enumerate(listed):
        record = nodes[index]
        record["missing"], record["test"], record["reason"] = STOP, LEAF, PURE
        if not isinstance(node, _Test):
            weights[index, classes.index(node)] = 1
            continue
        record["column"], record["reason"] = names.index(node.column), SPLIT
        record["branches"] = len(node.values) + node.has_blank
        if node.has_blank:
            record["missing"], record["saw_missing"] = len(node.values), True
        if node.cut is not None:
            record["test"], record["cut"] = CUT, node.cut[0]
        elif node.values == [...]:
            record["test"] = IS_MISSING
        else:
            column = columns[record["column"]]
            codes = map(column.levels.index if column.levels else float, node.values)
            levels += sorted((float(code), branch) for branch, code in enumerate(codes))
            record["test"], record["level_count"] = LEVELS, len(node.values)
    parents = np.arange(len(listed)).repeat(nodes["branches"])
    for index in range(len(listed) - 1, 0, -1):
        weights[parents[index - 1]] += weights[index]
    statistics = ClassStatistics(np.zeros_like(weights), weights, weights.argmax(axis=1).astype(np.int32))
    values, branches = np.array([each[0] for each in levels]), np.array([each[1] for each in levels], np.int32)
    tree = Tree(nodes, values, branches, statistics, unseen_stops=True)
    target = Classes(Column("class", "category", classes))
    return Model(tree, columns, target, resolve("id3", {}, target, 0))


class _Test:
    def __init__(self, nested: Mapping[Any, Any]) -> None:
        branches = next(iter(nested.values()), None)
        if len(nested) != 1 or not isinstance(branches, Mapping) or not branches:
            raise SapwoodError("settings.not_a_textbook_tree", keys=[repr(key) for key in list(nested)[:5]])
        self.column, self.has_blank = str(next(iter(nested))), None in branches
        self.values: list[Any] = [key for key in branches if key is not None]
        self.cut = cut_of(self.values)
        if self.cut is not None:
            self.values.sort()
        self.children = [branches[key] for key in self.values + [None] * self.has_blank]
        if self.has_blank and self.values == [NOT_MISSING]:
            self.values = [...]


def cut_of(keys: Sequence[Any]) -> tuple[float, Kind] | None:
    """Return the cut that a pair of keys such as "< 2.5" and ">= 2.5" stands for, and whether it is a date."""
    if len(keys) != 2 or not all(isinstance(key, str) for key in keys):
        return None
    below, above = sorted(keys)
    if not below.startswith("< ") or above != f">= {below[2:]}":
        return None
    with suppress(ValueError):
        return float(below[2:]), "number"
    with suppress(ValueError):
        return seconds(datetime.fromisoformat(below[2:])), "datetime" if ":" in below else "date"
    return None


def _breadth_first(nested: Any) -> list[Any]:
    listed: list[Any] = []
    waiting = deque([nested])
    for _ in range(_MOST_NODES):
        if not waiting:
            return listed
        node = waiting.popleft()
        if isinstance(node, Mapping):
            node = _Test(node)
            if len(node.children) == 1:
                waiting.appendleft(node.children[0])  # A test with one branch decides nothing.
                continue
            waiting.extend(node.children)
        elif not isinstance(node, str | int | float):
            raise SapwoodError("settings.not_a_textbook_tree", keys=[repr(node)])
        listed.append(node)
    raise SapwoodError("settings.tree_too_large", count=_MOST_NODES)


def _column(name: str, tests: Sequence[_Test]) -> Column:
    values = _sorted([value for test in tests if test.cut is None for value in test.values if value is not ...])
    kinds = {test.cut[1] for test in tests if test.cut is not None}
    if not kinds:
        return Column(name, "category", values)
    if any(isinstance(value, str) for value in values) or ("number" in kinds and len(kinds) > 1):
        raise SapwoodError("settings.not_a_textbook_tree", keys=[repr(name)])
    return Column(name, "datetime" if "datetime" in kinds else kinds.pop())


def _sorted(values: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(sort_levels(code_objects(values)).levels)
