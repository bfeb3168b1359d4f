"""Recognising and reading the frames and series of pandas, Polars and Arrow.

Narwhals finds whichever library the user has loaded, takes in Arrow tables, and converts the types that NumPy lacks.
Common columns bypass it, for two measured reasons. To wrap and read one series takes it 50 to 140 microseconds, against
1 to 8 natively, which a wide fit or a one-row prediction pays for each column. And it cannot factorise: on a million
words, its nearest equivalents take 1.6 (Polars) to 13 (pandas) times as long.

It is imported inside functions, since commands that are given no frame load this module too.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from sapwood.data.frames.arrays import NUMBER_KINDS, read_array
from sapwood.data.frames.objects import measure_if_possible
from sapwood.series import Coded, Measured

SeriesReader = Callable[[Any, str], Measured | Coded]
"""Takes a column and its name."""


def is_pandas_frame(table: Any) -> bool:
    import narwhals as nw

    pandas = nw.dependencies.get_pandas()
    return pandas is not None and isinstance(table, pandas.DataFrame)


def as_polars_frame(table: Any) -> Any:
    """Return a Polars frame, a lazy one or any Arrow table as a Polars frame, and anything else as None."""
    import narwhals as nw

    polars = nw.dependencies.get_polars()
    if polars is not None and isinstance(table, polars.DataFrame):
        return table
    if polars is not None and isinstance(table, polars.LazyFrame):
        return table.collect()
    # A single column may be an Arrow stream too, but has no schema.
    if hasattr(table, "__arrow_c_stream__") and hasattr(table, "schema"):
        return nw.from_arrow(table, backend="polars").to_native()
    return None


def series_reader(column: Any) -> SeriesReader | None:
    """Return the function that reads a column of pandas or Polars, or None for any other column."""
    import narwhals as nw

    polars = nw.dependencies.get_polars()
    if polars is not None and isinstance(column, polars.Series):
        return _read_polars
    pandas = nw.dependencies.get_pandas()
    if pandas is None:
        return None
    if isinstance(column, pandas.Series):
        return _read_pandas
    if isinstance(column, (pandas.Index, pandas.api.extensions.ExtensionArray)):
        return _read_pandas_array
    return None


def _read_pandas_array(array: Any, name: str) -> Measured | Coded:
    import pandas as pd

    return _read_pandas(pd.Series(array, dtype=array.dtype), name)


def _read_pandas(series: Any, name: str) -> Measured | Coded:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return read_array(series.to_numpy(), name)
    if dtype.kind in NUMBER_KINDS:
        return Measured("number", series.to_numpy(np.float64, na_value=np.nan))
    if hasattr(dtype, "tz"):
        return read_array(series.to_numpy("datetime64[us]"), name)  # In UTC.
    if dtype.kind == "M":
        return _convert_and_read(series, name)
    if dtype.name == "category":
        return Coded(series.cat.codes.to_numpy(), dtype.categories.tolist(), declared=True)

    codes, levels = series.factorize()
    return measure_if_possible(Coded(codes, levels.tolist()))


def _read_polars(series: Any, name: str) -> Measured | Coded:
    import polars as pl

    dtype = series.dtype
    if dtype.is_decimal():
        return _convert_and_read(series, name)
    if not isinstance(dtype, (pl.String, pl.Categorical, pl.Enum)):
        return read_array(series.to_numpy(), name)

    series = series.alias("")  # Polars would take a name such as "^a$" for a pattern.
    is_declared = isinstance(dtype, pl.Enum)
    if not is_declared:
        text = series.cast(pl.String)
        series = text.cast(pl.Enum(text.unique().drop_nulls()))
    codes = series.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
    return Coded(codes, series.dtype.categories.to_list(), declared=is_declared)


def _convert_and_read(native: Any, name: str) -> Measured | Coded:
    """Read a type that NumPy lacks: decimals, or Arrow's dates and times. Narwhals moves those with a zone to UTC."""
    import narwhals as nw

    series = nw.from_native(native, series_only=True).alias("")
    if series.dtype.is_decimal():
        series = series.cast(nw.Float64)
    elif series.dtype != nw.Datetime:
        series = series.cast(nw.Datetime("us"))
    return read_array(series.to_numpy(), name)
