"""Refuses folds that cannot be made, whatever the table."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from sapwood.errors import SapwoodError
from sapwood.validate.folds.records import Validation

_MOST_FOLDS = 100_000
_LARGEST_SEED = 2**32 - 1


def check_validation(validation: Validation) -> None:
    _check_count("folds", validation.folds, least=2)
    _check_count("repeats", validation.repeats, least=1)
    _check_count("seed", validation.seed, least=0)
    check_switch("keep_copies_together", validation.keep_copies_together)

    holdout = validation.holdout
    if holdout is not None and validation.folds != Validation.folds:
        raise SapwoodError("cli.not_together", first="holdout", second="cv")
    if validation.seed > _LARGEST_SEED:
        raise SapwoodError("search.large_seed", limit=_LARGEST_SEED)
    if validation.folds * validation.repeats > _MOST_FOLDS:
        raise SapwoodError("search.many_folds", limit=_MOST_FOLDS)
    if holdout is not None and not (isinstance(holdout, Real) and 0 < holdout < 1):
        raise SapwoodError("search.bad_holdout", value=repr(holdout))


def _check_count(option: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise SapwoodError("settings.not_a_count", option=option, value=repr(value), least=least)


def check_switch(option: str, value: Any) -> None:
    if not isinstance(value, bool | np.bool_):
        raise SapwoodError("settings.not_a_switch", option=option, value=repr(value))
