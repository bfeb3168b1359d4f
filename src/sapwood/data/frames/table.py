"""Takes a table of any library apart into columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.errors import SapwoodError

_MOST_CELLS_COPIED = 400_000


@dataclass(frozen=True)
class Frame:
    n_rows: int
    n_columns: int
    names: Sequence[str] | None
    column: Callable[[int], Any]
    matrix: Array | None = None
    """The whole table, where it is one array of numbers."""


def open_frame(table: Any) -> Frame:
    library = type(table).__module__.partition(".")[0]
    if library == "scipy":
        raise SapwoodError("frames.sparse")
    if isinstance(table, Mapping):
        is_one_row = all(np.ndim(value) == 0 for value in table.values())
        return _from_columns([[value] if is_one_row else value for value in table.values()], list(table))
    if isinstance(table, list | tuple):
        return _from_rows(table)
    if library == "polars" and hasattr(table, "collect"):
        table = table.collect()
    if library == "pandas" and table.ndim == 2:
        return _from_pandas(table)
    if library == "polars" and hasattr(table, "columns"):
        return Frame(table.height, table.width, table.columns, table.to_series)
    if hasattr(table, "__arrow_c_stream__") and hasattr(table, "schema"):
        import polars as pl

        return open_frame(pl.DataFrame(table))
    if isinstance(table, np.ma.MaskedArray):
        table = np.where(np.ma.getmaskarray(table), np.nan if table.dtype.kind in "iuf" else None, table.data)  # type: ignore[arg-type]
    array = np.asarray(table)
    if array.ndim == 1 and array.dtype.names:
        return _from_columns([array[name] for name in array.dtype.names], array.dtype.names)
    if array.ndim != 2:
        raise SapwoodError("frames.not_a_table", shape=array.shape)
    return Frame(len(array), array.shape[1], None, lambda j: array[:, j], array if array.dtype.kind in "iuf" else None)


def _from_pandas(table: Any) -> Frame:
    """pandas takes longer to hand out each column of a small table than to copy them all."""
    (n_rows, n_columns), names = table.shape, _names(table.columns.tolist())
    if table.size <= _MOST_CELLS_COPIED and all(
        isinstance(each, np.dtype) and each.kind == "f" for each in table.dtypes
    ):
        matrix = table.to_numpy()
        return Frame(n_rows, n_columns, names, lambda j: matrix[:, j], matrix)
    return Frame(n_rows, n_columns, names, lambda j: table.iloc[:, j])


def _from_rows(rows: Sequence[Any]) -> Frame:
    if len(rows) and isinstance(rows[0], Mapping):
        names = list(dict.fromkeys(name for row in rows for name in row))
        return _from_columns([[row.get(name) for row in rows] for name in names], names)
    if not len(rows) or isinstance(rows[0], str) or not hasattr(rows[0], "__len__"):
        raise SapwoodError("frames.not_a_table", shape=(len(rows),))
    width = len(rows[0])
    if set(map(len, rows)) != {width}:
        row = next(i for i, row in enumerate(rows) if len(row) != width)
        raise SapwoodError("frames.ragged", row=row, found=len(rows[row]), expected=width)
    cells = list(chain.from_iterable(rows))
    return Frame(len(rows), width, None, lambda j: cells[j::width])


def _from_columns(columns: Sequence[Any], names: Sequence[Any]) -> Frame:
    lengths = sorted({len(column) for column in columns})
    if len(lengths) > 1:
        raise SapwoodError("frames.uneven_columns", lengths=lengths)
    return Frame(lengths[0] if lengths else 0, len(columns), _names(names), columns.__getitem__)


def _names(names: Sequence[Any]) -> list[str] | None:
    """pandas numbers the columns of a table that has no names."""
    return [str(name) for name in names] if any(isinstance(name, str) for name in names) else None
