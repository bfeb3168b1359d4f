"""Encodes what goes with each row: its class, its weight, its group and its time."""

from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.data.frames.series import code_objects, read_levels, read_series
from sapwood.errors import SapwoodError
from sapwood.series import Coded, Measured
from sapwood.targets.classes.target import Classes
from sapwood.targets.target import Target


def encode_target(y: Any, n_rows: int, class_order: Any = None) -> tuple[Target, Array]:
    """Return the target that the column `y` is, and the column encoded."""
    name = getattr(y, "name", None)
    name = name if isinstance(name, str) and name else "class"
    coded = _as_codes(y, name, n_rows)
    if not n_rows:
        raise SapwoodError("frames.no_rows", shape=(0,))
    return Classes.encode(name, coded, class_order)


def encode_weights(weights: Any, n_rows: int) -> Array | None:
    """Return None if every weight is 1."""
    if weights is None:
        return None
    weights = np.full(n_rows, weights) if np.isscalar(weights) else weights
    series = read_series(_one_a_row(weights, "sample_weight", n_rows), "sample_weight")
    if isinstance(series, Coded) and set(series.levels) <= {False, True} and series.codes.min() >= 0:
        series = Measured("number", np.array(series.levels)[series.codes])
    if isinstance(series, Coded) or not (np.isfinite(series.values).all() and series.values.min() >= 0):
        raise SapwoodError("frames.bad_weights")
    if not series.values.any():
        raise SapwoodError("settings.no_weight")
    return None if (series.values == 1).all() else series.values.astype(np.float64)


def encode_groups(groups: Any, n_rows: int) -> Array:
    """Number the groups in order of first appearance. A row without a group is a group of its own."""
    codes = _as_codes(groups, "groups", n_rows).codes.astype(np.int64)
    codes = np.where(codes < 0, -1 - np.arange(n_rows), codes)
    _, firsts, inverse = np.unique(codes, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[inverse]


def encode_times(times: Any, n_rows: int) -> Array:
    series = read_series(_one_a_row(times, "time", n_rows), "time")
    if isinstance(series, Coded) or np.isnan(series.values).any():
        raise SapwoodError("frames.bad_times")
    return series.values


def _as_codes(items: Any, name: str, n_rows: int) -> Coded:
    items = _one_a_row(items, name, n_rows)
    if isinstance(items, list | tuple) or (isinstance(items, np.ndarray) and items.dtype == object):
        return code_objects(items if isinstance(items, list | tuple) else items.tolist())
    return read_levels(items, name)


def _one_a_row(items: Any, name: str, n_rows: int) -> Any:
    if not isinstance(items, list | tuple) and type(items).__module__.partition(".")[0] not in ("pandas", "polars"):
        items = np.asarray(items)
    shape = items.shape if hasattr(items, "shape") else (len(items), *np.shape(items[:1])[1:])
    if shape != (n_rows,):
        raise SapwoodError("frames.one_a_row", name=name, shape=shape, rows=n_rows)
    return items
