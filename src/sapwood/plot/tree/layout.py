"""Places the boxes of a tree so that none overlaps: pure geometry.

Subtrees are pushed together until their contours meet (Reingold and Tilford, 1981). Each depth has a band of its own,
and edges turn only in the empty strips between the bands, so no edge crosses a box.
"""

from collections.abc import Sequence
from typing import NamedTuple

_SIBLING_GAP = 14
_COUSIN_GAP = 20
_LEAST_STRIP = 30
_MOST_STRIP = 68


class Extent(NamedTuple):
    """The room that a node needs around its anchor, on which it is centred."""

    width: float
    above: float
    below: float


class Place(NamedTuple):
    """Where a node's anchor lies."""

    x: float
    y: float
    band_top: float
    band_bottom: float


class _Band(NamedTuple):
    top: float
    anchor_y: float
    bottom: float


class _Contour(NamedTuple):
    """A subtree's two sides at each of its depths, measured from its root."""

    lefts: list[float]
    rights: list[float]


def place_tree(parents: Sequence[int], extents: Sequence[Extent]) -> tuple[list[Place], float, float]:
    """Return each node's place, and the whole width and height. Nodes come breadth-first."""
    offsets, contour = _offsets(parents, extents)
    left = min(contour.lefts)
    right = max(contour.rights)

    xs = [-left]
    depths = [0]
    for node in range(1, len(parents)):
        xs.append(xs[parents[node]] + offsets[node])
        depths.append(depths[parents[node]] + 1)

    bands = _bands(depths, extents, offsets)
    places = []
    for x, depth in zip(xs, depths, strict=True):
        band = bands[depth]
        places.append(Place(x, band.anchor_y, band.top, band.bottom))
    return places, right - left, bands[-1].bottom


def _offsets(parents: Sequence[int], extents: Sequence[Extent]) -> tuple[list[float], _Contour]:
    """Return how far right of its parent each node lies, and the whole tree's contour."""
    children: list[list[int]] = [[] for _ in parents]
    for node in range(1, len(parents)):
        children[parents[node]].append(node)

    offsets = [0.0] * len(parents)
    contours: dict[int, _Contour] = {}
    for node in reversed(range(len(parents))):
        half = extents[node].width / 2
        contour = _Contour([-half], [half])
        if children[node]:
            shifts, below = _side_by_side([contours.pop(child) for child in children[node]])
            middle = shifts[-1] / 2
            for child, shift in zip(children[node], shifts, strict=True):
                offsets[child] = shift - middle
            contour.lefts.extend([left - middle for left in below.lefts])
            contour.rights.extend([right - middle for right in below.rights])
        contours[node] = contour
    return offsets, contours[0]


def _side_by_side(subtrees: list[_Contour]) -> tuple[list[float], _Contour]:
    """Return how far right of the first each subtree must lie, and the contour of them all. The first is used up."""
    shifts = [0.0]
    lefts, rights = subtrees[0]
    for subtree in subtrees[1:]:
        overlaps = [right - left for right, left in zip(rights, subtree.lefts, strict=False)]
        shift = overlaps[0] + _SIBLING_GAP
        if len(overlaps) > 1:
            shift = max(shift, max(overlaps[1:]) + _COUSIN_GAP)
        shifts.append(shift)

        lefts += [left + shift for left in subtree.lefts[len(lefts) :]]
        rights[: len(subtree.rights)] = [right + shift for right in subtree.rights]
    return shifts, _Contour(lefts, rights)


def _bands(depths: list[int], extents: Sequence[Extent], offsets: list[float]) -> list[_Band]:
    n_depths = depths[-1] + 1
    above = [0.0] * n_depths
    below = [0.0] * n_depths
    sideways = [0.0] * n_depths
    for depth, extent, offset in zip(depths, extents, offsets, strict=True):
        above[depth] = max(above[depth], extent.above)
        below[depth] = max(below[depth], extent.below)
        sideways[depth] = max(sideways[depth], abs(offset))

    bands: list[_Band] = []
    top = 0.0
    for depth in range(n_depths):
        if bands:
            # Edges that run far sideways get more height, or they would lie on one another.
            top = bands[-1].bottom + min(_MOST_STRIP, _LEAST_STRIP + sideways[depth] // 16)
        anchor_y = top + above[depth]
        bands.append(_Band(top, anchor_y, anchor_y + below[depth]))
    return bands
