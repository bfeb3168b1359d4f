"""Finds rows that are plainly copies of others. Parted between folds, they let a tree pass by memory alone.

Coarse tables repeat rows by nature. There, rows that agree in all columns but one are commoner still, and tell how
many full repeats chance would bring, however the columns depend on each other. Copies far outnumber that.
"""

import math

import numpy as np

from sapwood.arrays import Array
from sapwood.model.values import Values

_CLUSTERING = 6
"""Rows that agree in the other columns are this much likelier than any two to agree in the last, at most."""
_FEWEST_REPEATED = 3
_FEWEST_DISTINCT = 20
"""A table of fewer distinct rows is coarse, whatever its columns."""
_KIND_SIZE = 20
"""Rows that recur this often, some more than others, are kinds of thing (such as products) that were met many times."""


def find_copies(values: Values) -> Array | None:
    """Return a number for each row that its copies share, or None if repeats are no more than chance would bring."""
    if not _count_pairs(_hash(values.column(0), 0)):
        return None
    hashes = np.zeros(values.n_rows, np.uint64)
    for j in range(values.n_columns):
        hashes += _hash(values.column(j), j)
    if _count_pairs(hashes) < _FEWEST_REPEATED:
        return None

    distinct, first_rows, numbers, sizes = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    n_repeated = int(np.count_nonzero(sizes > 1))
    if n_repeated < _FEWEST_REPEATED or len(distinct) < _FEWEST_DISTINCT:
        return None
    if np.median(sizes) >= _KIND_SIZE and sizes.min() < sizes.max():
        return None
    if _chance_explains(n_repeated, values, first_rows, distinct):
        return None

    by_appearance = first_rows.argsort().argsort()
    return by_appearance[numbers]


def _chance_explains(n_repeated: int, values: Values, distinct_rows: Array, hashes: Array) -> bool:
    """Return whether chance would bring that many repeated rows. `hashes` are those of the `distinct_rows`."""
    n_pairs = math.comb(len(distinct_rows), 2)
    if_independent = values.n_rows**2 / 2
    from_near_pairs = 0.0
    for j in range(values.n_columns):
        column = values.column(j)[distinct_rows]
        own_hashes = _hash(column, j)
        agreement = max(_count_pairs(own_hashes) / n_pairs, _coarseness(column))
        if_independent *= agreement

        n_agreeing_elsewhere = _count_pairs(hashes - own_hashes)
        odds = _CLUSTERING * agreement / max(1 - agreement, 0.1)
        from_near_pairs += n_agreeing_elsewhere * odds
        if n_repeated < from_near_pairs:
            return True
    return n_repeated <= _CLUSTERING * if_independent


def _coarseness(column: Array) -> float:
    """Return about how often two values would agree, going by the column's finest step and its spread."""
    finite = column[np.isfinite(column)].astype(np.float64)
    known = np.unique(finite / 4)  # So that the sums below cannot overflow.
    if len(known) < 2:
        return 1 / 2  # It may still be missing or infinite.
    step = np.diff(known).min()
    spread = known[3 * len(known) // 4] - known[len(known) // 4]
    return float(step / (step + 2 * spread))


def _hash(column: Array, salt: int) -> Array:
    bits = np.add(column, 0.0, dtype=np.float64).view(np.uint64)  # Adding 0 makes -0.0 the same as 0.0.
    bits += np.uint64((salt + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for _ in range(2):
        bits ^= bits >> np.uint64(32)
        bits *= np.uint64(0xD6E8FEB86659FD93)
    return bits ^ (bits >> np.uint64(32))


def _count_pairs(hashes: Array) -> float:
    """Return how many pairs of items are equal."""
    ascending = np.sort(hashes)
    run_ends = np.flatnonzero(ascending[1:] != ascending[:-1])
    run_lengths = np.diff(run_ends, prepend=-1, append=len(hashes) - 1)
    return float((run_lengths * (run_lengths - 1)).sum() / 2)
