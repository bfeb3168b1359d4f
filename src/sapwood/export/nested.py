"""The textbook's nested dictionary, which `sapwood.learn.textbook` reads back."""

import math
from collections.abc import Callable
from typing import Any

from sapwood.columns import Column
from sapwood.errors import SapwoodError
from sapwood.language import Language
from sapwood.language.spelling import one_line
from sapwood.learn.textbook import NOT_MISSING, cut_of
from sapwood.model.model import Model
from sapwood.model.splits import CutSplit, LevelSplit, Split

_DEEPEST_PRINTED = 99
"""Python reads brackets 200 deep, and a level takes two."""


def to_dict(model: Model) -> Any:
    """Return `{column: {value: class or another such dictionary}}`, or just the class if the tree is one leaf."""
    return _nest(model, lambda value: value)


def dict_text(model: Model, lang: Language) -> str:
    nested = _nest(model, lambda value: _Infinity(value) if value in (math.inf, -math.inf) else value)
    if model.tree.depth[-1] > _DEEPEST_PRINTED:
        raise SapwoodError("export.dict_too_deep", depth=int(model.tree.depth[-1]), most=_DEEPEST_PRINTED)
    return f"{nested!r}\n"


class _Infinity(float):
    def __repr__(self) -> str:
        """Python prints `inf`, which it cannot read."""
        return "1e999" if self > 0 else "-1e999"


def _nest(model: Model, finish: Callable[[Any], Any]) -> Any:
    if model.settings.algorithm != "id3":
        raise SapwoodError("export.dict_needs_id3", algorithm=model.settings.algorithm)
    built: list[Any] = [finish(model.classes[label]) for label in model.tree.statistics.answers.tolist()]
    for node, split in reversed(model.tree.splits.items()):
        column = model.columns[split.column]
        keys = [*map(finish, _keys(column, split)), *[None] * isinstance(split.missing, int)]
        built[node] = {column.name: {key: built[child] for key, child in zip(keys, split.children, strict=True)}}
    return built[0]


def _keys(column: Column, split: Split) -> list[Any]:
    if isinstance(split, CutSplit):
        return [f"{sign} {column.spell(split.cut)}" for sign in ("<", ">=")]
    if not isinstance(split, LevelSplit):
        return [NOT_MISSING]
    decode = column.decode if column.kind in ("number", "category") else column.spell
    keys = [decode(value) for group in split.groups for value in group]
    if cut_of(keys) is not None or keys == [NOT_MISSING]:
        raise SapwoodError("export.dict_misread", column=one_line(column.name), values=list(map(repr, keys)))
    return keys
