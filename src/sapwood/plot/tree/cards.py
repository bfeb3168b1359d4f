"""What a tree's picture shows of one node: a card, under a tag with the words of its edge."""

import math
from dataclasses import dataclass
from functools import cached_property

from sapwood.describe.conditions import branch_values, route_notes
from sapwood.language import Language, say
from sapwood.language.spelling import either
from sapwood.model.model import Model
from sapwood.plot.colours import EDGE, FAINT, INK, MUTED, PAPER, RULE, category_colour, mix
from sapwood.plot.numbers import rows_text, share_text
from sapwood.plot.scene import Box, Label, Shape
from sapwood.plot.text import shorten, text_width, wrap
from sapwood.plot.tree.layout import Extent
from sapwood.plot.tree.visible import Twig
from sapwood.targets.classes.statistics import class_statistics

_TITLE, _TAG, _SMALL = 12, 11, 10
_NARROWEST, _WIDEST_TEXT, _PADDING = 76, 150, 8
_MOST_TAG_LINES, _MOST_VALUES = 8, 40
_THINNEST_SHARE = 0.02
STUB_HEIGHT = 26


@dataclass(frozen=True, eq=False)
class Card:
    """Its shapes lie around the middle of the card's top edge. The first is the card's own outline."""

    shapes: list[Shape]
    extent: Extent
    node: int | None
    """None for a bundle of branches."""


class Cards:
    """Makes each card once, for all the trees that are cut from one model."""

    def __init__(self, model: Model, lang: Language) -> None:
        self.model, self.lang = model, lang
        self.counted = model.tree.has_counts
        self._made: dict[tuple[int, bool, int], Card] = {}

    @cached_property
    def key_to_reading(self) -> str:
        """The sentences without which the cards would not tell the whole model. They hold for any part of its tree."""
        notes = [say("plot.how_to_read", self.lang)] * self.counted + route_notes(self.model, self.lang)
        return say("conditions.space", self.lang).join(notes)

    def of(self, twig: Twig) -> Card:
        key = twig.node, twig.is_leaf, twig.bundled
        if key not in self._made:
            self._made[key] = self._bundle(twig) if twig.bundled else self._card(twig)
        return self._made[key]

    def _card(self, twig: Twig) -> Card:
        model, record = self.model, self.model.tree.nodes[twig.node]
        label, counts = (
            int(model.tree.statistics.answers[twig.node]),
            class_statistics(model.tree.statistics).counts[twig.node].tolist(),
        )
        name = str(model.classes[label]) if twig.is_leaf else model.columns[record["column"]].name
        title = wrap(name, _TITLE, _WIDEST_TEXT, 3, twig.is_leaf)
        small = [rows_text(twig.rows, self.lang)] if self.counted else []
        if twig.is_leaf and twig.rows:
            small[0] += f" · {share_text(counts[label] / twig.rows)}"
            small += self._why(twig, counts, label)
        widths = [text_width(line, _TITLE, twig.is_leaf) for line in title] + [
            text_width(line, _SMALL) for line in small
        ]
        width = 2 * math.ceil(max(_NARROWEST, max(widths) + 2 * _PADDING) / 2)

        shapes: list[Shape] = [Label(0, 18 + 15 * i, line, _TITLE, bold=twig.is_leaf) for i, line in enumerate(title)]
        bottom = 10 + 15 * len(title)
        if self.counted:
            shapes += _bar(counts, twig.rows, width - 2 * _PADDING, bottom)
            shapes += [Label(0, bottom + 20 + 13 * i, line, _SMALL, colour=MUTED) for i, line in enumerate(small)]
            bottom += 11 + 13 * len(small)
        bottom += 3
        colour = category_colour(label)
        look = (mix(colour, PAPER, 0.88), colour, 1.5) if twig.is_leaf else (PAPER, EDGE, 1.0)
        tag, tag_width, tag_height = _tag(self._edge_lines(twig.node)) if twig.node else ([], 0, 0)
        outline = Box(-width / 2, 0, width, bottom, *look, 7)
        return Card([outline, *tag, *shapes], Extent(max(width, tag_width), tag_height, bottom), twig.node)

    def _why(self, twig: Twig, counts: list[float], label: int) -> list[str]:
        """A leaf that does not answer its commonest class would look like a mistake."""
        if counts[label] == max(counts) or not self.model.summary(twig.node).caveat(self.lang):
            return []
        commonest, weights = counts.index(max(counts)), class_statistics(self.model.tree.statistics).weights[twig.node]
        by_cost = self.model.settings.cost is not None and weights[label] <= weights[commonest]
        name, share = shorten(str(self.model.classes[commonest]), _SMALL, 80), share_text(max(counts) / twig.rows)
        return say("plot.why_cost" if by_cost else "plot.why_weight", self.lang, name=name, share=share).splitlines()

    def _edge_lines(self, node: int) -> list[str]:
        values = branch_values(self.model, node, self.lang)
        for count in range(min(len(values), _MOST_VALUES), 1, -1):
            lines = wrap(_abridged(values, count, self.lang), _TAG, _WIDEST_TEXT)
            if len(lines) <= _MOST_TAG_LINES:
                return lines
        return wrap(_abridged(values, 2, self.lang), _TAG, _WIDEST_TEXT, _MOST_TAG_LINES)

    def _bundle(self, twig: Twig) -> Card:
        lines = [say("plot.more_branches", self.lang, count=twig.bundled)]
        lines += [rows_text(twig.rows, self.lang)] * self.counted
        width, height = max(text_width(line, _TAG) for line in lines) + 2 * _PADDING, 12 + 15 * len(lines)
        labels = [Label(0, 18 + 15 * i, line, _TAG, colour=MUTED) for i, line in enumerate(lines)]
        outline = Box(-width / 2, 0, width, height, PAPER, MUTED, 1, 7, (3, 2))
        return Card([outline, *labels], Extent(width, 0, height), None)


