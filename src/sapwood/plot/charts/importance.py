"""How much each column does for the tree."""

from typing import NamedTuple

import numpy as np

from sapwood.language import Language, say
from sapwood.model.model import Model
from sapwood.plot.colours import EDGE, GREEN, PAPER, mix
from sapwood.plot.numbers import share_text
from sapwood.plot.scene import CHART_WIDTH, MARGIN, Box, Label, Scene, Shape, message_scene, note
from sapwood.plot.text import shorten, text_width

_ROW_HEIGHT = 25
_MOST_BARS = 20
_NAME_SIZE = 12
_WIDEST_NAME = 220
_BAR_COLOUR = mix(GREEN, PAPER, 0.15)


class _Bar(NamedTuple):
    name: str
    share: float
    colour: str


def importance_scene(model: Model, lang: Language) -> Scene:
    bars = _bars(model, lang)
    if not bars:
        return message_scene(say("plot.no_importance", lang))

    names = [shorten(bar.name, _NAME_SIZE, _WIDEST_NAME) for bar in bars]
    left = MARGIN + 10 + max(text_width(name, _NAME_SIZE) for name in names)
    longest = CHART_WIDTH - left - MARGIN - 54
    scale = longest / max(bar.share for bar in bars)

    shapes: list[Shape] = []
    top = MARGIN
    for name, bar in zip(names, bars, strict=True):
        length = bar.share * scale
        shapes.append(Label(left - 10, top + 16, name, size=_NAME_SIZE, anchor="end"))
        shapes.append(Box(left, top + 4, max(1, length), 16, fill=bar.colour, radius=3))
        shapes.append(note(left + length + 7, top + 16, share_text(bar.share, 1)))
        top += _ROW_HEIGHT

    n_unused = len(model.columns) - len(model.tested_columns)
    if n_unused:
        shapes.append(note(left, top + 18, say("plot.unused_columns", lang, count=n_unused)))
        top += _ROW_HEIGHT
    return Scene(CHART_WIDTH, top + MARGIN, shapes)


def _bars(model: Model, lang: Language) -> list[_Bar]:
    """Return a bar for each column that gains something, the largest first. Of many, the least share one bar."""
    shares = model.importance_shares
    order = np.argsort(-shares, kind="stable").tolist()
    ranked = [j for j in order if shares[j] > 0]

    bars = [_Bar(model.columns[j].name, float(shares[j]), _BAR_COLOUR) for j in ranked[:_MOST_BARS]]
    rest = ranked[_MOST_BARS:]
    if rest:
        bars.append(_Bar(say("plot.other_columns", lang, count=len(rest)), float(shares[rest].sum()), EDGE))
    return bars
