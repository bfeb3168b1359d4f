"""Telling equal rows by their hashes. A row's is the sum of its cells', so one column can be taken out again."""

import numpy as np

from sapwood.arrays import Array
from sapwood.model.values import Values


def hash_rows(values: Values) -> Array:
    hashes = np.zeros(values.n_rows, np.uint64)
    for j in range(values.n_columns):
        hashes += hash_cells(values.column(j), j)
    return hashes


def hash_cells(column: Array, salt: int) -> Array:
    bits = np.add(column, 0.0, dtype=np.float64).view(np.uint64)  # Adding 0 makes -0.0 the same as 0.0.
    bits += np.uint64((salt + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for _ in range(2):
        bits ^= bits >> np.uint64(32)
        bits *= np.uint64(0xD6E8FEB86659FD93)
    return bits ^ (bits >> np.uint64(32))


def count_pairs(hashes: Array) -> float:
    """Return how many pairs of items are equal."""
    ascending = np.sort(hashes)
    run_ends = np.flatnonzero(ascending[1:] != ascending[:-1])
    run_lengths = np.diff(run_ends, prepend=-1, append=len(hashes) - 1)
    return float((run_lengths * (run_lengths - 1)).sum() / 2)
