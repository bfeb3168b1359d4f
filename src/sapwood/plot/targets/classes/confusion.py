"""The confusion matrix."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sapwood.arrays import Array
from sapwood.language import Language, say
from sapwood.plot.colours import ACCENT, FAINT, GREEN, INK, MUTED, PAPER, mix
from sapwood.plot.numbers import count_text
from sapwood.plot.scene import MARGIN, Box, Label, Scene, Shape, note
from sapwood.plot.targets.classes.commonest import commonest
from sapwood.plot.text import shorten, text_width

if TYPE_CHECKING:
    from sapwood.validate.class_evaluation import ClassEvaluation

_FEW_CLASSES = 8
_MOST_WRITTEN = 30
_MOST_CLASSES = 120
_WIDEST_NAME = 190


@dataclass(frozen=True, kw_only=True)
class _MatrixLayout:
    n_classes: int
    text_size: int
    name_width: float
    side: float
    """Of one square."""

    @property
    def left(self) -> float:
        return MARGIN + 30 + self.name_width

    @property
    def span(self) -> float:
        """The width and height of all the squares."""
        return self.side * self.n_classes

    @property
    def turns_names(self) -> bool:
        """Whether the names are too wide to lie under their columns."""
        return self.name_width > self.side - 4

    @property
    def bottom(self) -> float:
        """Of the names under the columns."""
        names_height = self.name_width + 8 if self.turns_names else 20
        return MARGIN + self.span + names_height


def confusion_scene(evaluation: "ClassEvaluation", lang: Language) -> Scene:
    totals = evaluation.confusion.sum(axis=1)
    labels = commonest(totals, _MOST_CLASSES)
    counts = evaluation.confusion[np.ix_(labels, labels)]

    size = _text_size(len(labels))
    names = [shorten(str(evaluation.classes[label]), size, _WIDEST_NAME) for label in labels]
    layout = _MatrixLayout(
        n_classes=len(labels),
        text_size=size,
        name_width=max(text_width(name, size) for name in names),
        side=_side(counts, size),
    )

    middle = layout.left + layout.span / 2
    bottom = layout.bottom
    shapes: list[Shape] = [
        Label(MARGIN + 10, MARGIN + layout.span / 2, say("plot.true_class", lang), colour=MUTED, vertical=True),
        Label(middle, bottom + 20, say("plot.predicted_class", lang), colour=MUTED),
    ]
    shapes += _names(names, layout)
    shapes += _squares(counts, totals[labels], layout)

    if len(labels) < len(totals):
        bottom += 20
        remark = say("plot.commonest_classes", lang, shown=len(labels), total=len(totals))
        shapes.append(note(middle, bottom + 20, remark, anchor="middle"))
    return Scene(layout.left + layout.span + MARGIN + 10, bottom + 24 + MARGIN, shapes)


def _text_size(n_classes: int) -> int:
    if n_classes <= _FEW_CLASSES:
        return 12
    if n_classes <= _MOST_WRITTEN:
        return 11
    return 9


def _side(counts: Array, text_size: int) -> float:
    if len(counts) > _MOST_WRITTEN:
        return 12.0
    widest_count = max(text_width(count_text(count), text_size) for count in counts.flat)
    comfortable = min(84, 400 // len(counts))
    return max(26, comfortable, widest_count + 8)


def _names(names: list[str], layout: _MatrixLayout) -> list[Shape]:
    """Write each class beside its row and under its column."""
    size = layout.text_size
    below = MARGIN + layout.span
    shapes: list[Shape] = []
    for place, name in enumerate(names):
        middle = (place + 0.5) * layout.side
        shapes.append(Label(layout.left - 8, MARGIN + middle + size / 3, name, size=size, anchor="end"))

        x = layout.left + middle
        if layout.turns_names:
            shapes.append(Label(x + size / 3, below + 8, name, size=size, anchor="end", vertical=True))
        else:
            shapes.append(Label(x, below + 18, name, size=size))
    return shapes


def _squares(counts: Array, totals: Array, layout: _MatrixLayout) -> list[Shape]:
    """Each square is coloured by its share of the true class's rows, which are `totals`."""
    side = layout.side
    size = layout.text_size
    writes_counts = layout.n_classes <= _MOST_WRITTEN
    writes_zeros = layout.n_classes <= _FEW_CLASSES
    radius = 3 if writes_counts else 0
    row_totals = totals.tolist()

    shapes: list[Shape] = []
    for (row, column), count in np.ndenumerate(counts):
        x = layout.left + column * side
        y = MARGIN + row * side
        fill, ink = _colours(count, row_totals[row], is_right=row == column)
        shapes.append(Box(x + 0.75, y + 0.75, side - 1.5, side - 1.5, fill=fill, radius=radius))
        if writes_counts and (count or writes_zeros):
            shapes.append(Label(x + side / 2, y + side / 2 + size / 3, count_text(count), size=size, colour=ink))
    return shapes


def _colours(count: float, total: float, is_right: bool) -> tuple[str, str]:
    """Return a square's fill, and the ink that reads on it."""
    if not count:
        return FAINT, MUTED
    strength = 0.12 + 0.88 * round(count / total, 2)
    if not is_right:
        return mix(PAPER, ACCENT, strength), INK
    ink = PAPER if strength > 0.7 else INK
    return mix(PAPER, GREEN, strength), ink
