"""Saves a model as JSON."""

import math
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from sapwood import disk
from sapwood.arrays import Array
from sapwood.columns import plain_number
from sapwood.errors import SapwoodError
from sapwood.kernels.codes import CUT, IS_MISSING, LEAF, LEVELS, SHARE, STOP
from sapwood.limits import MAX_MODEL_BYTES
from sapwood.model.file.format import FORMAT_VERSION, ModelFile, Node, Split
from sapwood.model.model import Model
from sapwood.model.nodes import REASONS
from sapwood.model.splits import LevelSplit
from sapwood.model.tree import Tree
from sapwood.targets.classes.statistics import class_statistics
from sapwood.version import __version__

TEST_NAMES: dict[int, Any] = {CUT: "cut", LEVELS: "levels", IS_MISSING: "is_missing"}
FATE_NAMES: dict[int, Any] = {STOP: "stop", SHARE: "share"}


def save_model(model: Model, path: str | PathLike[str]) -> None:
    disk.write_bytes(Path(path), encode_model(model))


def encode_model(model: Model) -> bytes:
    for column in (model.target.column, *model.columns):
        for level in column.levels:
            if not isinstance(level, str | int | float) or (isinstance(level, float) and not math.isfinite(level)):
                raise SapwoodError("model.level_not_json", column=column.name, value=repr(level))
    document = ModelFile(
        format="sapwood-model",
        format_version=FORMAT_VERSION,
        sapwood_version=__version__,
        target=model.target.column,
        columns=list(model.columns),
        named_columns=model.named_columns,
        source=model.source,
        settings=model.settings,
        inclusive=model.tree.inclusive,
        unseen_stops=model.tree.unseen_stops,
        tie_order=class_statistics(model.tree.statistics).tie_order,
        nodes=_nodes(model.tree),
        working=list(model.working.values()),
    )
    lines = (b'"%s": %s' % (name.encode(), _lay_out(value)) for name, value in msgspec.structs.asdict(document).items())
    encoded = b"{\n" + b",\n".join(lines) + b"\n}\n"
    if len(encoded) > MAX_MODEL_BYTES:
        raise SapwoodError("model.too_large_to_save", limit=MAX_MODEL_BYTES // 1024**2)
    return encoded


def _lay_out(value: object) -> bytes:
    """One column or node a line: easy to read and to compare, without indentation's bulk."""
    if isinstance(value, list) and value and isinstance(value[0], msgspec.Struct):
        return b"[\n " + b",\n ".join(map(msgspec.json.encode, value)) + b"\n]"
    return msgspec.json.encode(value)


def _nodes(tree: Tree) -> list[Node]:
    rows = _amounts(class_statistics(tree.statistics).counts)
    weights = (
        [None] * len(tree)
        if np.array_equal(class_statistics(tree.statistics).counts, class_statistics(tree.statistics).weights)
        else _amounts(class_statistics(tree.statistics).weights)
    )
    names = ["test", "column", "branches", "cut", "missing", "saw_missing", "reason"]
    records = zip(tree.nodes[names].tolist(), tree.first_child.tolist(), strict=True)
    reasons: Any = REASONS
    nodes = []
    for node, ((test, column, branches, cut, missing, saw_missing, reason), first) in enumerate(records):
        label = int(tree.statistics.answers[node])
        if test == LEAF:
            nodes.append(Node(label, rows[node], weights[node], stopped=reasons[reason]))
            continue
        split = Split(
            test=TEST_NAMES[test],
            column=column,
            children=list(range(first, first + branches)),
            missing=FATE_NAMES.get(missing, missing),
            cut=_number(cut) if test == CUT else None,
            levels=_levels(tree, node, branches) if test == LEVELS else None,
            saw_missing=saw_missing,
        )
        nodes.append(Node(label, rows[node], weights[node], split))
    return nodes


def _levels(tree: Tree, node: int, n_branches: int) -> list[list[Any]]:
    split = tree.splits[node]
    assert isinstance(split, LevelSplit)
    return [list(map(_number, group)) for group in split.groups]


def _amounts(amounts: Array) -> list[Any]:
    is_whole = amounts.max() < 2**53 and (amounts == np.floor(amounts)).all()
    return (amounts.astype(np.int64) if is_whole else amounts).tolist()


def _number(value: float) -> Any:
    return plain_number(value) if math.isfinite(value) else str(value)
