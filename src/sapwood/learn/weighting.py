"""Which rows a tree learns from, and how much each weighs."""

import math
from dataclasses import dataclass

import numpy as np

from sapwood.arrays import Array
from sapwood.data.dataset import Dataset
from sapwood.errors import SapwoodError
from sapwood.model.risk import cost_factors
from sapwood.options.table import Settings

_EXACT_BITS = 51
"""Of a float's 53. The two to spare absorb the rounding of each weight."""


@dataclass(frozen=True)
class Weighting:
    rows: Array
    """Ascending, as uint32. Rows of weight 0 are left out, as if absent."""
    weights: Array
    """What splits are chosen by, for every row of the table; empty if all are 1."""
    total: float
    quantum: float
    scale: Array | None
    """By class, what turns a sum of `weights` back into the user's weights. None if those are all 1."""


def weigh(dataset: Dataset, settings: Settings, rows: Array | None = None) -> Weighting:
    rows = np.arange(dataset.n_rows, dtype=np.uint32) if rows is None else rows
    if settings.algorithm == "fitctree":
        rows = _with_any_value(dataset, rows)
    class_factors = _class_factors(dataset, settings, rows)
    is_plain = dataset.weights is None and class_factors is None
    if is_plain and settings.cost is None and len(rows):
        return Weighting(rows, np.empty(0), len(rows), _quantum(len(rows)), None)

    by_cost = cost_factors(settings, dataset.n_classes)
    weights = (by_cost if class_factors is None else by_cost * class_factors)[dataset.labels]
    if dataset.weights is not None:
        weights *= dataset.weights
    rows = rows[weights[rows] > 0]
    if not len(rows):
        raise SapwoodError("settings.no_weight")
    if settings.algorithm == "c45":
        # Its limits and its pruning take weights for numbers of rows, so weights that sum to 1 would leave one leaf.
        weights /= min(1.0, weights[rows].mean())
    # The criteria raise weights to the fourth power, which must neither overflow nor vanish.
    exponent = math.frexp(weights[rows].max())[1]
    if abs(exponent) > 60:
        weights = np.ldexp(weights, -exponent)
    quantum = _quantum(weights[rows].sum())
    weights = np.maximum(np.rint(weights / quantum), 1) * quantum
    return Weighting(rows, weights, weights[rows].sum(), quantum, None if is_plain else 1 / by_cost)


def _class_factors(dataset: Dataset, settings: Settings, rows: Array) -> Array | None:
    if isinstance(settings.class_weight, tuple):
        return np.array(settings.class_weight)
    if settings.class_weight is None and settings.prior is None:
        return None
    totals = dataset.class_totals(rows)
    wanted = np.where(totals > 0, settings.prior if isinstance(settings.prior, tuple) else 1.0, 0.0)
    return np.divide(wanted * totals.sum(), totals * wanted.sum(), out=np.zeros_like(totals), where=wanted > 0)


def _with_any_value(dataset: Dataset, rows: Array) -> Array:
    """MATLAB drops the rows in which every predictor is missing."""
    blank = np.flatnonzero(np.isnan(dataset.values.column(0)))
    for column in range(1, len(dataset.columns)):
        if not len(blank):
            break
        blank = blank[np.isnan(dataset.values.column(column)[blank])]
    kept = rows[~np.isin(rows, blank)] if len(blank) else rows
    return kept if len(kept) else rows


def _quantum(total: float) -> float:
    return math.ldexp(1.0, math.frexp(total)[1] - _EXACT_BITS)
