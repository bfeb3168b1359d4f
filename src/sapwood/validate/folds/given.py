"""Folds that the user made."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.validate.folds.records import Folds


def given_folds(pairs: Iterable[Any], n_rows: int, groups: Array | None = None) -> Folds:
    """Take the user's pairs of training and held-out rows as they are."""
    trains = []
    tests = []
    for pair in pairs:
        if not hasattr(pair, "__len__") or len(pair) != 2:
            raise SapwoodError("search.bad_folds", rows=n_rows)
        train, test = pair
        trains.append(_row_numbers(train, n_rows))
        tests.append(_row_numbers(test, n_rows))
    if not tests:
        raise SapwoodError("search.bad_folds", rows=n_rows)

    n_held_out = sum(len(test) for test in tests)
    repeats = max(1, n_held_out // n_rows)
    runs_forward = len(tests) > 1 and all(train.max() < test.min() for train, test in zip(trains, tests, strict=True))
    return Folds(
        tests=tests,
        trains=trains,
        per_repeat=len(tests) // repeats,
        units=groups,
        times=np.arange(n_rows) if runs_forward else None,
        description=Message("search.given_folds", count=len(tests)),
    )


def _row_numbers(given: Any, n_rows: int) -> Array:
    """`given` is row numbers, or a flag for each row."""
    rows = np.asarray(given)
    if rows.dtype == np.bool_ and rows.shape == (n_rows,):
        rows = np.flatnonzero(rows)

    are_whole_numbers = rows.ndim == 1 and len(rows) > 0 and rows.dtype.kind in "iu"
    if not are_whole_numbers or rows.min() < 0 or rows.max() >= n_rows:
        raise SapwoodError("search.bad_folds", rows=n_rows)
    return rows.astype(np.uint32)
