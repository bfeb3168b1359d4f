"""Finding a model's level for a new table's value.

A value from Python was made by a program, and must match. A file's was typed, and may be spelt a little differently.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from sapwood.columns import Column, Level, plain_number
from sapwood.data.words import PADDING, fold, is_genotype, tidy

_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]{0,14})(\.[0-9]*)?([eE][-+]?[0-9]+)?")
_TRUTHS = {"true": "1", "false": "0"}

_Key = Callable[[str], str]
"""Gives the same text for spellings that count as one, and "" for a spelling that it cannot judge."""


def level_places(values: Sequence[Any], column: Column) -> list[float]:
    """Return each value's place among the column's levels, or `UNSEEN`. The number 7 and the text "7" are one level."""
    places = {level: place for place, level in enumerate(column.levels)}
    if all(value in places for value in values):
        return [places[value] for value in values]

    from sapwood.model.values import UNSEEN  # It brings NumPy, which reading a file does without.

    by_text = {_plain_text(level): place for level, place in places.items()}
    return [places.get(value, by_text.get(_plain_text(value), UNSEEN)) for value in values]


class SpeltLevels:
    """A column's levels, to be looked up by the way that a file spells them."""

    def __init__(self, column: Column) -> None:
        self._exact = {str(level): level for level in column.levels}

    def find(self, typed: str) -> Level | None:
        if typed in self._exact:
            return self._exact[typed]
        for key, levels in self._by_key.items():
            level = levels.get(key(typed))
            if level is not None:
                return level
        return None

    @cached_property
    def _by_key(self) -> dict[_Key, dict[str, Level | None]]:
        """The strictest key comes first."""
        return {key: self._index(key) for key in (tidy, _caseless_key, _number_key)}

    def _index(self, key: _Key) -> dict[str, Level | None]:
        """A key that several levels share finds none of them."""
        levels: dict[str, Level | None] = {"": None}
        for text, level in self._exact.items():
            spelling = key(text)
            levels[spelling] = None if spelling in levels else level
        return levels


def _plain_text(value: Any) -> str:
    return str(plain_number(value) if isinstance(value, float) else value)


def _caseless_key(text: str) -> str:
    folded = fold(text)
    return "" if is_genotype(folded) else folded


def _number_key(text: str) -> str:
    """A workbook gives 1.5 where a CSV gave 1.50. A code such as 01 is not the number 1."""
    text = text.strip(PADDING)
    text = _TRUTHS.get(text.lower(), text)
    return repr(float(text)) if _NUMBER.fullmatch(text) else ""
