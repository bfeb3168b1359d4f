"""Opens a model file. It runs no code from the file, and trusts nothing in it."""

from collections.abc import Sequence
from functools import partial
from os import PathLike
from pathlib import Path

import msgspec
import numpy as np

from sapwood.columns import Column
from sapwood.errors import SapwoodError
from sapwood.kernels.codes import LEAF, STOP
from sapwood.limits import MAX_CLASSES, MAX_MODEL_BYTES
from sapwood.model.file.format import FORMAT_VERSION, Header, ModelFile, Node
from sapwood.model.file.writing import FATE_NAMES, TEST_NAMES
from sapwood.model.model import Model
from sapwood.model.nodes import NODE, REASONS
from sapwood.model.tree import Tree
from sapwood.targets.classes.statistics import ClassStatistics
from sapwood.targets.classes.target import Classes

_TESTS = {name: code for code, name in TEST_NAMES.items()}
_FATES = {name: code for code, name in FATE_NAMES.items()}


def load_model(path: str | PathLike[str]) -> Model:
    try:
        with Path(path).open("rb") as file:
            too_large = Path(path).stat().st_size > MAX_MODEL_BYTES
            encoded = b"" if too_large else file.read(MAX_MODEL_BYTES)
    except OSError as error:
        raise SapwoodError("model.unreadable", path=path, reason=error.strerror) from error
    if too_large:
        raise SapwoodError("model.too_large", path=path, limit=MAX_MODEL_BYTES // 1024**2)
    return decode_model(encoded, str(path))


def decode_model(encoded: bytes, path: str) -> Model:
    encoded = encoded.removeprefix(b"\xef\xbb\xbf")  # Notepad adds the mark on saving.
    try:
        version = msgspec.json.decode(encoded, type=Header).format_version
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise SapwoodError("model.not_a_model", path=path, reason=str(error)) from error
    if version > FORMAT_VERSION:
        raise SapwoodError("model.newer", path=path, version=version, known=FORMAT_VERSION)
    try:
        return _model(msgspec.json.decode(encoded, type=ModelFile))
    except SapwoodError as error:
        raise SapwoodError("model.damaged", path=path, reason=error.message) from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise SapwoodError("model.damaged", path=path, reason=str(error)) from error


def _model(file: ModelFile) -> Model:
    _check_columns(file)
    model = Model(
        tree=_tree(file),
        columns=tuple(file.columns),
        target=Classes(file.target, file.tie_order),
        settings=file.settings,
        named_columns=file.named_columns,
        source=file.source,
        recorded_working=partial(tuple, file.working),
    )
    _check_settings(model)
    _check_working(model)
    _check_dates(model)
    return model


def _tree(file: ModelFile) -> Tree:
    records, levels, next_child = [], [], 1
    for node in file.nodes:
        split = node.split
        if split is None:
            records.append((0.0, LEAF, 0, 0, STOP, 0, REASONS.index(node.stopped or "pure"), False))
            continue
        branches = len(split.children)
        if split.children != list(range(next_child, next_child + branches)):
            raise SapwoodError("model.bad_children")
        if (split.cut is not None) != (split.test == "cut"):
            raise SapwoodError("model.bad_test")
        # Only a missing value's own branch may follow those that the test itself can choose.
        if split.test != "levels" and branches != (3 if split.test == "cut" and split.missing == 2 else 2):
            raise SapwoodError("model.bad_test")
        next_child += branches
        pairs = sorted((float(value), branch) for branch, values in enumerate(split.levels or ()) for value in values)
        levels += pairs
        missing = _FATES[split.missing] if isinstance(split.missing, str) else split.missing
        test = _TESTS[split.test]
        cut = float(split.cut or 0)
        records.append((cut, test, split.column, branches, missing, len(pairs), 0, split.saw_missing))
    values = np.array([value for value, _ in levels], np.float64)
    level_branches = np.array([branch for _, branch in levels], np.int32)
    counts, weights = _amounts(file.nodes, len(file.target.levels))
    nodes = np.array(records, NODE)
    labels = np.array([node.label for node in file.nodes], np.int32)
    statistics = ClassStatistics(counts, weights, labels, file.tie_order)
    return Tree(nodes, values, level_branches, statistics, file.inclusive, file.unseen_stops)


def _amounts(nodes: Sequence[Node], n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    if any(len(node.rows) != n_classes or len(node.weights or node.rows) != n_classes for node in nodes):
        raise SapwoodError("model.bad_counts")
    counts = np.array([node.rows for node in nodes], np.float64)
    if not any(node.weights for node in nodes):
        return counts, counts
    return counts, np.array([node.weights or node.rows for node in nodes], np.float64)


def _check_columns(file: ModelFile) -> None:
    def is_sound(column: Column) -> bool:
        return len(set(column.levels)) == len(column.levels) and (column.kind == "category" or not column.levels)

    has_classes = file.target.kind == "category" and 0 < len(file.target.levels) <= MAX_CLASSES
    names_differ = len({column.name for column in file.columns}) == len(file.columns)
    if not (has_classes and names_differ and all(map(is_sound, (file.target, *file.columns)))):
        raise SapwoodError("model.bad_columns")


def _check_settings(model: Model) -> None:
    settings = model.settings
    if settings.criterion not in [criterion.name for criterion in model.target.criteria]:
        raise SapwoodError("model.bad_criterion", name=settings.criterion)
    by_class = [settings.class_weight, settings.prior, settings.cost, *(settings.cost or ())]
    if any(isinstance(each, tuple) and len(each) != len(model.classes) for each in by_class):
        raise SapwoodError("model.bad_settings")


def _check_working(model: Model) -> None:
    for working in model.working.values():
        sound = 0 <= working.node < len(model.tree) and len(working.weights) == len(model.classes)
        sound = sound and working.winner in (None, *(candidate.column for candidate in working.candidates))
        for candidate in working.candidates:
            sound = sound and 0 <= candidate.column < len(model.columns)
            sound = sound and (candidate.cut is None or model.columns[candidate.column].kind != "category")
            sound = sound and all(0 <= i < len(model.columns[candidate.column].levels) for i in candidate.left or ())
        if not sound:
            raise SapwoodError("model.bad_working")


def _check_dates(model: Model) -> None:
    """A cut far outside the calendar would predict, but could not be printed."""
    tree = model.tree
    dated = {place for place, column in enumerate(model.columns) if column.kind in ("date", "datetime")}
    if not dated:
        return
    owners = np.concatenate((tree.nodes["column"], tree.nodes["column"].repeat(tree.nodes["level_count"])))
    pairs = list(zip(owners.tolist(), np.concatenate((tree.nodes["cut"], tree.level_values)).tolist(), strict=True))
    pairs += [(each.column, each.cut or 0.0) for working in model.working.values() for each in working.candidates]
    try:
        for place, value in pairs:
            if place in dated:
                model.columns[place].decode(value)
    except OverflowError as error:
        raise SapwoodError("model.bad_test") from error
