"""Held-out answers, stored once for each group of rows that share a class and a node, and their sums."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.predict.score_terms import add_terms
from sapwood.model.prediction import Predictions
from sapwood.threads import spans
from sapwood.validate.scores import Terms

_MOST_TERMS_HELD = 4_000_000
_LEAST_PROBABILITY = np.finfo(np.float64).eps
"""Where scikit-learn's log loss clips."""


@dataclass(frozen=True)
class Grouped:
    """The answers of one or more cells."""

    group_of_row: Array
    classes: Array
    """Each group's true class."""
    weights: Array
    index: Array
    """Groups by cells: the answer's place in the next two arrays."""
    labels: Array
    probabilities: Array

    @property
    def n_classes(self) -> int:
        return self.probabilities.shape[1]

    @property
    def n_groups(self) -> int:
        return len(self.classes)

    def truth(self) -> Array:
        return np.bincount(self.classes, self.weights, self.n_classes)

    def only(self, cells: slice) -> "Grouped":
        return replace(self, index=self.index[:, cells])

    def widened(self, n_classes: int) -> "Grouped":
        return replace(self, probabilities=np.pad(self.probabilities, ((0, 0), (0, n_classes - self.n_classes))))


def group_answers(
    answers: Predictions, classes: Array, weights: Array | None, stand_ins: Array | None = None
) -> Grouped:
    """`stand_ins` gives, for each cell, the node that answers for each node. Without it there is one cell."""
    n_classes = answers.distinct_outputs.shape[1]
    keys = answers.index.astype(np.intp) * n_classes + classes
    present = np.bincount(keys) > 0
    group_of_row = (present.cumsum(dtype=np.int32) - 1).take(keys)
    places, group_classes = np.divmod(np.flatnonzero(present), n_classes)
    index = places[:, None] if stand_ins is None else stand_ins.T[places]
    group_weights = np.bincount(group_of_row, weights).astype(np.float64)
    return Grouped(
        group_of_row, group_classes, group_weights, index, answers.distinct_answers, answers.distinct_outputs
    )


def pool(parts: Sequence[Grouped]) -> Grouped:
    """Join the same cells' answers for several sets of rows."""
    group_of_row, index = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("group_of_row", "index")
    )
    n_rows = n_groups = n_answers = 0
    for part in parts:
        group_of_row[n_rows : n_rows + len(part.group_of_row)] += n_groups
        index[n_groups : n_groups + len(part.classes)] += n_answers
        n_rows, n_groups = n_rows + len(part.group_of_row), n_groups + len(part.classes)
        n_answers += len(part.labels)
    return Grouped(
        group_of_row,
        np.concatenate([part.classes for part in parts]),
        np.concatenate([part.weights for part in parts]),
        index,
        np.concatenate([part.labels for part in parts]),
        np.concatenate([part.probabilities for part in parts]),
    )


@dataclass(frozen=True)
class Entries:
    """How much of which group goes into which bucket."""

    buckets: Array
    groups: Array
    weights: Array
    n_buckets: int


def whole(grouped: Grouped, buckets: Array | None = None) -> Entries:
    """Put each group, whole, in its bucket, or all in one."""
    buckets = np.zeros(len(grouped.classes), np.int32) if buckets is None else buckets
    return Entries(buckets, np.arange(len(buckets), dtype=np.int32), grouped.weights, int(buckets[-1]) + 1)


def count_sums(terms: Terms, n_classes: int) -> int:
    return {"predictions": 2 * n_classes, "placements": 3 * n_classes}.get(terms, 1)


def sum_terms(grouped: Grouped, terms: Terms, cost: Array | None, entries: Entries) -> tuple[Array, Array]:
    """Return the sums by bucket and cell, and the weight of each true class by bucket, shaped to go with them."""
    n_classes, (n_groups, n_cells), by_cells = grouped.n_classes, grouped.index.shape, []
    for cells in spans(n_cells, 1 + n_groups * n_cells // _MOST_TERMS_HELD):
        some = grouped.only(cells)
        sums = np.zeros((entries.n_buckets, some.index.shape[1], count_sums(terms, n_classes)))
        all_slots, all_amounts = np.empty(some.index.shape, np.int32), np.empty(some.index.shape)
        for slots, amounts in _terms(some, terms, cost):
            all_slots[:], all_amounts[:] = slots, amounts
            add_terms(entries.buckets, entries.groups, entries.weights, all_slots, all_amounts, sums)
        by_cells.append(sums)
    truth, classes = np.zeros((entries.n_buckets, 1, n_classes)), grouped.classes.astype(np.int32)[:, None]
    add_terms(entries.buckets, entries.groups, entries.weights, classes, np.ones((n_groups, 1)), truth)
    return np.concatenate(by_cells, axis=1), truth


def _terms(grouped: Grouped, terms: Terms, cost: Array | None) -> Iterator[tuple[Array | int, Array | float]]:
    true, n_classes = grouped.classes[:, None], grouped.n_classes
    if terms == "log_probability":
        yield 0, np.log(np.clip(grouped.probabilities[grouped.index, true], _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))
    elif terms == "placements":
        for label in range(n_classes):
            placed, area = placements(grouped, label)
            yield label + n_classes * (true == label), placed
            yield label + 2 * n_classes, area
    else:
        predicted = grouped.labels.take(grouped.index)
        if terms == "predictions":
            yield predicted + n_classes * (predicted == true), 1.0
        elif terms == "correct":
            yield 0, predicted == true
        else:
            yield 0, -1.0 * (predicted != true) if cost is None else -cost[true, predicted]


def score_histograms(grouped: Grouped, label: int) -> tuple[Array, Array, Array]:
    """Return a class's distinct probabilities, ascending; the weight at each, by cell and by whether the row is of
    the class; and each answer's place in that."""
    distinct, ranks = np.unique(grouped.probabilities[:, label], return_inverse=True)
    n_cells = grouped.index.shape[1]
    places = (2 * np.arange(n_cells) + (grouped.classes[:, None] == label)) * len(distinct) + ranks.take(grouped.index)
    weights = np.bincount(places.ravel(), grouped.weights.repeat(n_cells), 2 * n_cells * len(distinct))
    return distinct, weights.reshape(n_cells, 2, -1), places


def placements(grouped: Grouped, label: int) -> tuple[Array, Array]:
    """Return by group and cell the share of the other side that a row is rightly ranked against; and the AUCs."""
    _, weights, places = score_histograms(grouped, label)
    totals = weights.sum(axis=2, keepdims=True)
    shares = weights / np.where(totals > 0, totals, 1)
    below = shares.cumsum(axis=2) - shares / 2
    placed = np.stack((1 - below[:, 1], below[:, 0]), axis=1)
    return placed.take(places), (shares[:, 1] * below[:, 0]).sum(axis=1)
