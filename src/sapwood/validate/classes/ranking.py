"""How well one class's probability ranks its rows above the rest: ROC curves, and the terms of their area."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sapwood.arrays import Array
from sapwood.columns import Level
from sapwood.validate.held_out import HeldOutAnswers

_OUTSIDE = 0
"""The side of the rows that are not of the class."""
_INSIDE = 1


@dataclass(frozen=True, kw_only=True)
class Roc:
    """One class against the rest. A row counts as positive if its probability is at least the threshold."""

    label: Level
    false_positive_rate: Array
    true_positive_rate: Array
    thresholds: Array
    auc: float


class Placements(NamedTuple):
    shares: Array
    """Groups by cells: the share of the other side that a row is rightly ranked against."""
    auc: Array
    """By cell."""


class _Histogram(NamedTuple):
    probabilities: Array
    """The distinct probabilities of the class, ascending."""
    weights: Array
    """Cells by sides by probabilities."""
    places: Array
    """Groups by cells: the answer's flat place in `weights`."""


def placements(answers: HeldOutAnswers, label: int) -> Placements:
    return _placements(_histogram(answers, label))


def roc_curve(answers: HeldOutAnswers, label: int, name: Level) -> Roc | None:
    """Return one cell's curve, or None unless some rows are of the class and some are not."""
    histogram = _histogram(answers, label)
    weights = histogram.weights[0]
    is_met = weights.any(axis=0)
    from_highest = weights[:, is_met][:, ::-1]
    positives = np.column_stack(([0, 0], from_highest.cumsum(axis=1)))
    side_totals = positives[:, -1:]
    if not side_totals.all():
        return None

    rates = positives / side_totals
    return Roc(
        label=name,
        false_positive_rate=rates[_OUTSIDE],
        true_positive_rate=rates[_INSIDE],
        thresholds=np.append(np.inf, histogram.probabilities[is_met][::-1]),
        auc=float(_placements(histogram).auc[0]),
    )


def _histogram(answers: HeldOutAnswers, label: int) -> _Histogram:
    probabilities, ranks = np.unique(answers.distinct_outputs[:, label], return_inverse=True)
    n_cells = answers.n_cells
    sides = answers.true == label
    places = (2 * np.arange(n_cells) + sides) * len(probabilities) + ranks.take(answers.index)
    weights = np.bincount(places.ravel(), answers.weights.repeat(n_cells), 2 * n_cells * len(probabilities))
    return _Histogram(probabilities, weights.reshape(n_cells, 2, -1), places)


def _placements(histogram: _Histogram) -> Placements:
    side_totals = histogram.weights.sum(axis=2, keepdims=True)
    shares = histogram.weights / np.where(side_totals > 0, side_totals, 1)
    below = shares.cumsum(axis=2) - shares / 2  # A tie counts as half.

    rightly_ranked = np.stack((1 - below[:, _INSIDE], below[:, _OUTSIDE]), axis=1)
    auc = (shares[:, _INSIDE] * below[:, _OUTSIDE]).sum(axis=1)
    return Placements(rightly_ranked.take(histogram.places), auc)
