"""How much each column does for the tree."""

from typing import TYPE_CHECKING

import numpy as np

from sapwood.language import Language, say
from sapwood.model.model import Model
from sapwood.plot.colours import EDGE, GREEN, MUTED, PAPER, mix
from sapwood.plot.numbers import share_text
from sapwood.plot.scene import MARGIN, Box, Label, Scene, Shape
from sapwood.plot.text import shorten, text_width

if TYPE_CHECKING:
    pass

_WIDTH, _ROW, _MOST_BARS, _LONGEST_NAME = 540, 25, 20, 220


def importance_scene(model: Model, lang: Language) -> Scene:
    shares = model.importance_shares
    ranked = [j for j in np.argsort(-shares, kind="stable").tolist() if shares[j] > 0]
    if not ranked:
        return Scene(_WIDTH, 60, [Label(_WIDTH / 2, 34, say("plot.no_importance", lang), colour=MUTED)])
    bars = [(model.columns[j].name, float(shares[j]), mix(GREEN, PAPER, 0.15)) for j in ranked[:_MOST_BARS]]
    if rest := ranked[_MOST_BARS:]:
        bars.append((say("plot.other_columns", lang, count=len(rest)), float(shares[rest].sum()), EDGE))
    names = [shorten(name, 12, _LONGEST_NAME) for name, _, _ in bars]
    left = MARGIN + 10 + max(text_width(name, 12) for name in names)
    full = (_WIDTH - left - MARGIN - 54) / max(share for _, share, _ in bars)

    shapes: list[Shape] = []
    top = MARGIN
    for name, (_, share, colour) in zip(names, bars, strict=True):
        shapes += [
            Label(left - 10, top + 16, name, anchor="end"),
            Box(left, top + 4, max(1, share * full), 16, colour, radius=3),
            Label(left + share * full + 7, top + 16, share_text(share, 1), 11, "start", MUTED),
        ]
        top += _ROW
    if unused := len(model.columns) - len(model.tested_columns):
        shapes.append(Label(left, top + 18, say("plot.unused_columns", lang, count=unused), 11, "start", MUTED))
        top += _ROW
    return Scene(_WIDTH, top + MARGIN, shapes)
