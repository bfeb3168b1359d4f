"""Reads the options that name classes: class weights, priors and costs."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from sapwood.columns import Level
from sapwood.data.frames.table import open_frame
from sapwood.errors import SapwoodError, suggestion

_EVEN = {"class_weight": "balanced", "prior": "uniform"}


def weights_by_class(option: str, value: Any, classes: Sequence[Level]) -> Any:
    """Return a class weight or a prior as its keyword, or as one number a class."""
    if isinstance(value, str):
        if option == "prior" and value == "empirical":
            return None
        if value != _EVEN[option]:
            raise SapwoodError("settings.unknown", option=option, value=value, hint=suggestion(value, [_EVEN[option]]))
        return value
    if isinstance(value, Mapping):
        named = _by_place(option, value, classes)
        if option == "prior" and len(named) < len(classes):
            raise SapwoodError("settings.one_for_each_class", option=option, classes=list(classes))
        value = [named.get(place, 1.0) for place in range(len(classes))]
    if np.ndim(value) != 1 or len(value) != len(classes):
        raise SapwoodError("settings.one_for_each_class", option=option, classes=list(classes))
    return tuple(_amount(option, amount) for amount in value)


def cost_matrix(value: Any, classes: Sequence[Level]) -> tuple[tuple[float, ...], ...]:
    """Return `cost[true][predicted]`.

    `value` is `{true: cost}`, `{true: {predicted: cost}}`, a frame of true classes by predicted ones, or a plain
    matrix in the order of the classes. An error that it does not mention costs 1.
    """
    if hasattr(value, "columns"):
        value = _named_rows(value)
    matrix = 1 - np.eye(len(classes))
    if isinstance(value, Mapping):
        for true, row in _by_place("cost", value, classes).items():
            if isinstance(row, Mapping):
                for predicted, amount in _by_place("cost", row, classes).items():
                    matrix[true, predicted] = _amount("cost", amount)
            else:
                matrix[true] *= _amount("cost", row)
    elif np.asarray(value, object).shape == matrix.shape:
        matrix = np.array([[_amount("cost", amount) for amount in row] for row in value])
    else:
        raise SapwoodError("settings.not_a_cost", classes=list(classes))
    for place, row in enumerate(matrix):
        if row[place] != 0:
            raise SapwoodError("settings.right_answer_costs", name=classes[place])
        if not row.any() and len(classes) > 1:
            raise SapwoodError("settings.free_class", name=classes[place])
    return tuple(map(tuple, matrix.tolist()))


def _named_rows(table: Any) -> dict[Any, dict[Any, Any]]:
    """The true classes are in the first column if there is one too many for a square, and else in the index."""
    frame, predicted = open_frame(table), list(table.columns)
    columns = [list(frame.column(j)) for j in range(frame.n_columns)]
    if frame.n_columns > frame.n_rows:
        true, columns, predicted = columns[0], columns[1:], predicted[1:]
    else:
        true = list(getattr(table, "index", predicted))
    return {name: dict(zip(predicted, row, strict=True)) for name, *row in zip(true, *columns, strict=True)}


def order_of_classes(names: Any, classes: Sequence[Level]) -> tuple[int, ...]:
    """Return the places of the classes named and then of the rest, or nothing if that is their own order."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = [names]
    order = tuple(dict.fromkeys([*_by_place("class_order", dict.fromkeys(names), classes), *range(len(classes))]))
    return () if order == tuple(range(len(classes))) else order


def _by_place(option: str, by_name: Mapping[Any, Any], classes: Sequence[Level]) -> dict[int, Any]:
    """Key a mapping by the classes' places. A command line has only text, so the name "1" also finds the class 1.

    As in scikit-learn, a name that no row has is a slip unless every class is named: a fold may lack a rare one.
    """
    places = {str(name): place for place, name in enumerate(classes)} | {
        name: place for place, name in enumerate(classes)
    }
    found = {name: places.get(name, places.get(str(name))) for name in by_name}
    known = {place: by_name[name] for name, place in found.items() if place is not None}
    for name, place in found.items():
        if place is None and len(known) < len(classes):
            raise SapwoodError("settings.unknown_class", option=option, name=name, hint=suggestion(name, classes))
    return known


def _amount(option: str, amount: Any) -> float:
    if not isinstance(amount, Real) or not 0 <= float(amount) < math.inf:
        raise SapwoodError("settings.not_an_amount", option=option, value=repr(amount))
    return float(amount)
