"""Shuffles the rows and deals them out, so that each fold gets its share of every stratum."""

import numpy as np

from sapwood.arrays import Array
from sapwood.data.dataset import Dataset
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.validate.folds.records import Folds, Validation

_TWISTER_DEFAULT_SEED = 5489
"""What MATLAB's `rng(0)` seeds its generator with."""
_STRATUM_BITS = 16
_SIZE_BANDS = 64
"""More than the base-2 logarithm of any unit's size."""


def stratified_folds(
    dataset: Dataset, rows: Array, units: Array | None, validation: Validation, by_group: bool
) -> Folds:
    """Deal out `rows`, or their `units` whole. `by_group` says that the user named groups."""
    y = dataset.y[rows]
    strata = dataset.target.strata(y)
    unit_of_row = None
    if units is not None:
        unit_of_row, strata = _unit_strata(units[rows], strata)
    if len(strata) < 2:
        raise SapwoodError("search.one_group")

    n_folds = min(validation.folds, len(strata))
    notes = []
    if validation.holdout:
        per_repeat = 1
        turns = _holdout_turns(len(strata), validation.holdout)
    else:
        per_repeat = n_folds
        turns = np.arange(len(strata), dtype=np.int32) % n_folds
        notes = dataset.target.remarks_on_folds(y, n_folds)
        if n_folds < validation.folds:
            notes.append(Message("search.fewer_folds", count=n_folds, asked=validation.folds))

    generator = np.random.RandomState(validation.seed or _TWISTER_DEFAULT_SEED)
    tests = []
    for _ in range(validation.repeats):
        fold_of_unit = _deal(strata, turns, generator)
        fold_of_row = fold_of_unit if unit_of_row is None else fold_of_unit[unit_of_row]
        tests += [rows[fold_of_row == fold] for fold in range(per_repeat)]

    return Folds(
        tests=tests,
        per_repeat=per_repeat,
        units=units,
        description=_describe(validation, n_folds, by_group),
        notes=tuple(notes),
    )


def _deal(strata: Array, turns: Array, generator: "np.random.RandomState") -> Array:
    """Return each unit's fold. `turns` is the fold of each place in the dealing order."""
    shuffled = generator.rand(len(strata)).argsort()
    order = shuffled[strata[shuffled].argsort(kind="stable")]
    folds = np.empty(len(order), np.int32)
    folds[order] = turns
    return folds


def _holdout_turns(n_units: int, share: float) -> Array:
    """A hold-out is fold 0, spread evenly along the dealing order."""
    n_held = min(max(round(n_units * share), 1), n_units - 1)
    middles = (2 * np.arange(n_held) + 1) * n_units // (2 * n_held)
    turns = np.ones(n_units, np.int32)
    turns[middles] = 0
    return turns


def _unit_strata(units: Array, row_strata: Array) -> tuple[Array, Array]:
    """Return each row's unit, numbered without gaps; and each unit's stratum, from its commonest and its rough size."""
    _, unit_of_row, sizes = np.unique(units, return_inverse=True, return_counts=True)
    pairs, counts = np.unique(unit_of_row << _STRATUM_BITS | row_strata, return_counts=True)
    unit_of_pair, stratum_of_pair = np.divmod(pairs, 1 << _STRATUM_BITS)

    commonest_first = np.lexsort((-counts, unit_of_pair))
    unit_starts = np.searchsorted(unit_of_pair, np.arange(len(sizes)))
    commonest = stratum_of_pair[commonest_first[unit_starts]]

    size_bands = np.log2(sizes).astype(np.int64)
    return unit_of_row, commonest * _SIZE_BANDS - size_bands


def _describe(validation: Validation, n_folds: int, by_group: bool) -> Message:
    key = "search.holdout" if validation.holdout else "search.folds"
    description = Message(key, count=n_folds, share=validation.holdout)
    if by_group:
        description = Message("search.by_group", folds=description)
    if validation.repeats > 1:
        description = Message("search.repeated", folds=description, count=validation.repeats)
    return description
