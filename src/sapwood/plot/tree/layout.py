"""Places the boxes of a tree so that none overlaps: pure geometry.

Subtrees are pushed together until their outlines meet (Reingold and Tilford, 1981). Each depth has a band of its own,
and edges turn only in the empty strips between the bands, so no edge crosses a box.
"""

from collections.abc import Sequence
from typing import NamedTuple

_GAP, _COUSINS_GAP = 14, 20
_LEAST_STRIP, _MOST_STRIP = 30, 68


class Extent(NamedTuple):
    """The room that a node needs around its anchor, on which it is centred."""

    width: float
    above: float
    below: float


class Place(NamedTuple):
    x: float
    y: float
    ceiling: float
    floor: float
    """The top and bottom of its band."""


def place_tree(parents: Sequence[int], extents: Sequence[Extent]) -> tuple[list[Place], float, float]:
    """Return each node's anchor, and the whole width and height. Nodes come breadth-first."""
    offsets, left, right = _offsets(parents, extents)
    xs, depths = [-left], [0]
    for node in range(1, len(parents)):
        xs.append(xs[parents[node]] + offsets[node])
        depths.append(depths[parents[node]] + 1)
    above, below, reach = ([0.0] * (depths[-1] + 1) for _ in range(3))
    for depth, extent, offset in zip(depths, extents, offsets, strict=True):
        above[depth], below[depth] = max(above[depth], extent.above), max(below[depth], extent.below)
        reach[depth] = max(reach[depth], abs(offset))
    bands, floor = [], 0.0
    for depth in range(len(above)):
        # Edges that run far sideways get more height, or they would lie on one another.
        ceiling = floor + min(_MOST_STRIP, _LEAST_STRIP + reach[depth] // 16) if depth else 0.0
        floor = ceiling + above[depth] + below[depth]
        bands.append((ceiling + above[depth], ceiling, floor))
    return [Place(x, *bands[depth]) for x, depth in zip(xs, depths, strict=True)], right - left, floor


def _offsets(parents: Sequence[int], extents: Sequence[Extent]) -> tuple[list[float], float, float]:
    """Return how far right of its parent each node lies, and the tree's two ends as seen from the root."""
    children: list[list[int]] = [[] for _ in parents]
    for node in range(1, len(parents)):
        children[parents[node]].append(node)
    offsets = [0.0] * len(parents)
    outlines: dict[int, tuple[list[float], list[float]]] = {}
    for node in reversed(range(len(parents))):
        lefts: list[float] = []
        rights: list[float] = []
        for child in children[node]:
            own_lefts, own_rights = outlines.pop(child)
            if rights:
                overlaps = [right - left for right, left in zip(rights, own_lefts, strict=False)]
                offsets[child] = max(overlaps[0] + _GAP, max(overlaps[1:], default=-1e18) + _COUSINS_GAP)
            lefts += [left + offsets[child] for left in own_lefts[len(lefts) :]]
            rights[: len(own_rights)] = [right + offsets[child] for right in own_rights]
        middle, half = offsets[children[node][-1]] / 2 if children[node] else 0, extents[node].width / 2
        for child in children[node]:
            offsets[child] -= middle
        outlines[node] = [-half, *(left - middle for left in lefts)], [half, *(right - middle for right in rights)]
    return offsets, min(outlines[0][0]), max(outlines[0][1])
