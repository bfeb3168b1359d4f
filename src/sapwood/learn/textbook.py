"""Builds a model from the textbook's nested dictionary: `{column: {value: class or another such dictionary}}`."""

from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from sapwood.columns import Column, Kind, Level
from sapwood.data.frames.objects import code_objects, seconds
from sapwood.errors import SapwoodError, suggestion
from sapwood.limits import MAX_TREE_ENTRIES
from sapwood.model.model import Model
from sapwood.model.splits import CutSplit, Fallback, LevelSplit, MissingSplit, Route, Split, encode_splits
from sapwood.model.tree import Tree
from sapwood.options.resolve import resolve
from sapwood.series import sort_levels
from sapwood.targets.classes.statistics import ClassStatistics
from sapwood.targets.classes.target import Classes

NOT_MISSING = "not missing"
_MOST_NODES = MAX_TREE_ENTRIES // 100


class WrittenCut(NamedTuple):
    value: float
    kind: Kind
    """That of the column, to judge by how the cut is written."""


@dataclass(slots=True)
class _Question:
    """One `{column: {key: subtree}}` of the dictionary."""

    column: str
    cut: WrittenCut | None
    values: list[Any]
    """The value of each branch. Empty under a cut, or if it asks only whether the column is missing."""
    has_missing_branch: bool
    subtrees: list[Any]
    """By branch. That of missing values is last."""


def model_from_dict(nested: Any, feature_names: Sequence[str] | None = None) -> Model:
    """The key None is the branch of missing values, and the pair "< 2.5" and ">= 2.5" is a cut, as of dates too.

    The dictionary has no row counts, so a node that stops a row answers the class of most of the leaves below it.
    """
    listed = _breadth_first(nested)
    questions = {node: entry for node, entry in enumerate(listed) if isinstance(entry, _Question)}
    leaves = {node: entry for node, entry in enumerate(listed) if node not in questions}
    columns = _columns(list(questions.values()), feature_names)
    classes = _sorted_levels(list(leaves.values()))

    splits = _splits(questions, columns)
    nodes, level_values, level_branches = encode_splits(splits, ["pure"] * len(leaves))
    tree = Tree(
        nodes=nodes,
        level_values=level_values,
        level_branches=level_branches,
        statistics=_count_leaves(splits, leaves, classes),
        unseen_stops=True,
    )
    target = Classes(Column("class", "category", classes))
    return Model(tree=tree, columns=columns, target=target, settings=resolve("id3", {}, target, 0))


def cut_of(keys: Sequence[Any]) -> WrittenCut | None:
    """Return the cut that a pair of keys such as "< 2.5" and ">= 2.5" stands for."""
    if len(keys) != 2 or not all(isinstance(key, str) for key in keys):
        return None
    below, above = sorted(keys)
    text = below.removeprefix("< ")
    if not below.startswith("< ") or above != f">= {text}":
        return None

    with suppress(ValueError):
        return WrittenCut(float(text), "number")
    with suppress(ValueError):
        moment = seconds(datetime.fromisoformat(text))
        return WrittenCut(moment, "datetime" if ":" in text else "date")
    return None


def _breadth_first(nested: Any) -> list[_Question | Level]:
    listed: list[_Question | Level] = []
    waiting = deque([nested])
    for _ in range(_MOST_NODES):
        if not waiting:
            return listed
        entry = waiting.popleft()
        if isinstance(entry, Mapping):
            question = _read_question(entry)
            if len(question.subtrees) == 1:
                waiting.appendleft(question.subtrees[0])  # A test with one branch decides nothing.
            else:
                listed.append(question)
                waiting.extend(question.subtrees)
        elif isinstance(entry, str | int | float):
            listed.append(entry)
        else:
            raise SapwoodError("settings.not_a_textbook_tree", keys=[repr(entry)])
    raise SapwoodError("settings.tree_too_large", count=_MOST_NODES)


