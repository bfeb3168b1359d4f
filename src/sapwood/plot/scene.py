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
CHART_WIDTH = 540
NOTE_SIZE = 11
"""The size of type in ticks, legends and remarks."""

_TITLE_SIZE = 14
_TITLE_HEIGHT = 28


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
    vertical: bool = False
    """Whether it is turned to read from the bottom up."""


Shape = Box | Line | Label


class Limits(NamedTuple):
    """The data's coordinates at the edges of a scene."""

    left: float
    right: float
    bottom: float
    top: float


@dataclass
class Scene:
    width: float
    height: float
    shapes: list[Shape]
    click_areas: dict[int, Box] = field(default_factory=dict)
    """Where a page may let the reader click, by the number of the thing that is there."""
    limits: Limits | None = None
    """For those who draw more on the picture."""


def moved(shapes: Sequence[Shape], right: float, down: float) -> list[Shape]:
    result: list[Shape] = []
    for shape in shapes:
        if isinstance(shape, Line):
            result.append(shape._replace(points=[(x + right, y + down) for x, y in shape.points]))
        else:
            result.append(shape._replace(x=shape.x + right, y=shape.y + down))
    return result


def note(x: float, y: float, text: str, anchor: Anchor = "start") -> Label:
    """Return a small grey label."""
    return Label(x, y, text, size=NOTE_SIZE, anchor=anchor, colour=MUTED)


def dot(x: float, y: float, radius: float, fill: str) -> Box:
    return Box(x - radius, y - radius, 2 * radius, 2 * radius, fill=fill, radius=radius)


def ring(x: float, y: float, radius: float, stroke: str, thickness: float) -> Box:
    return dot(x, y, radius, "none")._replace(stroke=stroke, thickness=thickness)


def star(x: float, y: float, radius: float, fill: str) -> Line:
    points = []
    for corner in range(11):
        distance = radius * 0.45 if corner % 2 else radius
        angle = corner * math.pi / 5
        points.append((x + distance * math.sin(angle), y - distance * math.cos(angle)))
    return Line(points, INK, thickness=0.7, fill=fill)


def message_scene(text: str) -> Scene:
    """Return what stands in for a chart that has nothing to show."""
    return Scene(CHART_WIDTH, 60, [Label(CHART_WIDTH / 2, 34, text, colour=MUTED)])


def titled(scene: Scene, title: str) -> Scene:
    """Return the scene under a heading, which a picture needs when it stands alone."""
    heading = Label(MARGIN, MARGIN + 13, title, size=_TITLE_SIZE, anchor="start", bold=True)
    shapes = [heading, *moved(scene.shapes, 0, _TITLE_HEIGHT)]
    width = max(scene.width, text_width(title, _TITLE_SIZE, bold=True) + 2 * MARGIN)

    limits = scene.limits
    if limits is not None:
        limits = limits._replace(
            right=limits.left + (limits.right - limits.left) * width / scene.width,
            top=limits.top + (limits.top - limits.bottom) * _TITLE_HEIGHT / scene.height,
        )
    return Scene(width, scene.height + _TITLE_HEIGHT, shapes, limits=limits)
