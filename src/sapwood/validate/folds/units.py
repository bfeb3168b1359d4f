"""Finds the units: the sets of rows that would leak into each other if folds parted them."""

import numpy as np

from sapwood.arrays import Array
from sapwood.data.dataset import Dataset
from sapwood.language import Message, abridged
from sapwood.validate.copies import find_copies
from sapwood.validate.folds.records import Validation


def find_units(dataset: Dataset, validation: Validation, groups: Array | None) -> tuple[Array | None, list[Message]]:
    """Return each row's unit, or None if all rows are independent; and notes on what was found."""
    copies = find_copies(dataset.values, dataset.y) if validation.keep_copies_together else None
    if copies is None:
        return groups, []

    n_copies = dataset.n_rows - int(copies.originals.max()) - 1
    note = Message("search.copies", count=n_copies)
    if copies.oversampled:
        names = [Message("tables.quoted", text=dataset.target.decode(label)) for label in copies.oversampled]
        note = Message("search.oversampled", count=n_copies, names=abridged(names, 10))
    units = copies.originals if groups is None else join_groups(groups, copies.originals)
    return units, [note]


def join_groups(first: Array, second: Array) -> Array:
    """Return the finest grouping of the rows that parts no group of either."""
    joined = first
    while True:
        before = joined
        joined = _lowest_in_group(joined, second)
        joined = _lowest_in_group(joined, first)
        if np.array_equal(joined, before):
            return joined


def _lowest_in_group(numbers: Array, groups: Array) -> Array:
    """Give each row the lowest of its group's `numbers`, all of which are below the number of rows."""
    lowest = np.full(int(groups.max()) + 1, len(numbers))
    np.minimum.at(lowest, groups, numbers)
    return lowest[groups]
