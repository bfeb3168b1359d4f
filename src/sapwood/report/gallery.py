"""The tree of every cell that the heatmap shows, in few bytes.

Cells share nearly all their nodes. So each card is written once, and a cell's tree only says where its cards go.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup, escape

from sapwood.arrays import Array
from sapwood.describe.conditions import branch_label
from sapwood.language import Language, say
from sapwood.model.model import Model
from sapwood.plot.scene import MARGIN
from sapwood.plot.text import shorten
from sapwood.plot.tree.cards import Card, Cards
from sapwood.plot.tree.picture import Drawing, arrange, depth_note
from sapwood.plot.tree.visible import Outline, outline
from sapwood.report.svg import course, enclose, number, shapes_svg
from sapwood.targets.classes.statistics import class_statistics

if TYPE_CHECKING:
    from sapwood.search.result import Search

MOST_TIPS = 80
_MOST_NODES, _MOST_LISTED = 6000, 12


@dataclass(frozen=True)
class Exhibit:
    svg: Markup
    n_leaves: int
    note: str
    """Says so if the tree is drawn only to a depth."""
    key_to_reading: str


@dataclass
class Gallery:
    cards: dict[str, int] = field(default_factory=dict)
    """The markup of each distinct card, with its number."""
    exhibits: list[Exhibit] = field(default_factory=list)
    by_cell: dict[int, int] = field(default_factory=dict)

    @property
    def deck(self) -> Markup:
        return Markup("".join(self.cards))

    def n_bytes(self) -> int:
        return len("".join([*self.cards, *(exhibit.svg for exhibit in self.exhibits)]).encode())


@dataclass(frozen=True)
class _Cutting:
    """One distinct tree: the `kept` nodes of a recorded one."""

    cards: Cards
    kept: Array | None
    cells: list[int]


def exhibit_model(model: Model, shown: Outline, lang: Language) -> Exhibit:
    """Return a model's tree with its cards in place, so that it shows without a script."""
    cards = Cards(model, lang)
    return _exhibit(shown, cards, lambda card: _card_svg(card, cards, numbered=True))


def make_gallery(search: "Search", cells: Collection[int], most_bytes: int, lang: Language) -> Gallery:
    """Draw the trees of `cells` as deep as `most_bytes` allows. Their `<use>` elements name cards of the deck."""
    cuttings = list(_cuttings(search, set(cells), lang))
    sizes = np.array([len(each.cards.model.tree) if each.kept is None else each.kept.sum() for each in cuttings])
    tips = MOST_TIPS
    while tips > 2 and np.minimum(sizes, 1.5 * tips).sum() > _MOST_NODES:
        tips = tips * 3 // 4
    while (gallery := _gallery(cuttings, tips)).n_bytes() > most_bytes and tips:
        tips //= 2
    return gallery


def _cuttings(search: "Search", wanted: set[int], lang: Language) -> Iterator[_Cutting]:
    if not wanted:
        return
    for recorded in search.shared_trees():
        model = replace(search.model, tree=recorded.tree, recorded_working=tuple)
        cards, distinct = Cards(model, lang), dict[bytes, _Cutting]()
        for line, cell in enumerate(recorded.cells):
            if cell in wanted:
                kept = (
                    None
                    if recorded.answering_nodes is None
                    else recorded.answering_nodes[line] == np.arange(len(model.tree))
                )
                key = b"" if kept is None else kept.tobytes()
                distinct.setdefault(key, _Cutting(cards, kept, [])).cells.append(cell)
        yield from distinct.values()


def _gallery(cuttings: list[_Cutting], most_tips: int) -> Gallery:
    """With no tips at all, only the roots are drawn."""
    gallery, numbers, places = Gallery(), dict[Card, int](), dict[Exhibit, int]()
    for cutting in cuttings:

        def refer(card: Card, cards: Cards = cutting.cards) -> str:
            if card not in numbers:
                numbers[card] = gallery.cards.setdefault(_card_svg(card, cards, numbered=False), len(gallery.cards))
            return f'<use data-card="{numbers[card]}"/>'

        shown = outline(cutting.cards.model.tree, most_tips, None if most_tips else 0, kept=cutting.kept)
        place = places.setdefault(_exhibit(shown, cutting.cards, refer), len(places))
        gallery.by_cell |= dict.fromkeys(cutting.cells, place)
    gallery.exhibits = list(places)
    return gallery


def _exhibit(shown: Outline, cards: Cards, card_svg: Callable[[Card], str]) -> Exhibit:
    drawing, lang = arrange(shown, cards), cards.lang
    width, height = drawing.width + 2 * MARGIN, drawing.height + 2 * MARGIN
    svg = enclose(_tree_markup(drawing, card_svg), width, height, say("report.tree", lang))
    return Exhibit(svg, shown.n_leaves, depth_note(shown, lang), cards.key_to_reading)


def _tree_markup(drawing: Drawing, card_svg: Callable[[Card], str]) -> str:
    """The edges come first, in the order of the nodes that they lead to. `data-up` is the place of a node's parent."""
    edges = (
        f'<path d="{course(edge)}" stroke-width="{number(edge.thickness)}"/>' for *_, edge, _ in drawing.nodes if edge
    )
    nodes = (
        f'<g data-up="{twig.parent}" transform="translate({number(place.x)} {place.y:.0f})">'
        f"{card_svg(card)}{shapes_svg(stub)}</g>"
        for twig, card, place, _, stub in drawing.nodes
    )
    return (
        f'<g transform="translate({MARGIN} {MARGIN})"><g class="edges">{"".join(edges)}</g>'
        f'<g class="nodes">{"".join(nodes)}</g></g>'
    )


def _card_svg(card: Card, cards: Cards, numbered: bool) -> str:
    """The attributes hold what a click on the card shows."""
    if card.node is None:
        return f"<g>{shapes_svg(card.shapes)}</g>"
    model, node = cards.model, card.node
    counts = class_statistics(model.tree.statistics).counts[node]
    listed = [label for label in np.argsort(-counts, kind="stable")[:_MOST_LISTED].tolist() if counts[label]]
    facts = {
        "node": str(node) if numbered else None,
        "answer": str(model.tree.statistics.answers[node]),
        "rows": f"{counts.sum():.10g}",
        "counts": " ".join(f"{label}:{counts[label]:.10g}" for label in listed),
        "if": shorten(branch_label(model, node, cards.lang, with_column=True), 1, 200) if node else None,
        "why": model.summary(node).caveat(cards.lang),
    }
    attributes = "".join(f' data-{name}="{escape(value)}"' for name, value in facts.items() if value is not None)
    return f'<g class="card"{attributes}>{shapes_svg(card.shapes)}</g>'
