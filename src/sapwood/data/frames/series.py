"""Reads one column of any library as floats, or as codes and levels."""

import itertools
from collections import defaultdict
from datetime import UTC, date, datetime
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.columns import EPOCH, SECONDS_PER_DAY, Column, plain_number
from sapwood.errors import SapwoodError
from sapwood.series import Coded, Measured, spread

_PLAIN_NUMBERS = {int, float, type(None)}


def read_series(series: Any, name: str) -> Measured | Coded:
    """`series` is a pandas or Polars series, a one-dimensional array, or a sequence."""
    library = type(series).__module__.partition(".")[0]
    if library == "polars":
        return _from_polars(series, name)
    if library == "pandas":
        return _from_pandas(series, name)
    if isinstance(series, np.ndarray):
        return _from_array(series, name)
    return _from_objects(series)


def _from_polars(series: Any, name: str) -> Measured | Coded:
    import polars as pl

    series, dtype = series.alias(""), series.dtype  # Polars would take a name such as "^a$" for a pattern.
    if dtype in (pl.String, pl.Categorical):
        text = series.cast(pl.String)
        series = text.cast(pl.Enum(text.unique().drop_nulls()))
    if isinstance(series.dtype, pl.Enum):
        codes = series.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
        return Coded(codes, series.dtype.categories.to_list(), declared=isinstance(dtype, pl.Enum))
    if dtype.is_decimal() or dtype == pl.Null:
        series = series.cast(pl.Float64)
    return _from_array(series.to_numpy(), name)


def _from_pandas(series: Any, name: str) -> Measured | Coded:
    import pandas as pd

    series, dtype = series if isinstance(series, pd.Series) else pd.Series(series), series.dtype
    if dtype.name == "category":
        return Coded(series.cat.codes.to_numpy(), dtype.categories.tolist(), True)
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return _from_array(series.to_numpy(), name)
    if dtype.kind in "iuf":
        return Measured("number", series.to_numpy(np.float64, na_value=np.nan))
    if dtype.kind == "M":
        moments = series.dt.tz_convert(None) if getattr(dtype, "tz", None) else series.astype("datetime64[us]")
        return _from_array(moments.to_numpy(), name)
    codes, levels = series.factorize()
    return _settle(Coded(codes, levels.tolist()))


def _from_array(array: Array, name: str) -> Measured | Coded:
    kind = array.dtype.kind
    if kind == "c":
        raise SapwoodError("frames.complex", column=name)
    if kind in "iuf":
        return Measured("number", array)
    if kind == "b":
        return Coded(array.view(np.int8), [False, True])
    if kind == "m":
        return Measured("number", array / np.timedelta64(1, "s"))
    if kind == "M":
        return _moments((array.astype("datetime64[us]") - np.datetime64(EPOCH)) / np.timedelta64(1, "s"))
    return _from_objects((array.astype(str) if kind == "S" else array).tolist())


def _from_objects(items: Any) -> Measured | Coded:
    if len(items) and type(items[0]) in _PLAIN_NUMBERS and set(map(type, items)) <= _PLAIN_NUMBERS:
        return Measured("number", np.array(items, np.float64))
    return _settle(code_objects(items))


def code_objects(items: Any) -> Coded:
    places: defaultdict[Any, int] = defaultdict(itertools.count().__next__)
    try:
        codes = np.fromiter(map(places.__getitem__, items), np.int32, len(items))
    except TypeError as error:
        raise TypeError(f"Every argument must be a string, a number, a date or None ({error}).") from error
    known = np.array([not _is_missing(item) for item in places], np.bool_)
    if not known.all():
        codes = np.where(known, known.cumsum() - 1, -1).take(codes)
    levels = itertools.compress(places, known)
    return Coded(codes, [level.item() if isinstance(level, np.generic) else level for level in levels])


def _is_missing(item: Any) -> bool:
    # pandas.NA answers every comparison with itself.
    same = item == item
    return item is None or not (same is True or same is np.True_)


def _settle(coded: Coded) -> Measured | Coded:
    """Objects that are all numbers, or all dates, are measurements."""
    if all(map(is_number, coded.levels)):
        return Measured("number", spread(coded, [float(level) for level in coded.levels]))
    if all(isinstance(level, date) for level in coded.levels):
        return _moments(spread(coded, [seconds(level) for level in coded.levels]))
    return coded


def is_number(item: object) -> bool:
    return isinstance(item, Real | Decimal) and not isinstance(item, bool)


def seconds(moment: date) -> float:
    if not isinstance(moment, datetime):
        return float((moment - EPOCH.date()).days * SECONDS_PER_DAY)
    return ((moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment) - EPOCH).total_seconds()


def _moments(values: Array) -> Measured:
    return Measured("datetime" if (values % SECONDS_PER_DAY > 0).any() else "date", values)


def read_levels(given: Any, name: str) -> Coded:
    """Treat each distinct value as a level. Dates become their text."""
    series = read_series(given, name)
    if isinstance(series, Coded):
        return series
    coded = _code_numbers(series.values)
    if coded.levels and series.values.dtype.kind == "f" and max(-coded.levels[0], coded.levels[-1]) >= 2**53:
        return code_objects(list(given))  # Long codes that had blanks among them were read as floats, and merged.
    if series.kind != "number":
        return Coded(coded.codes, list(map(Column("", series.kind).spell, coded.levels)))
    return Coded(coded.codes, [plain_number(level) if isinstance(level, float) else level for level in coded.levels])


def _code_numbers(values: Array) -> Coded:
    if values.dtype.kind in "iu" and len(values) and values.min() >= 0 and values.max() < 1 << 16:
        present = np.bincount(values.astype(np.intp, copy=False)) > 0
        codes = values if present.all() and values.dtype.kind == "i" else (present.cumsum() - 1)[values]
        return Coded(codes, np.flatnonzero(present).tolist())
    distinct = np.unique(values[values == values])
    return Coded(np.where(values == values, np.searchsorted(distinct, values), -1), distinct.tolist())
