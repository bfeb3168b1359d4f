"""Legends: what a picture's colours and marks mean."""

from collections.abc import Sequence
from typing import NamedTuple

from sapwood.plot.scene import NOTE_SIZE, Box, Shape, moved, note
from sapwood.plot.text import text_width

_ROW_HEIGHT = 20


class LegendEntry(NamedTuple):
    symbol: Shape | None
    """Drawn about the origin. None for words alone."""
    meaning: str


def legend(entries: Sequence[LegendEntry], left: float, top: float, width: float) -> tuple[list[Shape], float]:
    """Set entries in rows. Return their shapes and the bottom of the last row."""
    shapes: list[Shape] = []
    used = 0.0
    for symbol, meaning in entries:
        indent = 6 if symbol is None else 24
        needed = indent + text_width(meaning, NOTE_SIZE)
        if used and used + needed > width:
            used = 0
            top += _ROW_HEIGHT

        if symbol is not None:
            shapes += moved([symbol], left + used + 9, top + 10)
        shapes.append(note(left + used + indent, top + 14, meaning))
        used += needed + 14
    return shapes, top + _ROW_HEIGHT


def swatch(colour: str) -> Box:
    return Box(-3, -6, 12, 12, fill=colour, radius=3)
