"""Taking a table of any library apart into columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.data.frames.arrays import NUMBER_KINDS, unmasked
from sapwood.data.frames.libraries import as_polars_frame, is_pandas_frame
from sapwood.errors import SapwoodError

_MOST_CELLS_COPIED = 400_000


@dataclass(frozen=True)
class Frame:
    n_rows: int
    n_columns: int
    names: Sequence[str] | None
    column: Callable[[int], Any]
    """Gives the column at a position, in a form that `read_series` takes."""
    matrix: Array | None = None
    """The whole table, where it is one array of numbers."""


def open_frame(table: Any) -> Frame:
    if isinstance(table, np.ndarray):
        return _from_array(table)
    if isinstance(table, list | tuple):
        return _from_rows(table)
    # One of SciPy's sparse matrices is a dict. Asking the type keeps a column called "toarray" out of it.
    if hasattr(type(table), "toarray"):
        raise SapwoodError("frames.sparse")
    if isinstance(table, Mapping):
        return _from_mapping(table)
    if is_pandas_frame(table):
        return _from_pandas(table)

    polars = as_polars_frame(table)
    if polars is not None:
        return Frame(n_rows=polars.height, n_columns=polars.width, names=polars.columns, column=polars.to_series)
    return _from_array(np.asarray(table))


def _from_array(array: Array) -> Frame:
    fields = array.dtype.names
    if array.ndim == 1 and fields:
        return _from_columns([array[field] for field in fields], fields)
    array = unmasked(array)
    if array.ndim != 2:
        raise SapwoodError("frames.not_a_table", shape=array.shape)
    return _from_matrix(array, names=None)


def _from_matrix(matrix: Array, names: Sequence[str] | None) -> Frame:
    n_rows, n_columns = matrix.shape
    return Frame(
        n_rows=n_rows,
        n_columns=n_columns,
        names=names,
        column=lambda position: matrix[:, position],
        matrix=matrix if matrix.dtype.kind in NUMBER_KINDS else None,
    )


def _from_pandas(table: Any) -> Frame:
    """Columns are taken by position, since their names may repeat, which a Narwhals frame refuses."""
    names = _text_names(table.columns.tolist())
    # pandas takes longer to hand out each column of a small table than to copy them all.
    if table.size <= _MOST_CELLS_COPIED and all(map(_is_numpy_float, table.dtypes)):
        return _from_matrix(table.to_numpy(), names)
    n_rows, n_columns = table.shape
    return Frame(n_rows=n_rows, n_columns=n_columns, names=names, column=lambda position: table.iloc[:, position])


def _is_numpy_float(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind == "f"


def _from_mapping(table: Mapping[Any, Any]) -> Frame:
    columns = list(table.values())
    is_one_row = all(np.ndim(column) == 0 for column in columns)
    if is_one_row:
        columns = [[value] for value in columns]
    return _from_columns(columns, list(table))


def _from_rows(rows: Sequence[Any]) -> Frame:
    if rows and isinstance(rows[0], Mapping):
        names = list(dict.fromkeys(name for row in rows for name in row))
        columns = [[row.get(name) for row in rows] for name in names]
        return _from_columns(columns, names)
    if not rows or isinstance(rows[0], str) or not hasattr(rows[0], "__len__"):
        raise SapwoodError("frames.not_a_table", shape=(len(rows),))

    width = len(rows[0])
    if set(map(len, rows)) != {width}:
        ragged = next(index for index, row in enumerate(rows) if len(row) != width)
        raise SapwoodError("frames.ragged", row=ragged, found=len(rows[ragged]), expected=width)
    cells = list(chain.from_iterable(rows))
    return Frame(n_rows=len(rows), n_columns=width, names=None, column=lambda position: cells[position::width])


def _from_columns(columns: Sequence[Any], names: Sequence[Any]) -> Frame:
    lengths = sorted({len(column) for column in columns})
    if len(lengths) > 1:
        raise SapwoodError("frames.uneven_columns", lengths=lengths)
    n_rows = lengths[0] if lengths else 0
    return Frame(n_rows=n_rows, n_columns=len(columns), names=_text_names(names), column=columns.__getitem__)


def _text_names(names: Sequence[Any]) -> list[str] | None:
    """pandas numbers the columns of a table that has no names."""
    if not any(isinstance(name, str) for name in names):
        return None
    return [str(name) for name in names]
