"""The tree of every cell that the heatmap shows, in few bytes.

Cells share nearly all their nodes. So each card is written once, and a cell's tree only says where its cards go.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup

from sapwood.arrays import Array
from sapwood.language import Language
from sapwood.plot.tree.cards import Card, CardMaker
from sapwood.plot.tree.visible import visible_tree
from sapwood.report.targets.parts import TargetParts
from sapwood.report.tree_markup import MOST_ENDS, TreeView, card_svg, tree_view

if TYPE_CHECKING:
    from sapwood.search.result import Search

_MOST_NODES = 6000
"""Of all the trees together. It spares drawing them at a size that could not fit."""
_NODES_PER_END = 1.5


@dataclass(frozen=True)
class CellTrees:
    cards: Markup
    """Each distinct card. The trees' `<use>` elements name them by their places."""
    views: list[TreeView]
    view_of_cell: dict[int, int]
    """A place among `views`."""

    def n_bytes(self) -> int:
        return len(self.cards.encode()) + sum(len(view.svg.encode()) for view in self.views)


@dataclass(frozen=True)
class _DistinctTree:
    """The tree that some cells have in common."""

    maker: CardMaker
    """Of the larger tree that it is cut from."""
    kept: Array | None
    """Flags its nodes in that tree. None if it has them all."""
    cells: list[int]

    @property
    def n_nodes(self) -> int:
        if self.kept is None:
            return len(self.maker.model.tree)
        return int(self.kept.sum())


class _SharedCards:
    """Writes each card once, and a reference wherever it is used."""

    def __init__(self, parts: TargetParts) -> None:
        self.parts = parts
        self._place_of_markup: dict[str, int] = {}
        self._place_of_card: dict[Card, int] = {}

    def reference(self, card: Card, maker: CardMaker) -> str:
        if card not in self._place_of_card:
            # Cards of different trees may still look and read the same.
            markup = card_svg(card, maker, self.parts, numbered=False)
            self._place_of_card[card] = self._place_of_markup.setdefault(markup, len(self._place_of_markup))
        return f'<use data-card="{self._place_of_card[card]}"/>'

    def markup(self) -> Markup:
        return Markup("".join(self._place_of_markup))


def draw_cell_trees(
    search: "Search", cells: set[int], parts: TargetParts, most_bytes: int, lang: Language
) -> CellTrees:
    """Draw the trees of `cells` as deep as `most_bytes` allows."""
    trees = list(_distinct_trees(search, cells, lang))
    sizes = np.array([tree.n_nodes for tree in trees])
    most_ends = MOST_ENDS
    while most_ends > 2 and np.minimum(sizes, _NODES_PER_END * most_ends).sum() > _MOST_NODES:
        most_ends = most_ends * 3 // 4

    drawn = _draw(trees, parts, most_ends)
    while most_ends and drawn.n_bytes() > most_bytes:
        most_ends //= 2
        drawn = _draw(trees, parts, most_ends)
    return drawn


def _distinct_trees(search: "Search", cells: set[int], lang: Language) -> Iterator[_DistinctTree]:
    if not cells:
        return
    for shared in search.shared_trees():
        maker = CardMaker(replace(search.model, tree=shared.tree, recorded_working=tuple), lang)
        distinct: dict[bytes, _DistinctTree] = {}
        for line, cell in enumerate(shared.cells):
            if cell not in cells:
                continue
            kept = None
            if shared.answering_nodes is not None:
                kept = shared.answering_nodes[line] == np.arange(len(shared.tree))

            key = b"" if kept is None else kept.tobytes()
            if key not in distinct:
                distinct[key] = _DistinctTree(maker, kept, cells=[])
            distinct[key].cells.append(cell)
        yield from distinct.values()


def _draw(trees: list[_DistinctTree], parts: TargetParts, most_ends: int) -> CellTrees:
    """With no ends at all, only the roots are drawn."""
    max_depth = None if most_ends else 0
    cards = _SharedCards(parts)
    place_of_view: dict[TreeView, int] = {}
    view_of_cell = {}
    for tree in trees:
        shown = visible_tree(tree.maker.model.tree, most_ends, max_depth, kept=tree.kept)
        view = tree_view(shown, tree.maker, cards.reference)
        place = place_of_view.setdefault(view, len(place_of_view))
        for cell in tree.cells:
            view_of_cell[cell] = place
    return CellTrees(cards.markup(), list(place_of_view), view_of_cell)
