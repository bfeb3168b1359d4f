"""The nodes of a classification tree: a colour for each class, and a bar of the classes' shares."""

from sapwood.language import say
from sapwood.plot.colours import RULE, category_colour
from sapwood.plot.numbers import share_text
from sapwood.plot.scene import Box, Shape
from sapwood.plot.targets.classes.commonest import commonest
from sapwood.plot.targets.style import SMALL_SIZE, KeyEntry, NodeStyle
from sapwood.plot.text import shorten
from sapwood.targets.classes.summary import ClassSummary

_FEW_CLASSES = 8
_THINNEST_SHARE = 0.02
_MOST_IN_KEY = 30
_WIDEST_NAME = 80


class ClassStyle(NodeStyle[ClassSummary]):
    def colour(self, summary: ClassSummary) -> str:
        return category_colour(summary.label)

    def bar(self, summary: ClassSummary, area: Box) -> list[Shape]:
        """Among many classes, shares too thin to see are left to a grey remainder."""
        least = 0 if len(summary.classes) <= _FEW_CLASSES else _THINNEST_SHARE * summary.rows
        shapes: list[Shape] = []
        left = area.x
        for label, count in enumerate(summary.counts.tolist()):
            if count and count >= least:
                width = area.width * count / summary.rows
                shapes.append(Box(left, area.y, width, area.height, fill=category_colour(label)))
                left += width

        remainder = area.x + area.width - left
        if remainder >= 0.05:
            shapes.append(Box(left, area.y, remainder, area.height, fill=RULE))
        return shapes

    def fit_text(self, summary: ClassSummary) -> str:
        return share_text(summary.n_right / summary.rows)

    def caveat_lines(self, summary: ClassSummary) -> list[str]:
        if summary.answers_commonest:
            return []
        key = "plot.why_cost" if summary.is_overruled_by_cost else "plot.why_weight"
        name = shorten(str(summary.classes[summary.commonest]), SMALL_SIZE, _WIDEST_NAME)
        share = share_text(summary.counts[summary.commonest] / summary.rows)
        return say(key, self.lang, name=name, share=share).splitlines()

    def key(self) -> list[KeyEntry]:
        """Of very many classes, the commonest are named and the rest counted."""
        root = self.model.summary(0)
        assert isinstance(root, ClassSummary)
        labels = commonest(root.weights, _MOST_IN_KEY)
        key = [KeyEntry(category_colour(label), str(root.classes[label])) for label in labels]

        n_others = len(root.classes) - len(labels)
        if n_others:
            key.append(KeyEntry(None, say("plot.other_classes", self.lang, count=n_others)))
        return key

    def reading_note(self) -> str:
        return say("plot.how_to_read", self.lang)
