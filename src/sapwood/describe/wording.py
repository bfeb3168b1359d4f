"""Spells users' names, values and counts for people to read."""

import re
import unicodedata
from collections.abc import Sequence

from sapwood.columns import Column, Level
from sapwood.language import Language, say

_MISREADABLE = re.compile(r'^$|^[\s"]|\s$|, | or |[、或]|^(missing|unseen|缺失|未见过的值)$')


def one_line(text: Level) -> str:
    """Escape line breaks and control characters, which would break a layout or command a terminal."""
    text = str(text)
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or unicodedata.category(c) == "Zs" else ascii(c)[1:-1] for c in text)


def spell(column: Column, value: float) -> str:
    """Return a tree's float as the user's value, in quotes if it could pass for several values, or for none."""
    text = one_line(column.spell(value))
    return f'"{text}"' if column.kind == "category" and _MISREADABLE.search(text) else text


def either(words: Sequence[str], lang: Language) -> str:
    """Return "a", "a or b", "a, b or c"."""
    return words[0] if len(words) == 1 else say("conditions.either", lang, first=list(words[:-1]), last=words[-1])


def amount(rows: float) -> str:
    """Return a count of rows, which has a fraction where C4.5 shared some."""
    return f"{rows:.2g}" if 0 < rows < 0.1 else f"{rows:.2f}".rstrip("0").rstrip(".")


def count_rows(rows: float, lang: Language) -> str:
    return say("conditions.rows", lang, count=rows, rows=amount(rows))


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 1e-9 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 - 1e-9 else f"{share:.1%}".replace(".0%", "%")


def class_counts(classes: Sequence[Level], counts: Sequence[float], lang: Language) -> str:
    """Return "soft 5, hard 4": the classes that are present, in the model's order."""
    parts = [f"{one_line(name)} {amount(count)}" for name, count in zip(classes, counts, strict=True) if count]
    return say("conditions.list", lang, items=parts)
