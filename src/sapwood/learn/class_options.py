"""Reads the options that name classes: class weights, priors and costs."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from sapwood.columns import Level
from sapwood.errors import SapwoodError, suggestion
from sapwood.frames.table import open_frame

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
        named = {place_of_class(option, name, classes): amount for name, amount in value.items()}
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
        for name, row in value.items():
            true = place_of_class("cost", name, classes)
            if isinstance(row, Mapping):
                for predicted, amount in row.items():
                    matrix[true, place_of_class("cost", predicted, classes)] = _amount("cost", amount)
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


def place_of_class(option: str, name: Any, classes: Sequence[Level]) -> int:
    """A command line has only text, so the name "1" also finds the class 1."""
    for matches in (lambda each: each == name, lambda each: str(each) == str(name)):
        for place, each in enumerate(classes):
            if matches(each):
                return place
    raise SapwoodError("settings.unknown_class", option=option, name=name, hint=suggestion(name, classes))


def _amount(option: str, amount: Any) -> float:
    if not isinstance(amount, Real) or not 0 <= float(amount) < math.inf:
        raise SapwoodError("settings.not_an_amount", option=option, value=repr(amount))
    return float(amount)
