"""Folds that train on the past and test on what follows."""

from dataclasses import replace

import numpy as np

from sapwood.arrays import Array
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.validate.folds.records import Folds, Validation

_LEAST_SHARE_LEFT = 0.5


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


def folds_in_time_by_group(rows: Array, times: Array, groups: Array, validation: Validation) -> Folds:
    """Train each fold without the groups that it holds out.

    If groups last so long that this leaves too little, each goes whole to the period in which it starts. If they also
    start together, later rows will be of the same groups, and the folds may part them.
    """
    plain = folds_in_time(rows, times, validation)
    folds = _without_held_out_groups(plain, groups)
    if folds is None:
        starts = np.full(int(groups.max()) + 1, np.inf)
        np.minimum.at(starts, groups[rows], times[rows])
        if not _are_staggered(starts[groups[rows]], times[rows]):
            return replace(plain, notes=(Message("search.groups_persist"),))
        folds = folds_in_time(rows, starts[groups], validation)
    return replace(folds, units=groups, description=Message("search.by_group", folds=folds.description))


def _without_held_out_groups(folds: Folds, groups: Array) -> Folds | None:
    assert folds.trains is not None
    pairs = zip(folds.trains, folds.tests, strict=True)
    trains = [train[~np.isin(groups[train], groups[test])] for train, test in pairs]
    is_enough = all(map(len, trains)) and sum(map(len, trains)) >= _LEAST_SHARE_LEFT * sum(map(len, folds.trains))
    return replace(folds, trains=trains) if is_enough else None


def _are_staggered(starts: Array, times: Array) -> bool:
    """Return whether most rows are of groups that start after the table's first moment."""
    return bool(np.mean(starts > times.min()) > 0.5)


def _training_shares(validation: Validation) -> Array:
    """Return the share of all rows that each fold trains on."""
    if validation.holdout:
        return np.array([1 - validation.holdout])
    return np.linspace(0, 1, validation.folds + 2)[1:-1]
