"""The signs that rows were copied, and not just met again."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sapwood.arrays import Array, by_appearance
from sapwood.model.values import Values
from sapwood.validate.copies.chance import Chance, chance_of_repeats
from sapwood.validate.copies.hashing import count_pairs, hash_cells, hash_rows

_CLUSTERING = 6
"""Rows that agree in the other columns are this much likelier than any two to agree in the last, at most."""
_FEWEST_REPEATED = 3
_FEWEST_DISTINCT = 20
"""A table of fewer distinct rows is coarse, unless they lie far apart."""
_FEWEST_FAR_APART = 8
_FAR_APART = 0.01
"""The largest share of all possible rows that such a table may hold."""
_KIND_SIZE = 20
"""Rows that recur this often with differing labels are kinds of thing (such as products) that were met many times."""
_MANY_TIMES = 5
_LITTLE_DISSENT = 0.1
_SOME_DISSENT = 0.35
"""In a coarse table, some originals are equal by chance and have different labels."""

_LEAST_SHARE_COPIED = 0.1
"""Weaker signs are heeded only where this much of a table, or of a class, is at stake."""
_FEWEST_COPIES = 8
_EXCESS = 3
"""How many times more repeated rows than chance would bring make a weak sign."""
_SIGNIFICANT = 4
"""In standard deviations."""
_MOST_CLASSES_COMPARED = 30


class Copies(NamedTuple):
    originals: Array
    """A number for each row, which its copies share. They count from 0, in order of appearance."""
    oversampled: list[int]
    """The labels of the rows that were copied, unless rows of any label were."""


@dataclass
class _Repeats:
    """Some rows, gathered into sets of equal ones."""

    values: Values
    y: Array
    hashes: Array
    first_rows: Array
    sizes: Array
    set_of_row: Array

    @classmethod
    def of(cls, values: Values, y: Array, hashes: Array) -> "_Repeats":
        distinct, first_rows, sets, sizes = np.unique(
            hashes, return_index=True, return_inverse=True, return_counts=True
        )
        return cls(values, y, distinct, first_rows, sizes, sets)

    def among(self, kept: Array) -> "_Repeats":
        """Return some of the sets, to be counted. `set_of_row` no longer holds for them."""
        return replace(self, hashes=self.hashes[kept], first_rows=self.first_rows[kept], sizes=self.sizes[kept])

    @property
    def labels(self) -> Array:
        """By set, the label of its first row."""
        return self.y[self.first_rows]

    @property
    def n_distinct(self) -> int:
        return len(self.sizes)

    @property
    def n_repeated(self) -> int:
        return int(np.count_nonzero(self.sizes > 1))

    @property
    def are_many(self) -> bool:
        n_rows = int(self.sizes.sum())
        is_much_at_stake = n_rows - self.n_distinct >= max(_FEWEST_COPIES, _LEAST_SHARE_COPIED * n_rows)
        return self.n_repeated >= _FEWEST_REPEATED and is_much_at_stake

    @cached_property
    def chance(self) -> Chance:
        return chance_of_repeats(self.values, self.first_rows, self.hashes)

    @property
    def excess(self) -> float:
        """How many times more rows repeat than chance would have it."""
        return self.n_repeated / (self.chance.n_repeated + 0.5)


def find_copies(values: Values, y: Array) -> Copies | None:
    """Return None if repeats are no more than chance would bring."""
    if not count_pairs(hash_cells(values.column(0), 0)):
        return None
    hashes = hash_rows(values)
    if count_pairs(hashes) < _FEWEST_REPEATED:
        return None

    rows = _Repeats.of(values, y, hashes)
    if rows.n_repeated < _FEWEST_REPEATED or rows.n_distinct < _FEWEST_FAR_APART:
        return None
    labelled = _Repeats.of(values, y, hashes + hash_cells(y, values.n_columns))

    if _far_exceed_chance(rows, labelled) or _are_few_rows_many_times(rows, labelled):
        return Copies(by_appearance(rows.set_of_row), [])
    if rows.n_distinct < _FEWEST_DISTINCT:
        return None

    # The other signs are read from the table as it was before it was all pasted in again.
    times_copied = _times_copied(labelled)
    times_pasted = int(np.gcd.reduce(times_copied))
    if times_pasted > 1:
        rows = replace(rows, sizes=rows.sizes // times_pasted)
        labelled = replace(labelled, sizes=labelled.sizes // times_pasted)

    oversampled = _oversampled_labels(labelled)
    if not oversampled and _share_labels_as_neighbours_do_not(rows, labelled):
        return Copies(by_appearance(rows.set_of_row), [])
    if not oversampled and times_copied.max() == 1:
        return None

    is_oversampled = np.isin(y, oversampled)
    originals = _undo_copying(labelled.set_of_row, np.where(is_oversampled, len(y), times_copied))
    copied_labels = np.unique(y[is_oversampled | (times_copied > 1)]).tolist()
    return Copies(originals, copied_labels if times_pasted == 1 else [])


def _dissent(rows: _Repeats, labelled: _Repeats) -> float:
    """Return the rows whose label is not their set's commonest, as a share of those that lack the table's."""
    commonest = np.zeros(rows.n_distinct, np.int64)
    np.maximum.at(commonest, rows.set_of_row[labelled.first_rows], labelled.sizes)
    _, label_of_set = np.unique(labelled.labels, return_inverse=True)
    n_rows = int(rows.sizes.sum())
    return float((n_rows - commonest.sum()) / max(1, n_rows - np.bincount(label_of_set, labelled.sizes).max()))


def _are_few_rows_many_times(rows: _Repeats, labelled: _Repeats) -> bool:
    """Return whether independent columns leave many possible rows unmet, while those that are met all recur.

    Chance would have met the others first. Columns that rule each other out, as one-hot ones do, have no near pairs.
    """
    if rows.n_repeated < 0.9 * rows.n_distinct or np.median(rows.sizes) < _MANY_TIMES:
        return False
    chance = rows.chance
    if_independent = chance.n_repeated_if_independent
    are_independent = if_independent < 1 or chance.by_column.min() > 0 or chance.by_column.mean() > if_independent / 2
    return bool(are_independent) and rows.excess >= _EXCESS and _dissent(rows, labelled) <= _SOME_DISSENT


def _far_exceed_chance(rows: _Repeats, labelled: _Repeats) -> bool:
    """Return whether more rows repeat than even columns that depend on each other could explain."""
    labels_agree = _dissent(rows, labelled) <= _LITTLE_DISSENT
    are_kinds = np.median(rows.sizes) >= _KIND_SIZE and rows.sizes.min() < rows.sizes.max()
    if are_kinds and not labels_agree:
        return False

    chance = rows.chance
    if rows.n_repeated < _CLUSTERING * chance.by_column.sum():
        return False
    if labels_agree and rows.are_many and rows.n_distinct * chance.agreement < _FAR_APART:
        return True
    if_independent = rows.values.n_rows**2 / 2 * chance.agreement
    return not are_kinds and rows.n_distinct >= _FEWEST_DISTINCT and rows.n_repeated > _CLUSTERING * if_independent


def _times_copied(labelled: _Repeats) -> Array:
    """Return for each row the number that divides all its class's counts, as when the class was pasted in twice."""
    labels, place_of_set, n_sets = np.unique(labelled.labels, return_inverse=True, return_counts=True)
    divisors = np.zeros(len(labels), np.int64)
    np.gcd.at(divisors, place_of_set, labelled.sizes)

    common = np.gcd.reduce(divisors)
    divisors = np.where(n_sets >= _FEWEST_DISTINCT // 2, divisors, common)
    if divisors.max() > 1 and _is_a_design(labelled):
        divisors[:] = 1
    return divisors[place_of_set][labelled.set_of_row]


def _is_a_design(labelled: _Repeats) -> bool:
    """Return whether most possible rows occur, all equally often, as in a replicated experiment or a truth table."""
    return labelled.sizes.min() == labelled.sizes.max() and labelled.n_distinct * labelled.chance.agreement > 0.4


def _undo_copying(set_of_row: Array, times_copied: Array) -> Array:
    """Part each set into as many originals as it had, so that what repeats by nature stays separate."""
    order = set_of_row.argsort(kind="stable")
    ordered_sets = set_of_row[order]
    set_starts = np.searchsorted(ordered_sets, ordered_sets)
    place_in_set = np.arange(len(order)) - set_starts

    originals = np.empty(len(order), np.intp)
    originals[order] = set_starts + place_in_set // times_copied[order]
    return by_appearance(originals)


def _oversampled_labels(labelled: _Repeats) -> list[int]:
    """Return the classes whose rows repeat far beyond chance, where those of the most varied class do not."""
    label_of_set = labelled.labels
    labels, n_sets = np.unique(label_of_set, return_counts=True)
    if len(labels) > _MOST_CLASSES_COMPARED:
        return []
    by_label = {label: labelled.among(label_of_set == label) for label in labels.tolist()}

    untouched = by_label.pop(labels[n_sets.argmax()].item())
    suspects = {label: repeats for label, repeats in by_label.items() if _repeat_far_more(repeats, untouched)}
    if not suspects:
        return []
    least_excess = max(_EXCESS, 2 * untouched.excess)
    return [label for label, repeats in suspects.items() if repeats.excess >= least_excess]


def _repeat_far_more(repeats: _Repeats, others: _Repeats) -> bool:
    share = repeats.n_repeated / repeats.n_distinct
    return repeats.are_many and share > max(0.25, others.n_repeated / others.n_distinct)


def _share_labels_as_neighbours_do_not(rows: _Repeats, labelled: _Repeats) -> bool:
    """Return whether rows repeat well beyond chance, and agree in their labels as nearly equal rows do not."""
    if not rows.are_many or rows.excess < _EXCESS or rows.chance.n_near_pairs < _FEWEST_DISTINCT:
        return False
    alike_if_near = min(labelled.chance.n_near_pairs / rows.chance.n_near_pairs, 1)
    n_mixed = labelled.n_distinct - rows.n_distinct
    expected_mixed = rows.n_repeated * (1 - alike_if_near)
    return n_mixed < expected_mixed / _EXCESS and expected_mixed - n_mixed > _SIGNIFICANT * np.sqrt(expected_mixed)
