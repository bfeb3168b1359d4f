"""A split as the file holds it, and back."""

import math
from functools import lru_cache
from typing import Literal

from sapwood.columns import plain_number
from sapwood.errors import SapwoodError
from sapwood.model.file import format
from sapwood.model.splits import CutSplit, Fallback, LevelSplit, MissingSplit, Route, Split

_FALLBACKS: dict[int | str, Route] = {"stop": Fallback.STOP, "share": Fallback.SHARE}
_FALLBACK_NAMES: dict[Route, Literal["stop", "share"]] = {Fallback.STOP: "stop", Fallback.SHARE: "share"}


def write_split(split: Split) -> format.Split:
    missing = split.missing
    saved = format.Split(
        test="is_missing",
        column=split.column,
        children=[*split.children],
        missing=missing if isinstance(missing, int) else _FALLBACK_NAMES[missing],
        saw_missing=split.saw_missing,
    )
    if isinstance(split, CutSplit):
        saved.test = "cut"
        saved.cut = _number(split.cut)
    elif isinstance(split, LevelSplit):
        saved.test = "levels"
        saved.levels = [list(map(_level, group)) for group in split.groups]
    else:
        assert isinstance(split, MissingSplit)
    return saved


def _number(value: float) -> format.Number:
    """JSON has no infinity."""
    if math.isfinite(value):
        return plain_number(value)
    return "inf" if value > 0 else "-inf"


@lru_cache(maxsize=1024)
def _level(value: float) -> format.Number:
    """The same few codes recur at node after node."""
    return _number(value)


def read_split(saved: format.Split, first_child: int, file: format.ModelFile) -> Split:
    """`first_child` is where its children must start, if the nodes are listed breadth-first."""
    children = range(first_child, first_child + len(saved.children))
    if saved.children != [*children]:
        raise SapwoodError("model.bad_children")
    if (saved.cut is not None) != (saved.test == "cut"):
        raise SapwoodError("model.bad_test")
    missing = saved.missing if isinstance(saved.missing, int) else _FALLBACKS[saved.missing]

    if saved.test == "levels":
        return LevelSplit(
            column=saved.column,
            children=children,
            missing=missing,
            saw_missing=saved.saw_missing,
            groups=tuple([tuple(map(float, group)) for group in saved.levels or ()]),
            unseen_stops=file.unseen_stops,
        )

    # Only a missing value's own branch may follow those that the test itself can choose.
    has_own_branch = saved.test == "cut" and missing == 2
    if len(children) != (3 if has_own_branch else 2):
        raise SapwoodError("model.bad_test")
    if saved.levels and any(saved.levels):
        raise SapwoodError("model.bad_levels")

    if saved.test == "cut":
        return CutSplit(
            column=saved.column,
            children=children,
            missing=missing,
            saw_missing=saved.saw_missing,
            cut=float(saved.cut or 0),
            inclusive=file.inclusive,
        )
    return MissingSplit(column=saved.column, children=children, missing=missing, saw_missing=saved.saw_missing)
