"""Conditions on so many levels that listing them all would hide the rule."""

from typing import NamedTuple

from sapwood.columns import Column
from sapwood.model.condition import Condition

MOST_LISTED = 10
_SHOWN_OF_A_LONG_LIST = 6


class LevelList(NamedTuple):
    values: list[float]
    are_failing: bool
    """Whether these are the levels that do not pass."""

    @property
    def shown(self) -> list[float]:
        return self.values if len(self.values) <= MOST_LISTED else self.values[:_SHOWN_OF_A_LONG_LIST]

    @property
    def n_hidden(self) -> int:
        return len(self.values) - len(self.shown)


def long_list(column: Column, condition: Condition) -> LevelList | None:
    """Return the fewer of the levels that pass and those that fail, or None if the condition is short as it is."""
    if not column.is_coded or len(condition.levels) <= MOST_LISTED:
        return None

    named = sorted(condition.levels)
    others: list[float] = [place for place in range(len(column.levels)) if place not in condition.levels]
    passing, failing = (others, named) if condition.excluding else (named, others)
    if len(passing) <= MOST_LISTED:
        return None
    if len(failing) < len(passing):
        return LevelList(failing, are_failing=True)
    return LevelList(passing, are_failing=False)
