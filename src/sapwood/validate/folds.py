"""Which rows are held out together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.data.dataset import Dataset
from sapwood.errors import SapwoodError
from sapwood.language import Message, abridged
from sapwood.validate.copies import find_copies, join_groups

_TWISTER_DEFAULT_SEED = 5489
"""What MATLAB's `rng(0)` seeds its generator with."""
MOST_FOLDS = 100_000


@dataclass(frozen=True)
class Validation:
    folds: int = 5
    repeats: int = 1
    holdout: float | None = None
    seed: int = 0
    keep_copies_together: bool = True


@dataclass(frozen=True)
class Folds:
    tests: Sequence[Array]
    """Each fold's held-out rows, as uint32."""
    trains: Sequence[Array] | None
    """None if each fold trains on all the rows that it does not hold out."""
    per_repeat: int
    units: Array | None
    """By row, the number of the set of rows that it is not independent of. None if all are independent."""
    description: Message
    notes: tuple[Message, ...] = ()

    def __len__(self) -> int:
        return len(self.tests)

    def train(self, fold: int, n_rows: int) -> Array:
        if self.trains is not None:
            return self.trains[fold]
        kept = np.ones(n_rows, np.bool_)
        kept[self.tests[fold]] = False
        return np.arange(n_rows, dtype=np.uint32)[kept]


def make_folds(
    dataset: Dataset, validation: Validation, groups: Array | None = None, times: Array | None = None
) -> Folds:
    """Deal the rows out by class. A group, and any set of plain copies, stays in one fold."""
    _check(validation)
    rows = np.arange(dataset.n_rows, dtype=np.uint32)
    if dataset.weights is not None:
        rows = rows[dataset.weights > 0]
    if len(rows) < 2:
        raise SapwoodError("search.one_row")
    if times is not None:
        if groups is not None or validation.repeats > 1:
            raise SapwoodError("search.time_alone")
        return _forward_in_time(rows, times, validation)

    notes, units = [], groups
    copies = find_copies(dataset.values) if validation.keep_copies_together else None
    if copies is not None:
        notes.append(Message("search.copies", count=dataset.n_rows - int(copies.max()) - 1))
        units = copies if groups is None else join_groups(groups, copies)
    labels = dataset.y[rows]
    unit_of_row, strata = (None, _by_appearance(labels)) if units is None else _unit_strata(units[rows], labels)
    if len(strata) < 2:
        raise SapwoodError("search.one_group")
    n_folds = min(validation.folds, len(strata))
    if validation.holdout is None:
        notes += _rare_classes(dataset, labels, n_folds)
        if n_folds < validation.folds:
            notes.append(Message("search.fewer_folds", count=n_folds, asked=validation.folds))

    generator, tests = np.random.RandomState(validation.seed or _TWISTER_DEFAULT_SEED), []
    for _ in range(validation.repeats):
        order = generator.rand(len(strata)).argsort()
        order = order[strata[order].argsort(kind="stable")]
        fold_of = np.empty(len(order), np.int32)
        fold_of[order] = _turns(len(order), n_folds, validation.holdout)
        fold_of = fold_of if unit_of_row is None else fold_of[unit_of_row]
        tests += [rows[fold_of == fold] for fold in range(1 if validation.holdout else n_folds)]
    key = "search.holdout" if validation.holdout else "search.folds"
    description = Message(key, count=n_folds, share=validation.holdout)
    if groups is not None:
        description = Message("search.by_group", folds=description)
    if validation.repeats > 1:
        description = Message("search.repeated", folds=description, count=validation.repeats)
    return Folds(tests, None, 1 if validation.holdout else n_folds, units, description, tuple(notes))


