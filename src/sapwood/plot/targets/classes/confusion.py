"""The confusion matrix."""

from typing import TYPE_CHECKING

import numpy as np

from sapwood.arrays import Array
from sapwood.language import Language, say
from sapwood.plot.colours import ACCENT, FAINT, GREEN, INK, MUTED, PAPER, mix
from sapwood.plot.numbers import count_text
from sapwood.plot.scene import MARGIN, Box, Label, Scene, Shape
from sapwood.plot.text import shorten, text_width

if TYPE_CHECKING:
    from sapwood.validate.classes.evaluation import ClassEvaluation

_MOST_WRITTEN, _MOST_CLASSES, _LONGEST_NAME = 30, 120, 190


def commonest(totals: Array, most: int) -> list[int]:
    """Return the places of the `most` largest totals, in their own order."""
    return sorted(np.argsort(-totals, kind="stable")[:most].tolist())


def confusion_scene(evaluation: "ClassEvaluation", lang: Language) -> Scene:
    totals = evaluation.confusion.sum(axis=1)
    shown = commonest(totals, _MOST_CLASSES)
    counts, written = evaluation.confusion[np.ix_(shown, shown)], len(shown) <= _MOST_WRITTEN
    size = 12 if len(shown) <= 8 else 11 if written else 9
    names = [shorten(str(evaluation.classes[label]), size, _LONGEST_NAME) for label in shown]
    longest = max(text_width(name, size) for name in names)
    side = 12.0
    if written:
        side = max(26, min(84, 400 // len(shown)), *(text_width(count_text(count), size) + 8 for count in counts.flat))
    left, top, span, upright = MARGIN + 30 + longest, MARGIN, side * len(shown), longest > side - 4
    bottom = top + span + (longest + 8 if upright else 20)

    shapes: list[Shape] = [
        Label(MARGIN + 10, top + span / 2, say("plot.true_class", lang), colour=MUTED, upright=True),
        Label(left + span / 2, bottom + 20, say("plot.predicted_class", lang), colour=MUTED),
    ]
    for place, name in enumerate(names):
        middle = (place + 0.5) * side
        shapes.append(Label(left - 8, top + middle + size / 3, name, size, "end"))
        if upright:
            shapes.append(Label(left + middle + size / 3, top + span + 8, name, size, "end", upright=True))
        else:
            shapes.append(Label(left + middle, top + span + 18, name, size))
    for (row, column), count in np.ndenumerate(counts):
        share, x, y = count / (totals[shown[row]] or 1), left + column * side, top + row * side
        strength = 0.12 + 0.88 * round(share, 2)
        fill = mix(PAPER, GREEN if row == column else ACCENT, strength) if count else FAINT
        shapes.append(Box(x + 0.75, y + 0.75, side - 1.5, side - 1.5, fill, radius=3 * written))
        if written and (count or len(shown) <= 8):
            ink = PAPER if row == column and strength > 0.7 else INK if count else MUTED
            shapes.append(Label(x + side / 2, y + side / 2 + size / 3, count_text(count), size, colour=ink))
    if len(shown) < len(totals):
        bottom += 20
        note = say("plot.commonest_classes", lang, shown=len(shown), total=len(totals))
        shapes.append(Label(left + span / 2, bottom + 20, note, 11, colour=MUTED))
    return Scene(left + span + MARGIN + 10, bottom + 24 + MARGIN, shapes)
