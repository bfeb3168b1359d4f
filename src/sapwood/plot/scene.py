"""A picture as plain shapes, measured in CSS pixels from the top left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sapwood.plot.colours import INK, MUTED
from sapwood.plot.text import text_width

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]
MARGIN = 16


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str = "none"
    stroke: str = "none"
    thickness: float = 1
    radius: float = 0
    dashes: tuple[float, ...] = ()


class Line(NamedTuple):
    points: Sequence[Point]
    stroke: str
    thickness: float = 1
    dashes: tuple[float, ...] = ()
    fill: str = "none"
    curved: bool = False
    """Whether it has six points, of which the middle four are a cubic Bézier curve."""


class Label(NamedTuple):
    """One line of text, whose baseline is at `y`. Labels lie above all other shapes."""

    x: float
    y: float
    text: str
    size: float = 12
    anchor: Anchor = "middle"
    colour: str = INK
    bold: bool = False
    upright: bool = False
    """Whether it is turned to read from the bottom up."""


Shape = Box | Line | Label


@dataclass
class Scene:
    width: float
    height: float
    shapes: list[Shape]
    spots: dict[int, Box] = field(default_factory=dict)
    """Where a page may let the reader click, by the number of the thing that is there."""
    limits: tuple[float, float, float, float] | None = None
    """The data's coordinates at the left, right, bottom and top edges, for those who draw more on the picture."""


def moved(shapes: Sequence[Shape], right: float, down: float) -> list[Shape]:
    return [
        shape._replace(points=[(x + right, y + down) for x, y in shape.points])
        if isinstance(shape, Line)
        else shape._replace(x=shape.x + right, y=shape.y + down)
        for shape in shapes
    ]


def dot(x: float, y: float, radius: float, fill: str, stroke: str = "none", thickness: float = 1) -> Box:
    return Box(x - radius, y - radius, 2 * radius, 2 * radius, fill, stroke, thickness, radius)


def star(x: float, y: float, radius: float, fill: str) -> Line:
    reaches = [(radius * (0.45 if i % 2 else 1), i * math.pi / 5) for i in range(11)]
    return Line([(x + r * math.sin(angle), y - r * math.cos(angle)) for r, angle in reaches], INK, 0.7, fill=fill)


def legend(
    entries: Sequence[tuple[Sequence[Shape], str]], x: float, y: float, width: float
) -> tuple[list[Shape], float]:
    """Set signs, drawn about the origin, and their meanings in rows. Return them and the bottom of the last row."""
    shapes: list[Shape] = []
    used = 0.0
    for sign, meaning in entries:
        indent = 24 if sign else 6
        needed = indent + text_width(meaning, 11)
        if used and used + needed > width:
            used, y = 0, y + 20
        shapes += [*moved(sign, x + used + 9, y + 10), Label(x + used + indent, y + 14, meaning, 11, "start", MUTED)]
        used += needed + 14
    return shapes, y + 20


def swatch(colour: str) -> list[Shape]:
    return [Box(-3, -6, 12, 12, colour, radius=3)]


def titled(scene: Scene, title: str) -> Scene:
    """Return the scene under a heading, which a picture needs when it stands alone."""
    drop = 28
    heading = Label(MARGIN, MARGIN + 13, title, 14, "start", bold=True)
    width, limits = max(scene.width, text_width(title, 14, bold=True) + 2 * MARGIN), scene.limits
    if limits:
        left, right, bottom, top = limits
        limits = left, left + (right - left) * width / scene.width, bottom, top + (top - bottom) * drop / scene.height
    return Scene(width, scene.height + drop, [heading, *moved(scene.shapes, 0, drop)], limits=limits)