def given_folds(pairs: Iterable[Any], n_rows: int, groups: Array | None = None) -> Folds:
    """Take the user's pairs of training and held-out rows as they are."""
    trains, tests = [], []
    for pair in pairs:
        if not hasattr(pair, "__len__") or len(pair) != 2:
            raise SapwoodError("search.bad_folds", rows=n_rows)
        train, test = pair
        trains.append(_row_numbers(train, n_rows))
        tests.append(_row_numbers(test, n_rows))
    if not tests:
        raise SapwoodError("search.bad_folds", rows=n_rows)
    repeats = max(1, sum(map(len, tests)) // n_rows)
    return Folds(tests, trains, len(tests) // repeats, groups, Message("search.given_folds", count=len(tests)))


def _row_numbers(given: Any, n_rows: int) -> Array:
    rows = np.asarray(given)
    if rows.dtype == np.bool_ and rows.shape == (n_rows,):
        rows = np.flatnonzero(rows)
    if rows.ndim != 1 or not len(rows) or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n_rows:
        raise SapwoodError("search.bad_folds", rows=n_rows)
    return rows.astype(np.uint32)


def _check(validation: Validation) -> None:
    for option, value, least in (
        ("folds", validation.folds, 2),
        ("repeats", validation.repeats, 1),
        ("seed", validation.seed, 0),
    ):
        if not isinstance(value, Integral) or isinstance(value, bool) or value < least:
            raise SapwoodError("settings.not_a_count", option=option, value=repr(value), least=least)
    if not isinstance(validation.keep_copies_together, bool | np.bool_):
        raise SapwoodError(
            "settings.not_a_switch", option="keep_copies_together", value=repr(validation.keep_copies_together)
        )
    if validation.holdout is not None and validation.folds != Validation.folds:
        raise SapwoodError("cli.not_together", first="holdout", second="cv")
    if validation.seed >= 2**32:
        raise SapwoodError("search.large_seed", limit=2**32 - 1)
    if validation.folds * validation.repeats > MOST_FOLDS:
        raise SapwoodError("search.many_folds", limit=MOST_FOLDS)
    if validation.holdout is not None and not (isinstance(validation.holdout, Real) and 0 < validation.holdout < 1):
        raise SapwoodError("search.bad_holdout", value=repr(validation.holdout))


def _turns(length: int, n_folds: int, holdout: float | None) -> Array:
    """Return the fold of each place in the dealing order. A hold-out is fold 0, spread evenly along it."""
    if holdout is None:
        return np.arange(length, dtype=np.int32) % n_folds
    n_held = min(max(round(length * holdout), 1), length - 1)
    turns = np.ones(length, np.int32)
    turns[(2 * np.arange(n_held) + 1) * length // (2 * n_held)] = 0
    return turns


def _by_appearance(labels: Array) -> Array:
    """Renumber the classes in order of first appearance, so that renaming one does not change the folds."""
    firsts = np.zeros(int(labels.max()) + 1, np.intp)
    np.minimum.at(firsts, labels, np.arange(-len(labels), 0))
    return firsts.argsort().argsort().astype(np.uint16)[labels]


def _unit_strata(units: Array, labels: Array) -> tuple[Array, Array]:
    """Return each row's unit, and for each unit a stratum made of its commonest class and its rough size."""
    _, unit_of_row, sizes = np.unique(units, return_inverse=True, return_counts=True)
    pairs, counts = np.unique(unit_of_row << 16 | _by_appearance(labels), return_counts=True)
    commonest = pairs[np.lexsort((-counts, pairs >> 16))][np.searchsorted(pairs >> 16, np.arange(len(sizes)))] & 0xFFFF
    return unit_of_row, commonest * 64 - np.log2(sizes).astype(np.int64)


def _rare_classes(dataset: Dataset, labels: Array, n_folds: int) -> list[Message]:
    counts = np.bincount(labels, minlength=dataset.target.n_statistics).tolist()
    rare = [
        f"{name} ({count})"
        for name, count in zip(dataset.target.column.levels, counts, strict=True)
        if 0 < count < n_folds
    ]
    names = abridged(rare, 10)
    return [Message("search.rare_classes", count=len(rare), names=names, folds=n_folds)] if rare else []


def _forward_in_time(rows: Array, times: Array, validation: Validation) -> Folds:
    """Each fold trains on the past alone. Rows of one moment are never parted."""
    rows = rows[times[rows].argsort(kind="stable")]
    moments = times[rows]
    shares = np.array([1 - validation.holdout]) if validation.holdout else np.linspace(0, 1, validation.folds + 2)[1:-1]
    starts = np.unique(np.searchsorted(moments, moments[(shares * len(rows)).astype(np.intp)]))
    starts = starts[starts > 0].tolist()
    if not starts:
        raise SapwoodError("search.one_moment")
    tests = [np.sort(rows[start:end]) for start, end in zip(starts, [*starts[1:], len(rows)], strict=True)]
    trains = [np.sort(rows[:start]) for start in starts]
    return Folds(tests, trains, len(tests), None, Message("search.time_folds", count=len(tests)))
