"""Puts the cards of a tree in their places, and joins them with edges."""

from dataclasses import dataclass
from typing import NamedTuple

from sapwood.plot.colours import EDGE
from sapwood.plot.scene import Line, Shape
from sapwood.plot.tree.cards import Card, CardMaker, hidden_leaves_mark
from sapwood.plot.tree.layout import Extent, Place, place_tree
from sapwood.plot.tree.visible import VisibleNode, VisibleTree

_THINNEST_EDGE = 1.2
_THICKEST_EDGE = 18
_UNCOUNTED_EDGE = 2


class PlacedNode(NamedTuple):
    visible: VisibleNode
    card: Card
    place: Place
    edge: Line | None
    """From its parent. The root has none."""
    hidden_mark: list[Shape]
    """What counts its hidden leaves, if it has any. Like the card's shapes, it lies around `place`."""


@dataclass(frozen=True)
class PlacedTree:
    nodes: list[PlacedNode]
    width: float
    height: float


def arrange(shown: VisibleTree, maker: CardMaker) -> PlacedTree:
    cards = [maker.card(visible) for visible in shown.nodes]
    marks = []
    extents = []
    for visible, card in zip(shown.nodes, cards, strict=True):
        mark: list[Shape] = []
        extent = card.extent
        if visible.hidden_leaves:
            mark, extent = hidden_leaves_mark(card, visible.hidden_leaves, maker.lang)
        marks.append(mark)
        extents.append(extent)

    places, width, height = place_tree([visible.parent for visible in shown.nodes], extents)
    edges = [None, *_edges(shown.nodes, places, extents)]
    nodes = [PlacedNode(*parts) for parts in zip(shown.nodes, cards, places, edges, marks, strict=True)]
    return PlacedTree(nodes, width, height)


def _edges(nodes: list[VisibleNode], places: list[Place], extents: list[Extent]) -> list[Line]:
    """Return the edge into each node but the root. It leaves the parent side by side with its siblings' edges."""
    thicknesses = _thicknesses(nodes)

    # By parent, the left side of the next edge to leave it.
    next_left = [place.x for place in places]
    for child in range(1, len(nodes)):
        next_left[nodes[child].parent] -= thicknesses[child] / 2

    edges = []
    for child in range(1, len(nodes)):
        parent = nodes[child].parent
        x = next_left[parent] + thicknesses[child] / 2
        next_left[parent] += thicknesses[child]

        start = places[parent]
        end = places[child]
        middle = (start.band_bottom + end.band_top) / 2
        points = [
            (x, start.y + extents[parent].below),
            (x, start.band_bottom),
            (x, middle),
            (end.x, middle),
            (end.x, end.band_top),
            (end.x, end.y - extents[child].above),
        ]
        edges.append(Line(points, EDGE, thicknesses[child], curved=True))
    return edges


def _thicknesses(nodes: list[VisibleNode]) -> list[float]:
    """An edge is as thick as its share of all rows."""
    all_rows = nodes[0].rows
    if not all_rows:
        return [_UNCOUNTED_EDGE] * len(nodes)
    per_row = _THICKEST_EDGE / all_rows
    return [max(_THINNEST_EDGE, visible.rows * per_row) for visible in nodes]
