"""The one predictor."""

from dataclasses import dataclass

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.predict import routing
from sapwood.model.tree import Tree
from sapwood.model.values import Values
from sapwood.threads import count_threads, run_all, spans

_EVERY_ROW = np.empty(0, np.uint32)
_NO_DETOURS = np.empty(0, np.int32)
_ROWS_WORTH_THREADS = 50_000
TIE = 1e-9
"""Class shares this close are tied, whatever order they were added in."""


@dataclass(frozen=True)
class Answers:
    """A tree's answers for some rows. Rows that end at one node share one answer."""

    ends: Array
    """The node at which each row ends: a leaf, or one that stops or shares the row."""
    index: Array
    """Each row's place in the next two arrays. It is `ends`, except for rows that were shared among branches."""
    distinct_labels: Array
    distinct_probabilities: Array

    @property
    def labels(self) -> Array:
        return self.distinct_labels.take(self.index)

    @property
    def probabilities(self) -> Array:
        return self.distinct_probabilities.take(self.index, axis=0)


def answer(tree: Tree, values: Values, rows: Array | None = None, n_jobs: int | None = 1) -> Answers:
    """Answer the given `rows` (uint32) of `values`, or all of them."""
    ends = descend(tree, values, rows, n_jobs)
    labels, probabilities = tree.nodes["label"], tree.probabilities
    if not tree.shares_rows:
        return Answers(ends, ends, labels, probabilities)
    shared = np.flatnonzero(tree.nodes["missing"].take(ends) == routing.SHARE)
    blended = _blend(tree, values, shared.astype(np.uint32) if rows is None else rows[shared])
    index = ends.copy()
    index[shared] = len(tree) + np.arange(len(shared))
    return Answers(
        ends,
        index,
        np.concatenate((labels, first_best(blended, tree.tie_order))),
        np.concatenate((probabilities, blended)),
    )


def first_best(scores: Array, tie_order: tuple[int, ...]) -> Array:
    """Return the class that each line of scores answers."""
    is_best = scores >= scores.max(axis=1, keepdims=True) - TIE
    return np.take(tie_order, is_best[:, tie_order].argmax(axis=1)) if tie_order else is_best.argmax(axis=1)


def descend(
    tree: Tree, values: Values, rows: Array | None = None, n_jobs: int | None = 1, detours: Array = _NO_DETOURS
) -> Array:
    """Return the node at which each row ends."""
    if values.n_columns < tree.columns_needed:
        raise ValueError("The tree tests a column that the table lacks.")
    ends = np.empty(values.n_rows if rows is None else len(rows), np.intp)
    arrays = (tree.steps, tree.routes, tree.level_values, tree.level_branches, values.layout)
    first_steps = tree.usual_depth if len(ends) > 1000 else 2

    def descend_span(span: slice) -> None:
        chosen = _EVERY_ROW if rows is None else rows[span]
        routing.descend(
            *arrays, chosen, span.start, first_steps, ends[span], detours[span], np.empty(routing.BLOCK, routing.MOVING)
        )

    if len(ends) < _ROWS_WORTH_THREADS:
        descend_span(slice(0, None))
    else:
        threads = count_threads(n_jobs)
        run_all(descend_span, spans(len(ends), 4 * threads), threads, work=4 * len(ends))
    return ends


def first_detours(tree: Tree, values: Values) -> Array:
    """Return for each row the first node at which its value was missing or unseen, or -1."""
    detours = np.full(values.n_rows, -1, np.int32)
    descend(tree, values, detours=detours)
    return detours


def _blend(tree: Tree, values: Values, rows: Array) -> Array:
    blended = np.zeros((len(rows), tree.weights.shape[1]))
    if len(rows):
        arrays = (tree.routes, tree.level_values, tree.level_branches, values.layout)
        stacks = np.empty(len(tree), np.int64), np.empty(len(tree))
        routing.blend(*arrays, rows, tree.shares, tree.probabilities, blended, *stacks)
    return blended
