"""Picks a cell from its scores. An undefined score never wins."""

import numpy as np

from sapwood.arrays import Array

SELECTIONS = ("simplest", "best")
TIE = 1e-12
"""Scores that differ by less are equal."""
_SMOOTH_FROM = 1000
"""A score that peaks at this many splits rests on so many rows that its curve is smooth, and needs less patience."""


def pick(scores: Array, sizes: Array, margin: float) -> Array:
    """Return the smallest cell within `margin` of the top score; among those the best, then the first.

    Cells lie along the last axis of `scores`.
    """
    scores = np.where(np.isnan(scores), -np.inf, scores)
    near = scores >= scores.max(axis=-1, keepdims=True) - margin - TIE
    smallest = near & (sizes <= np.where(near, sizes, np.inf).min(axis=-1, keepdims=True))
    top = np.where(smallest, scores, -np.inf).max(axis=-1, keepdims=True)
    return (smallest & (scores >= top - TIE)).argmax(axis=-1)


def last_size_worth_trying(sizes: Array, scores: Array, first_stop: int, largest_tree: int) -> int | None:
    """Return the place of the size at which the score has stopped rising, or None if that lies beyond them all.

    It has stopped once the size has about doubled with no new best, or no tree is that large. `scores` is by size.
    """
    scores = np.where(np.isnan(scores), -np.inf, scores)
    for place in range(first_stop, len(sizes)):
        so_far = scores[: place + 1]
        best_size = sizes[(so_far >= so_far.max() - TIE).argmax()]
        if sizes[place] >= min(2 * best_size, max(1.5 * best_size, _SMOOTH_FROM)) or largest_tree < sizes[place]:
            return place
    return None
