"""Reads the options that name classes: class weights, priors, costs and the order of ties."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from sapwood.arrays import Array
from sapwood.columns import Level
from sapwood.errors import SapwoodError, suggestion


def amounts_by_class(option: str, value: Any, classes: Sequence[Level], needs_every_class: bool) -> tuple[float, ...]:
    """Return one number a class, from a sequence in their order or a mapping by their names."""
    if isinstance(value, Mapping):
        named = _by_place(option, value, classes)
        if needs_every_class and len(named) < len(classes):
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
    if isinstance(value, Mapping):
        matrix = _named_costs(value, classes)
    elif np.asarray(value, object).shape == (len(classes), len(classes)):
        matrix = np.array([[_amount("cost", amount) for amount in row] for row in value])
    else:
        raise SapwoodError("settings.not_a_cost", classes=list(classes))

    for place, row in enumerate(matrix):
        if row[place] != 0:
            raise SapwoodError("settings.right_answer_costs", name=classes[place])
        if not row.any() and len(classes) > 1:
            raise SapwoodError("settings.free_class", name=classes[place])
    return tuple(map(tuple, matrix.tolist()))


def _named_costs(costs: Mapping[Any, Any], classes: Sequence[Level]) -> Array:
    matrix = 1 - np.eye(len(classes))
    for true, row in _by_place("cost", costs, classes).items():
        if isinstance(row, Mapping):
            for predicted, amount in _by_place("cost", row, classes).items():
                matrix[true, predicted] = _amount("cost", amount)
        else:
            matrix[true] *= _amount("cost", row)
    return matrix


def _named_rows(table: Any) -> dict[Any, dict[Any, Any]]:
    """The true classes are in the first column if there is one too many for a square, and else in the index."""
    import narwhals as nw

    frame = nw.from_native(table, eager_only=True)
    predicted = frame.columns
    rows = frame.rows()
    if len(predicted) > len(rows):
        return {true: dict(zip(predicted[1:], costs, strict=True)) for true, *costs in rows}
    index = nw.maybe_get_index(frame)
    true_classes = predicted if index is None else list(index)
    return {true: dict(zip(predicted, costs, strict=True)) for true, costs in zip(true_classes, rows, strict=True)}


def order_of_classes(names: Any, classes: Sequence[Level]) -> tuple[int, ...]:
    """Return the places of the classes named and then of the rest, or nothing if that is their own order."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = [names]
    named = _by_place("class_order", dict.fromkeys(names), classes)
    rest = [place for place in range(len(classes)) if place not in named]
    order = (*named, *rest)
    return () if order == tuple(range(len(classes))) else order


def _by_place(option: str, by_name: Mapping[Any, Any], classes: Sequence[Level]) -> dict[int, Any]:
    """Key a mapping by the classes' places. A command line has only text, so the name "1" also finds the class 1.

    As in scikit-learn, a name that no row has is a slip unless every class is named: a fold may lack a rare one.
    """
    places: dict[Any, int] = {str(name): place for place, name in enumerate(classes)}
    places |= {name: place for place, name in enumerate(classes)}

    known = {}
    unknown = []
    for name, value in by_name.items():
        place = places.get(name, places.get(str(name)))
        if place is None:
            unknown.append(name)
        else:
            known[place] = value

    if unknown and len(known) < len(classes):
        name = unknown[0]
        raise SapwoodError("settings.unknown_class", option=option, name=name, hint=suggestion(name, classes))
    return known


def _amount(option: str, amount: Any) -> float:
    if not isinstance(amount, Real) or not 0 <= float(amount) < math.inf:
        raise SapwoodError("settings.not_an_amount", option=option, value=repr(amount))
    return float(amount)
