"""Reading a column that is a NumPy array."""

from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.columns import EPOCH
from sapwood.data.frames.objects import as_moments, read_objects
from sapwood.errors import SapwoodError
from sapwood.series import Coded, Measured

NUMBER_KINDS = "iuf"
_SECOND = np.timedelta64(1, "s")
_LARGEST_COUNTED = 2**16 - 1


def unmasked(array: Array) -> Array:
    """Return a plain array, in which whatever was masked is missing."""
    if type(array) is np.ndarray or not np.ma.is_masked(array):
        return np.asarray(array)
    blanks: dict[str, Any] = dict.fromkeys(NUMBER_KINDS, np.nan)
    blanks |= {"M": np.datetime64("NaT"), "m": np.timedelta64("NaT")}
    blank: Any = blanks.get(array.dtype.kind)
    return np.where(np.ma.getmaskarray(array), blank, np.ma.getdata(array))


def read_array(array: Array, name: str) -> Measured | Coded:
    """Numbers are not copied."""
    array = unmasked(array)
    kind = array.dtype.kind
    if kind in NUMBER_KINDS:
        return Measured("number", array)
    if kind == "c":
        raise SapwoodError("frames.complex", column=name)
    if kind == "b":
        return Coded(array.view(np.int8), [False, True])
    if kind == "m":
        return Measured("number", array / _SECOND)
    if kind == "M":
        since_1970 = array.astype("datetime64[us]") - np.datetime64(EPOCH)
        return as_moments(since_1970 / _SECOND)
    if kind == "S":
        array = array.astype(str)
    return read_objects(array.tolist())


def code_numbers(values: Array) -> Coded:
    """Treat each distinct number as a level, in ascending order."""
    if _are_small_counts(values):
        occurs = np.bincount(values.astype(np.intp, copy=False)) > 0
        are_codes_already = occurs.all() and values.dtype.kind == "i"
        codes = values if are_codes_already else (occurs.cumsum() - 1)[values]
        return Coded(codes, np.flatnonzero(occurs).tolist())

    is_present = values == values
    distinct = np.unique(values[is_present])
    codes = np.where(is_present, np.searchsorted(distinct, values), -1)
    return Coded(codes, distinct.tolist())


def _are_small_counts(values: Array) -> bool:
    """Such numbers can be tallied, which is quicker than sorting them."""
    return values.dtype.kind in "iu" and len(values) > 0 and values.min() >= 0 and values.max() <= _LARGEST_COUNTED
