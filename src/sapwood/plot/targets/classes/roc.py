"""The ROC curve of each class against the rest."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from sapwood.language import Language, say
from sapwood.plot.charts.axes import Frame, Scale
from sapwood.plot.colours import EDGE, MUTED, category_colour
from sapwood.plot.numbers import score_text
from sapwood.plot.scene import MARGIN, Label, Line, Point, Scene, Shape, legend
from sapwood.plot.text import shorten

if TYPE_CHECKING:
    from sapwood.validate.classes.evaluation import ClassEvaluation, Roc

_WIDTH, _SIDE, _MOST_NAMED, _MOST_CURVES = 540, 270, 7, 100
_FINEST_STEP = 1 / 500


def roc_scene(evaluation: "ClassEvaluation", lang: Language) -> Scene:
    """Of many classes, those with the lowest AUC are named, as they are the ones to look into."""
    curves = evaluation.roc
    if not curves:
        return Scene(_WIDTH, 60, [Label(_WIDTH / 2, 34, say("plot.no_curves", lang), colour=MUTED)])
    frame = Frame(64, MARGIN, _SIDE, _SIDE, Scale(0, 1), Scale(0, 1))
    shapes = frame.shapes(say("plot.false_positive_rate", lang), say("plot.true_positive_rate", lang))
    shapes.append(Line([frame.at(0, 0), frame.at(1, 1)], EDGE, 1, (4, 4)))
    few = len(curves) <= _MOST_NAMED
    ranked = curves if few else sorted(curves, key=lambda curve: curve.auc)
    named, others = ranked[:_MOST_NAMED], ranked[_MOST_NAMED:]
    shapes += [Line(_points(curve, frame), EDGE, 0.8) for curve in others[:_MOST_CURVES]]

    rows = []
    for place, curve in enumerate(named):
        colour = category_colour(
            evaluation.classes.index(curve.label) if len(evaluation.classes) <= _MOST_NAMED else place
        )
        shapes.append(Line(_points(curve, frame), colour, 2))
        rows.append((colour, str(curve.label), score_text(curve.auc)))
    if others:
        rows.append((EDGE, say("plot.other_classes", lang, count=len(others)), f"≥{score_text(others[0].auc)}"))
    height = frame.bottom + 40 + MARGIN
    limits = -frame.left / _SIDE, (_WIDTH - frame.left) / _SIDE, (frame.bottom - height) / _SIDE, frame.bottom / _SIDE
    return Scene(_WIDTH, height, shapes + _key(rows, frame), limits=limits)


def _points(curve: "Roc", frame: Frame) -> list[Point]:
    """Leave out the points that lie within a pixel of a kept one on both sides."""
    across, up = curve.false_positive_rate, curve.true_positive_rate
    moves = np.diff((across + up) // _FINEST_STEP) > 0
    kept = np.append(True, moves) | np.append(moves, True)
    return [frame.at(x, y) for x, y in zip(across[kept].tolist(), up[kept].tolist(), strict=True)]


def _key(rows: Sequence[tuple[str, str, str]], frame: Frame) -> list[Shape]:
    left, right = frame.left + _SIDE + 16, _WIDTH - MARGIN
    shapes: list[Shape] = [Label(right, frame.top + 8, "AUC", 11, "end", MUTED, bold=True)]
    bottom = frame.top + 14
    for colour, name, area in rows:
        sign = [Line([(-7, 0), (10, 0)], colour, 2.5)]
        entry, bottom = legend([(sign, shorten(name, 11, right - left - 70))], left, bottom, right - left)
        shapes += [*entry, Label(right, bottom - 6, area, 11, "end")]
    return shapes
