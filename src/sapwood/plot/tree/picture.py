"""The tree as one picture, with a highlighted path and the key beneath."""

from numbers import Integral
from typing import TYPE_CHECKING

from sapwood.errors import SapwoodError
from sapwood.language import Language, say
from sapwood.model.model import Model
from sapwood.plot.colours import ACCENT, MUTED
from sapwood.plot.legend import LegendEntry, legend, swatch
from sapwood.plot.painting.draw import draw
from sapwood.plot.scene import MARGIN, NOTE_SIZE, Label, Scene, Shape, moved
from sapwood.plot.text import shorten, wrap
from sapwood.plot.tree.arrange import PlacedTree, arrange
from sapwood.plot.tree.cards import CardMaker
from sapwood.plot.tree.visible import VisibleTree, path_to, visible_tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LEAVES_DRAWN_WHOLE = 40
_MOST_ENDS_OF_A_LARGER_TREE = 24
_NARROWEST = 460
_WIDEST_IN_KEY = 200
_FOOTNOTE_SIZE = 10
_HIGHLIGHT_THICKNESS = 3


def plot_tree(
    model: Model,
    ax: "Axes | None" = None,
    max_depth: int | None = None,
    highlight: int | None = None,
    lang: Language = "en",
) -> "Axes":
    return draw(tree_scene(model, lang, max_depth, highlight), ax)


def tree_scene(model: Model, lang: Language, max_depth: int | None = None, highlight: int | None = None) -> Scene:
    """`highlight` is the node where a row ends; its path is marked."""
    if max_depth is not None and (not isinstance(max_depth, Integral) or max_depth < 0):
        raise SapwoodError("plot.bad_depth", value=max_depth)

    is_small = model.tree.n_leaves <= _MOST_LEAVES_DRAWN_WHOLE
    most_ends = _MOST_LEAVES_DRAWN_WHOLE if is_small else _MOST_ENDS_OF_A_LARGER_TREE
    shown = visible_tree(model.tree, most_ends, max_depth, highlight)
    maker = CardMaker(model, lang)
    placed = arrange(shown, maker)

    path = [] if highlight is None else path_to(model.tree, highlight)
    width = max(placed.width, _NARROWEST)
    shapes = moved(_tree_shapes(placed, path), MARGIN + (width - placed.width) / 2, MARGIN)

    key, bottom = _key(shown, maker, MARGIN + placed.height + 20, width)
    return Scene(width + 2 * MARGIN, bottom + MARGIN, shapes + key)


def depth_note(shown: VisibleTree, lang: Language) -> str:
    """Return a sentence if the tree is drawn only to a depth."""
    if not shown.hides_leaves:
        return ""
    return say("plot.cut_at_depth", lang, depth=shown.depth, leaves=shown.n_leaves)


def _tree_shapes(placed: PlacedTree, path: list[int]) -> list[Shape]:
    """The edges lie under the cards, and an earlier edge over a later one."""
    edges: list[Shape] = []
    cards: list[Shape] = []
    for visible, card, place, edge, hidden_mark in placed.nodes:
        border = card.border
        if visible.node in path and not visible.n_bundled:
            border = border._replace(stroke=ACCENT, thickness=_HIGHLIGHT_THICKNESS)
            if edge is not None:
                edge = edge._replace(stroke=ACCENT, thickness=max(_HIGHLIGHT_THICKNESS, edge.thickness))

        if edge is not None:
            edges.append(edge)
        cards += moved([border, *card.contents, *hidden_mark], place.x, place.y)
    return edges[::-1] + cards


def _key(shown: VisibleTree, maker: CardMaker, top: float, width: float) -> tuple[list[Shape], float]:
    """Return the legend with the sentences under it, and their bottom."""
    entries = []
    for colour, meaning in maker.style.key():
        symbol = None if colour is None else swatch(colour)
        entries.append(LegendEntry(symbol, shorten(meaning, NOTE_SIZE, _WIDEST_IN_KEY)))
    shapes, bottom = legend(entries, MARGIN - 6, top, width)

    footnote = f"{depth_note(shown, maker.lang)} {maker.reading_notes}".strip()
    for line in wrap(footnote, _FOOTNOTE_SIZE, width):
        bottom += 15
        shapes.append(Label(MARGIN, bottom, line, size=_FOOTNOTE_SIZE, anchor="start", colour=MUTED))
    return shapes, bottom
