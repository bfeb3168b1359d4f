"""The tree, drawn."""

from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple

from sapwood.errors import SapwoodError
from sapwood.language import Language, say
from sapwood.model.model import Model
from sapwood.plot.colours import ACCENT, EDGE, MUTED, category_colour
from sapwood.plot.painting.draw import draw
from sapwood.plot.scene import MARGIN, Box, Label, Line, Scene, Shape, legend, moved, swatch
from sapwood.plot.targets.classes.confusion import commonest
from sapwood.plot.text import shorten, wrap
from sapwood.plot.tree.cards import STUB_HEIGHT, Card, Cards, stub
from sapwood.plot.tree.layout import Extent, Place, place_tree
from sapwood.plot.tree.visible import Outline, Twig, lineage, outline
from sapwood.targets.classes.statistics import class_statistics

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WHOLE_UP_TO, _TIPS_OF_A_PART = 40, 24
_MOST_IN_KEY, _NARROWEST = 30, 460
_THINNEST_EDGE, _THICKEST_EDGE = 1.2, 18


class Drawn(NamedTuple):
    twig: Twig
    card: Card
    place: Place
    edge: Line | None
    stub: list[Shape]
    """Like the card's shapes, it lies around `place`."""


@dataclass(frozen=True)
class Drawing:
    nodes: list[Drawn]
    width: float
    height: float


def plot_tree(
    model: Model,
    ax: "Axes | None" = None,
    max_depth: int | None = None,
    highlight: int | None = None,
    lang: Language = "en",
) -> "Axes":
    """`highlight` is the node where a row ends; its path is marked."""
    return draw(tree_scene(model, lang, max_depth, highlight), ax)


def tree_scene(model: Model, lang: Language, max_depth: int | None = None, highlight: int | None = None) -> Scene:
    if max_depth is not None and (not isinstance(max_depth, Integral) or max_depth < 0):
        raise SapwoodError("plot.bad_depth", value=max_depth)
    most_tips = _WHOLE_UP_TO if model.tree.n_leaves <= _WHOLE_UP_TO else _TIPS_OF_A_PART
    shown = outline(model.tree, most_tips, max_depth, highlight)
    cards = Cards(model, lang)
    drawing, path = arrange(shown, cards), [] if highlight is None else lineage(model.tree, highlight)
    shapes: list[Shape] = []
    for twig, card, place, edge, marks in drawing.nodes:
        lit = twig.node in path and not twig.bundled
        if edge:
            shapes.insert(0, edge._replace(stroke=ACCENT, thickness=max(3, edge.thickness)) if lit else edge)
        border = card.shapes[0]
        assert isinstance(border, Box)
        border = border._replace(stroke=ACCENT, thickness=3) if lit else border
        shapes += moved([border, *card.shapes[1:], *marks], place.x, place.y)

    width = max(drawing.width, _NARROWEST)
    shapes = moved(shapes, MARGIN + (width - drawing.width) / 2, MARGIN)
    entries = [(swatch(colour) if colour else [], shorten(name, 11, 200)) for colour, name in class_key(model, lang)]
    key, bottom = legend(entries, MARGIN - 6, MARGIN + drawing.height + 20, width)
    for line in wrap(f"{depth_note(shown, lang)} {cards.key_to_reading}".strip(), 10, width):
        bottom += 15
        key.append(Label(MARGIN, bottom, line, 10, "start", MUTED))
    return Scene(width + 2 * MARGIN, bottom + MARGIN, shapes + key)


def arrange(shown: Outline, cards: Cards) -> Drawing:
    own_cards, extents, stubs = [cards.of(twig) for twig in shown.twigs], [], []
    for twig, card in zip(shown.twigs, own_cards, strict=True):
        extent, marks = card.extent, list[Shape]()
        if twig.hidden_leaves:
            marks, width = stub(say("plot.hidden_leaves", cards.lang, count=twig.hidden_leaves), extent.below)
            extent = Extent(max(width, extent.width), extent.above, extent.below + STUB_HEIGHT)
        extents.append(extent)
        stubs.append(marks)
    places, width, height = place_tree([twig.parent for twig in shown.twigs], extents)
    edges = _edges(shown.twigs, places, extents)
    return Drawing(list(map(Drawn, shown.twigs, own_cards, places, edges, stubs)), width, height)


def class_key(model: Model, lang: Language) -> list[tuple[str, str]]:
    """Return the colour and name of each class; of very many, the commonest and then a count without a colour."""
    shown = commonest(class_statistics(model.tree.statistics).weights[0], _MOST_IN_KEY)
    key = [(category_colour(label), str(model.classes[label])) for label in shown]
    n_others = len(model.classes) - len(shown)
    return [*key, ("", say("plot.other_classes", lang, count=n_others))] if n_others else key


def depth_note(shown: Outline, lang: Language) -> str:
    return say("plot.cut_at_depth", lang, depth=shown.depth, leaves=shown.n_leaves) if shown.is_cut else ""


def _edges(twigs: list[Twig], places: list[Place], extents: list[Extent]) -> list[Line | None]:
    """An edge is as thick as its share of all rows, and leaves its parent side by side with its siblings."""
    per_row = _THICKEST_EDGE / (twigs[0].rows or 1)
    thicknesses = [max(_THINNEST_EDGE, twig.rows * per_row) if twigs[0].rows else 2 for twig in twigs]
    starts = [place.x for place in places]
    for twig, thickness in zip(twigs[1:], thicknesses[1:], strict=True):
        starts[twig.parent] -= thickness / 2
    edges: list[Line | None] = [None]
    for twig, place, extent, thickness in list(zip(twigs, places, extents, thicknesses, strict=True))[1:]:
        above, x = places[twig.parent], starts[twig.parent] + thickness / 2
        starts[twig.parent] += thickness
        middle = (above.floor + place.ceiling) / 2
        bend = [(x, above.floor), (x, middle), (place.x, middle), (place.x, place.ceiling)]
        points = [(x, above.y + extents[twig.parent].below), *bend, (place.x, place.y - extent.above)]
        edges.append(Line(points, EDGE, thickness, curved=True))
    return edges
