"""Encodes a table's columns: for training by what they hold, and for prediction by what the model was trained on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from numbers import Integral
from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.columns import Column, plain_number
from sapwood.data.frames.series import is_number, read_levels, read_series, seconds
from sapwood.data.frames.table import Frame, open_frame
from sapwood.errors import SapwoodError, suggestion
from sapwood.model.model import Model
from sapwood.model.values import UNSEEN, Values
from sapwood.series import Coded, Measured, sort_levels, spread

_CODE = np.float32
"""Half the memory, and exact for as many levels as a column may have."""


def encode_training(
    frame: Frame, names: Sequence[str], categorical: Any = None
) -> tuple[Values, tuple[Column, ...], frozenset[int]]:
    """Return the values, their columns, and the places of the columns whose levels were declared."""
    if len(set(names)) < len(names):
        raise SapwoodError("frames.repeated_name", name=Counter(names).most_common(1)[0][0])
    forced = _chosen_places(categorical, names)
    if frame.matrix is not None and not forced:
        return Values(frame.matrix), tuple(Column(name, "number") for name in names), frozenset()
    arrays, columns, declared = [], [], set()
    for j, name in enumerate(names):
        coded = (read_levels if j in forced else read_series)(frame.column(j), name)
        if isinstance(coded, Measured):
            arrays.append(coded.values)
            columns.append(Column(name, coded.kind))
            continue
        if coded.declared:
            declared.add(j)
        else:
            coded = sort_levels(coded)
            if j not in forced:
                _refuse_mixture(coded, name)
        arrays.append(spread(coded, range(len(coded.levels)), _CODE))
        columns.append(Column(name, "category", tuple(coded.levels)))
    return Values(arrays), tuple(columns), frozenset(declared)


def as_matrix(table: Any, model: Model) -> Array | None:
    """Return a table that is nothing but numbers, in the model's columns, as an array."""
    if type(table) is np.ndarray:
        return table if table.shape[1:] == (len(model.columns),) and table.dtype.kind in "fiu" else None
    frame = open_frame(table) if hasattr(table, "iloc") else None
    return (
        frame.matrix if frame and frame.names in (None, model.names) and frame.n_columns == len(model.columns) else None
    )


def encode_new(table: Any, model: Model, estimator: str = "the model", by_name: bool = False) -> Values:
    """Columns match by name where both sides have names, and then only those that the tree tests are needed."""
    frame = open_frame(table)
    places: Any = range(frame.n_columns)
    names = {name: j for j, name in enumerate(frame.names or ())}
    tested = [model.columns[j].name for j in model.tested_columns]
    is_part = frame.n_columns != len(model.columns) and set(tested) <= set(names)
    if by_name or (names and (model.named_columns or is_part)):
        for name in tested:
            if name not in names:
                raise SapwoodError("frames.absent_column", column=name, hint=suggestion(name, names))
            if len(names) < frame.n_columns and list(frame.names or ()).count(name) > 1:
                raise SapwoodError("frames.repeated_name", name=name)
        places = [names.get(column.name) for column in model.columns]
    elif frame.n_columns != len(model.columns):
        raise SapwoodError(
            "frames.column_count", found=frame.n_columns, estimator=estimator, expected=len(model.columns)
        )
    arrays = [np.broadcast_to(np.nan, frame.n_rows)] * len(model.columns)
    for j in model.tested_columns:
        arrays[j] = _encode_column(frame.column(places[j]), model.columns[j])
    return Values(arrays)


def _encode_column(given: Any, column: Column) -> Array:
    if column.kind == "category":
        coded = read_levels(given, column.name)
        return spread(coded, level_places(coded.levels, column), _CODE)
    series = read_series(given, column.name)
    if isinstance(series, Coded):
        return spread(series, [_measure(level, column) for level in series.levels])
    if (series.kind == "number") != (column.kind == "number") and not np.isnan(series.values).all():
        key = "frames.dates_for_numbers" if column.kind == "number" else "frames.numbers_for_dates"
        raise SapwoodError(key, column=column.name)
    return series.values


def level_places(levels: Sequence[Any], column: Column) -> list[float]:
    """Return each level's place in the column, or `UNSEEN`. The number 7 and the text "7" are one level."""
    places = {level: place for place, level in enumerate(column.levels)}
    if all(level in places for level in levels):
        return [places[level] for level in levels]
    by_text = {_text(level): place for level, place in places.items()}
    return [places.get(level, by_text.get(_text(level), UNSEEN)) for level in levels]


def _text(level: Any) -> str:
    return str(plain_number(level) if isinstance(level, float) else level)


def _measure(level: Any, column: Column) -> float:
    try:
        if column.kind == "number":
            return float(level)
        return seconds(level if isinstance(level, date) else datetime.fromisoformat(level))
    except (TypeError, ValueError):
        key = "frames.not_a_number" if column.kind == "number" else "frames.not_a_date"
        raise SapwoodError(key, column=column.name, value=repr(level)) from None


def _refuse_mixture(coded: Coded, name: str) -> None:
    """One "?" among measurements must not quietly turn each of them into a category."""
    if coded.levels and is_number(coded.levels[0]) and not is_number(coded.levels[-1]):
        raise SapwoodError("frames.mixture", column=name, number=coded.levels[0], text=repr(coded.levels[-1]))


def _chosen_places(chosen: Any, names: Sequence[str]) -> set[int]:
    """`chosen` holds names, places or one flag a column, as in scikit-learn."""
    if chosen is None or (isinstance(chosen, str) and chosen == "from_dtype"):
        return set()
    items = [chosen] if isinstance(chosen, str) or not isinstance(chosen, Iterable) else list(chosen)
    if len(items) == len(names) and all(isinstance(item, bool | np.bool_) for item in items):
        return {j for j, flag in enumerate(items) if flag}
    places = set()
    for item in items:
        if isinstance(item, Integral) and not isinstance(item, bool) and -len(names) <= int(item) < len(names):
            places.add(int(item) % len(names))
        elif item in names:
            places.add(names.index(item))
        else:
            raise SapwoodError("frames.unknown_categorical", name=item, hint=suggestion(item, names))
    return places
