"""Checks the options that a user gave, and turns them into `Settings`."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from sapwood.columns import Level
from sapwood.errors import SapwoodError, suggestion
from sapwood.options.algorithms import ALGORITHMS, COMMON_OPTIONS, CRITERION_ALIASES, Recipe
from sapwood.options.by_class import cost_matrix, weights_by_class
from sapwood.options.table import Criterion, Settings

OPTIONS = tuple(name for name in Settings.__struct_fields__ if name != "algorithm")
_LEAST = {"max_splits": 0, "max_depth": 0, "min_samples_split": 1, "min_samples_leaf": 1}
_LARGEST_COUNT = 2**53


def recipe_of(algorithm: object) -> Recipe:
    if not isinstance(algorithm, str) or algorithm not in ALGORITHMS:
        raise SapwoodError(
            "settings.unknown", option="algorithm", value=algorithm, hint=suggestion(algorithm, ALGORITHMS)
        )
    return ALGORITHMS[algorithm]


def resolve(algorithm: Any, given: Mapping[str, Any], classes: Sequence[Level], n_rows: int) -> Settings:
    """Return the settings in force. An option given as None takes the algorithm's default."""
    recipe = recipe_of(algorithm)
    chosen: dict[str, Any] = {"criterion": recipe.criteria[0], **COMMON_OPTIONS, **recipe.options}
    for option, value in given.items():
        if value is not None:
            chosen[option] = check_option(algorithm, option, value, classes, n_rows)
    if chosen["class_weight"] is not None and chosen["prior"] is not None:
        raise SapwoodError("settings.prior_and_class_weight")
    if chosen.get("prune") is False:
        for option in ("confidence", "subtree_raising"):
            if given.get(option) is not None:
                raise SapwoodError("settings.needs_pruning", option=option)
            chosen[option] = None
    return Settings(algorithm, **chosen)


def check_option(algorithm: str, option: str, value: Any, classes: Sequence[Level], n_rows: int) -> Any:
    """Return one option's value in its stored form."""
    if option == "criterion":
        return _criterion(algorithm, value)
    if option not in COMMON_OPTIONS and option not in ALGORITHMS[algorithm].options:
        others = [name for name, recipe in ALGORITHMS.items() if option in recipe.options]
        raise SapwoodError("settings.not_honoured", option=option, algorithm=algorithm, others=others)
    if option in _LEAST:
        return _count(option, value, n_rows)
    if option == "cost":
        return cost_matrix(value, classes)
    if option in ("class_weight", "prior"):
        return weights_by_class(option, value, classes)
    if option == "ccp_alpha":
        return _number(option, value, _is_number(value) and 0 <= value < math.inf, "settings.not_an_alpha")
    if option == "min_weight_fraction_leaf":
        return _number(option, value, _is_number(value) and 0 <= value <= 0.5, "settings.not_a_fraction")
    if option == "confidence":
        return _number(option, value, _is_number(value) and 1e-9 <= value <= 0.5, "settings.not_a_confidence")
    if not isinstance(value, bool | np.bool_):
        raise SapwoodError("settings.not_a_switch", option=option, value=repr(value))
    return bool(value)


def _criterion(algorithm: str, value: object) -> Criterion:
    name = CRITERION_ALIASES.get(str(value).lower(), str(value).lower())
    for criterion in ALGORITHMS[algorithm].criteria:
        if name == criterion:
            return criterion
    known = ALGORITHMS["cart"].criteria
    if name in known:
        raise SapwoodError("settings.criterion_not_honoured", value=value, algorithm=algorithm)
    hint = suggestion(value, [*known, "gdi", "deviance"])
    raise SapwoodError("settings.unknown", option="criterion", value=value, hint=hint)


def _count(option: str, value: Any, n_rows: int) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= _LEAST[option]:
        return min(int(value), _LARGEST_COUNT)
    # As in scikit-learn, a fraction is a share of the rows.
    if option.startswith("min_samples") and _is_number(value) and 0 < value <= 1:
        return math.ceil(value * n_rows)
    raise SapwoodError("settings.not_a_count", option=option, value=repr(value), least=_LEAST[option])


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _number(option: str, value: Any, is_valid: bool, complaint: str) -> float:
    if not is_valid:
        raise SapwoodError(complaint, option=option, value=repr(value))
    return float(value)