def _read_question(nested: Mapping[Any, Any]) -> _Question:
    name, branches = next(iter(nested.items()), (None, None))
    if len(nested) != 1 or not isinstance(branches, Mapping) or not branches:
        raise SapwoodError("settings.not_a_textbook_tree", keys=[repr(key) for key in list(nested)[:5]])

    keys = [key for key in branches if key is not None]
    cut = cut_of(keys)
    if cut is not None:
        keys.sort()

    subtrees = [branches[key] for key in keys]
    has_missing_branch = None in branches
    if has_missing_branch:
        subtrees.append(branches[None])

    asks_if_missing = has_missing_branch and keys == [NOT_MISSING]
    values = keys if cut is None and not asks_if_missing else []
    return _Question(column=str(name), cut=cut, values=values, has_missing_branch=has_missing_branch, subtrees=subtrees)


def _columns(questions: Sequence[_Question], feature_names: Sequence[str] | None) -> tuple[Column, ...]:
    by_column: dict[str, list[_Question]] = {}
    for question in questions:
        by_column.setdefault(question.column, []).append(question)

    names = list(feature_names or by_column or ["x1"])
    for name in by_column:
        if name not in names:
            raise SapwoodError("frames.absent_column", column=name, hint=suggestion(name, names))
    return tuple(_column(name, by_column.get(name, [])) for name in names)


def _column(name: str, questions: Sequence[_Question]) -> Column:
    values = _sorted_levels([value for question in questions for value in question.values])
    kinds = {question.cut.kind for question in questions if question.cut is not None}
    if not kinds:
        return Column(name, "category", values)

    has_text = any(isinstance(value, str) for value in values)
    mixes_numbers_with_dates = "number" in kinds and len(kinds) > 1
    if has_text or mixes_numbers_with_dates:
        raise SapwoodError("settings.not_a_textbook_tree", keys=[repr(name)])
    return Column(name, "datetime" if "datetime" in kinds else kinds.pop())


def _sorted_levels(values: Sequence[Any]) -> tuple[Level, ...]:
    return tuple(sort_levels(code_objects(values)).levels)


def _splits(questions: Mapping[int, _Question], columns: Sequence[Column]) -> dict[int, Split]:
    names = [column.name for column in columns]
    splits = {}
    next_child = 1
    for node, question in questions.items():
        place = names.index(question.column)
        children = range(next_child, next_child + len(question.subtrees))
        splits[node] = _split(question, columns[place], place, children)
        next_child = children.stop
    return splits


def _split(question: _Question, column: Column, place: int, children: range) -> Split:
    missing: Route = len(children) - 1 if question.has_missing_branch else Fallback.STOP
    common: dict[str, Any] = {
        "column": place,
        "children": children,
        "missing": missing,
        "saw_missing": question.has_missing_branch,
    }
    if question.cut is not None:
        return CutSplit(**common, cut=question.cut.value)
    if not question.values:
        return MissingSplit(**common)

    codes = map(column.levels.index, question.values) if column.levels else question.values
    groups: list[tuple[float, ...]] = [(float(code),) for code in codes]
    if question.has_missing_branch:
        groups.append(())
    return LevelSplit(**common, groups=tuple(groups), unseen_stops=True)


def _count_leaves(splits: Mapping[int, Split], leaves: Mapping[int, Any], classes: Sequence[Level]) -> ClassStatistics:
    """Return statistics with no rows, in which each leaf weighs 1."""
    weights = np.zeros((len(splits) + len(leaves), len(classes)))
    for node, answer in leaves.items():
        weights[node, classes.index(answer)] = 1
    for node in reversed(list(splits)):
        children = splits[node].children
        weights[node] = weights[children.start : children.stop].sum(axis=0)

    answers = weights.argmax(axis=1).astype(np.int32)
    return ClassStatistics(counts=np.zeros_like(weights), weights=weights, answers=answers)
