"""How many rows chance alone would repeat.

Coarse tables repeat rows by nature. There, rows that agree in all columns but one are commoner still, and tell how
many full repeats chance would bring, however the columns depend on each other.
"""

import math
from typing import NamedTuple

import numpy as np

from sapwood.arrays import Array
from sapwood.model.values import Values
from sapwood.validate.copies.hashing import count_pairs, hash_cells


class Chance(NamedTuple):
    """What to expect of some distinct rows."""

    n_distinct: int
    agreement: float
    """How often two rows would agree throughout, if the columns were independent."""
    by_column: Array
    """For each column, the repeats that are implied by the pairs which differ in it alone."""
    n_near_pairs: float

    @property
    def n_repeated_if_independent(self) -> float:
        return self.n_distinct**2 / 2 * self.agreement

    @property
    def n_repeated(self) -> float:
        """The best estimate. Columns that depend on each other bring a few times more."""
        return max(float(self.by_column.mean()), self.n_repeated_if_independent)


def chance_of_repeats(values: Values, distinct_rows: Array, hashes: Array) -> Chance:
    """`hashes` are those of the `distinct_rows`, of which there are at least two."""
    n_pairs = math.comb(len(distinct_rows), 2)
    agreements = np.empty(values.n_columns)
    near_pairs = np.empty(values.n_columns)
    for j in range(values.n_columns):
        column = values.column(j)[distinct_rows]
        own_hashes = hash_cells(column, j)
        agreements[j] = max(count_pairs(own_hashes) / n_pairs, _coarseness(column))
        near_pairs[j] = count_pairs(hashes - own_hashes)

    odds = agreements / np.maximum(1 - agreements, 0.1)
    return Chance(len(distinct_rows), float(agreements.prod()), near_pairs * odds, float(near_pairs.sum()))


def _coarseness(column: Array) -> float:
    """Return about how often two values would agree, going by the column's finest step and its spread."""
    finite = column[np.isfinite(column)].astype(np.float64)
    known = np.unique(finite / 4)  # So that the sums below cannot overflow.
    if len(known) < 2:
        return 1 / 2  # It may still be missing or infinite.
    step = np.diff(known).min()
    spread = known[3 * len(known) // 4] - known[len(known) // 4]
    return float(step / (step + 2 * spread))
