"""Which rows are held out together."""

from dataclasses import replace

import numpy as np

from sapwood.arrays import Array
from sapwood.data.dataset import Dataset
from sapwood.errors import SapwoodError
from sapwood.validate.folds.checks import check_validation
from sapwood.validate.folds.given import given_folds
from sapwood.validate.folds.in_time import folds_in_time, folds_in_time_by_group
from sapwood.validate.folds.records import Folds, Validation
from sapwood.validate.folds.stratified import stratified_folds
from sapwood.validate.folds.units import find_units

__all__ = ["Folds", "Validation", "given_folds", "make_folds"]


def make_folds(
    dataset: Dataset, validation: Validation, groups: Array | None = None, times: Array | None = None
) -> Folds:
    """Part the rows in time order, or else deal them out. A group, and any set of plain copies, stays in one fold."""
    check_validation(validation)
    rows = np.arange(dataset.n_rows, dtype=np.uint32)
    if dataset.weights is not None:
        rows = rows[dataset.weights > 0]
    if len(rows) < 2:
        raise SapwoodError("search.one_row")

    if times is not None:
        if validation.repeats > 1:
            raise SapwoodError("search.time_alone")
        if groups is None:
            return folds_in_time(rows, times, validation)
        return folds_in_time_by_group(rows, times, groups, validation)

    units, notes = find_units(dataset, validation, groups)
    folds = stratified_folds(dataset, rows, units, validation, by_group=groups is not None)
    return replace(folds, notes=(*notes, *folds.notes))
