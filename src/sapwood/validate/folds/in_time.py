"""Folds that train on the past and test on what follows."""

import numpy as np

from sapwood.arrays import Array
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.validate.folds.records import Folds, Validation


def folds_in_time(rows: Array, times: Array, validation: Validation) -> Folds:
    """Each fold trains on the past alone. Rows of one moment are never parted."""
    rows = rows[times[rows].argsort(kind="stable")]
    moments = times[rows]

    even_starts = (_training_shares(validation) * len(rows)).astype(np.intp)
    moment_starts = np.unique(np.searchsorted(moments, moments[even_starts]))
    starts = moment_starts[moment_starts > 0].tolist()
    if not starts:
        raise SapwoodError("search.one_moment")
    ends = [*starts[1:], len(rows)]

    return Folds(
        tests=[np.sort(rows[start:end]) for start, end in zip(starts, ends, strict=True)],
        trains=[np.sort(rows[:start]) for start in starts],
        per_repeat=len(starts),
        times=times,
        description=Message("search.time_folds", count=len(starts)),
    )


def _training_shares(validation: Validation) -> Array:
    """Return the share of all rows that each fold trains on."""
    if validation.holdout:
        return np.array([1 - validation.holdout])
    return np.linspace(0, 1, validation.folds + 2)[1:-1]
