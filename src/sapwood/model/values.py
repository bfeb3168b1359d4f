"""A table as trees see it: floats only, read in place."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.memory import LAYOUT

UNSEEN = -1.0
"""The code of a category that is not among its column's levels."""
_READABLE = (np.dtype(np.float64), np.dtype(np.float32))


class Values:
    """Holds a float matrix, or a list of float columns, and tells kernels where they lie.

    `Column` says what the floats stand for.
    """

    __slots__ = ("layout", "n_rows", "source")

    def __init__(self, source: Array | Sequence[Array]) -> None:
        self.source: Array | list[Array]
        if isinstance(source, np.ndarray):
            self.source = _readable(source)
            self.n_rows = len(self.source)
            self.layout = _matrix_layout(self.source)
        else:
            self.source = [_readable(column) for column in source]
            self.n_rows = len(self.source[0])
            if any(column.shape != (self.n_rows,) for column in self.source):
                raise ValueError("Columns differ in length.")
            fields = [(column.ctypes.data, column.strides[0], column.itemsize) for column in self.source]
            self.layout = np.array(fields, LAYOUT)

    @classmethod
    def blank(cls, n_rows: int, n_columns: int) -> "Values":
        """Return a table of missing values that takes no memory."""
        return cls(np.broadcast_to(np.nan, (n_rows, n_columns)))

    @property
    def n_columns(self) -> int:
        return len(self.layout)

    def column(self, index: int) -> Array:
        return self.source[:, index] if isinstance(self.source, np.ndarray) else self.source[index]

    def fingerprint(self) -> int:
        """Return a number that all but surely changes if the owner of the memory edits or reorders it."""
        arrays = [self.source] if isinstance(self.source, np.ndarray) else self.source
        step = max(1, self.n_rows // 64)
        # The sum of the bits tells of an edit, and the sample of a new order.
        sums = [int(array.view(f"u{array.itemsize}").sum()) for array in arrays]
        samples = [array[::step].tobytes() for array in arrays]
        return hash((*sums, *samples))

    def __reduce__(self) -> tuple[Any, ...]:
        # Addresses mean nothing in a copy or in another process.
        if isinstance(self.source, np.ndarray) and self.source.strides == (0, 0) and np.isnan(self.source[:1]).all():
            return Values.blank, self.source.shape
        return Values, (self.source,)


def _readable(array: Array) -> Array:
    return array if array.dtype in _READABLE else array.astype(np.float64)


def _matrix_layout(matrix: Array) -> Array:
    """Plain integers, three a column, are quicker to fill than records. The prediction of one row feels that."""
    fields = _offsets(matrix.shape[1], matrix.strides, matrix.itemsize).copy()
    fields[::3] += matrix.ctypes.data
    return fields.view(LAYOUT)


@lru_cache(maxsize=8)
def _offsets(n_columns: int, strides: tuple[int, int], width: int) -> Array:
    return np.array([(column * strides[1], strides[0], width) for column in range(n_columns)], np.int64).ravel()