def _abridged(values: list[str], most: int, lang: Language) -> str:
    """Join a branch's values, with a count in place of all but `most`. The last stays, since it may be "missing"."""
    if len(values) > most + 1:
        values = [*values[: most - 1], say("plot.more_values", lang, count=len(values) - most), values[-1]]
    if len(values) > 1:  # One long value must not push the others out of sight.
        values = [shorten(value, _TAG, 1.7 * _WIDEST_TEXT) for value in values]
    return either(values, lang)


def stub(text: str, top: float) -> tuple[list[Shape], float]:
    """Return the mark under a card whose children are left out, and its width."""
    width = text_width(text, _SMALL) + 14
    outline = Box(-width / 2, top + 6, width, STUB_HEIGHT - 8, FAINT, MUTED, 1, 9, (3, 2))
    return [outline, Label(0, top + 18.5, text, _SMALL, colour=INK)], width


def _tag(lines: list[str]) -> tuple[list[Shape], float, float]:
    width, height = max(30, max(text_width(line, _TAG) for line in lines) + 14), 5 + 14 * len(lines)
    labels = [Label(0, 10.5 - height + 14 * i, line, _TAG) for i, line in enumerate(lines)]
    return [Box(-width / 2, -height - 3, width, height, FAINT, radius=9), *labels], width, height + 3


def _bar(counts: list[float], rows: float, width: float, top: float) -> list[Shape]:
    """Shares too thin to see are left to the grey of the track."""
    shapes: list[Shape] = []
    left = -width / 2
    for label, count in enumerate(counts):
        if count and (count >= _THINNEST_SHARE * rows or len(counts) <= 8):
            shapes.append(Box(left, top, width * count / rows, 7, category_colour(label)))
            left += width * count / rows
    return shapes if width / 2 - left < 0.05 else [*shapes, Box(left, top, width / 2 - left, 7, RULE)]
