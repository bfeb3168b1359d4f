"""Spells a column's values for people to read."""

import re

from sapwood.columns import Column
from sapwood.language.spelling import one_line

_MISREADABLE = re.compile(r'^$|^[\s"]|\s$|, | or |[、或]|^(missing|unseen|缺失|未见过的值)$')


def spell(column: Column, value: float) -> str:
    """Return a tree's float as the user's value, in quotes if it could pass for several values, or for none."""
    text = one_line(column.spell(value))
    return f'"{text}"' if column.kind == "category" and _MISREADABLE.search(text) else text
