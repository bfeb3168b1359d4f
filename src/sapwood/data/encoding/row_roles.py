"""Encoding what is said of each row without being learnt from: its weight, its group and its time."""

from typing import Any

import numpy as np

from sapwood.arrays import Array, by_appearance
from sapwood.data.frames.series import one_per_row, read_labels, read_series
from sapwood.errors import SapwoodError
from sapwood.series import Coded, Measured


def encode_weights(weights: Any, n_rows: int) -> Array | None:
    """Return None if every weight is 1."""
    if weights is None:
        return None
    if np.isscalar(weights):
        weights = np.full(n_rows, weights)

    values = _weight_values(_read_column(weights, "sample_weight", n_rows))
    if values is None or not np.isfinite(values).all() or values.min() < 0:
        raise SapwoodError("frames.bad_weights")
    if not values.any():
        raise SapwoodError("settings.no_weight")
    return None if (values == 1).all() else values.astype(np.float64)


def encode_groups(groups: Any, n_rows: int) -> Array:
    """Number the groups in order of first appearance. A row without a group is a group of its own."""
    codes = read_labels(groups, "groups", n_rows).codes.astype(np.int64)
    own_groups = -1 - np.arange(n_rows)
    return by_appearance(np.where(codes < 0, own_groups, codes))


def encode_times(times: Any, n_rows: int) -> Array:
    series = _read_column(times, "time", n_rows)
    if isinstance(series, Coded) or np.isnan(series.values).any():
        raise SapwoodError("frames.bad_times")
    return series.values


def _read_column(column: Any, name: str, n_rows: int) -> Measured | Coded:
    return read_series(one_per_row(column, name, n_rows), name)


def _weight_values(series: Measured | Coded) -> Array | None:
    """Truth values serve as weights, and other categories do not."""
    if isinstance(series, Measured):
        return series.values
    if set(series.levels) <= {False, True} and series.codes.min() >= 0:
        return np.array(series.levels)[series.codes]
    return None
