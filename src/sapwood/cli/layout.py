"""Lays out text for a terminal."""

import math
import unicodedata
from collections.abc import Sequence


def paragraphs(*texts: str) -> str:
    """Join those that are not empty, with a blank line between."""
    return "\n\n".join(text for text in texts if text)


def rate_text(rate: float) -> str:
    return "-" if math.isnan(rate) else f"{rate:.4f}"


def aligned(rows: Sequence[Sequence[str]], numeric_from: int = 1) -> str:
    """Lay out a table, with the columns from `numeric_from` on set to the right."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = []
        for place, cell in enumerate(row):
            padding = " " * (widths[place] - _width(cell))
            cells.append(padding + cell if place >= numeric_from else cell + padding)
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def _width(text: str) -> int:
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> int:
    """A Chinese character is two cells wide."""
    if unicodedata.east_asian_width(letter) in ("W", "F"):
        return 2
    return 0 if unicodedata.combining(letter) else 1
