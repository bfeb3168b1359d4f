"""Paints a scene with matplotlib: one collection for all the shapes, and real text."""

from functools import cache
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform

from sapwood.plot.colours import PAPER
from sapwood.plot.painting.files import render
from sapwood.plot.painting.fonts import BASE_FAMILY, families_for, has_bold
from sapwood.plot.scene import Anchor, Box, Label, Limits, Line, Scene

_PIXELS_PER_INCH = 96
_POINTS_PER_INCH = 72
_ALIGNMENT: dict[Anchor, Literal["left", "center", "right"]] = {"start": "left", "middle": "center", "end": "right"}

_CURVE = [Path.CURVE4, Path.CURVE4, Path.CURVE4]
_CURVED_LINE = [Path.MOVETO, Path.LINETO, *_CURVE, Path.LINETO]
_SIDE_AND_CORNER = [Path.LINETO, *_CURVE]
_ROUNDED_BOX = [Path.MOVETO, *_CURVE, *_SIDE_AND_CORNER, *_SIDE_AND_CORNER, *_SIDE_AND_CORNER, Path.CLOSEPOLY]
_ARC_HANDLE = 0.4477
"""How far from its corner, in radii, the handle of a Bézier quarter circle lies."""


class NotebookAxes(Axes):
    """A notebook shows only pyplot's figures by itself, so these axes show their own."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return _notebook_png(self)


class NotebookFigure(Figure):
    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return _notebook_png(self.axes[0])


def _notebook_png(ax: Axes) -> tuple[bytes, dict[str, int]]:
    figure = ax.get_figure(root=True)
    assert figure is not None
    width = round(figure.get_figwidth() * _PIXELS_PER_INCH)
    return render(ax, "png"), {"width": width}


class _Shapes(PathCollection):
    """Keeps type and strokes in proportion to the shapes, so that nothing overlaps on axes of any size."""

    def __init__(self, shapes: list[Box | Line], transform: Transform) -> None:
        self.thicknesses = np.array([shape.thickness for shape in shapes])
        self.labels: list[tuple[Text, float]] = []
        """Each text, with its size in the scene."""
        self.scale = 0.0
        """Points to one pixel of the scene."""
        super().__init__(
            [_box_path(shape) if isinstance(shape, Box) else _line_path(shape) for shape in shapes],
            facecolors=[shape.fill for shape in shapes],
            edgecolors=[shape.stroke for shape in shapes],
            linestyles=[_line_style(shape) for shape in shapes] or "solid",
            joinstyle="round",
            transform=transform,
            zorder=1,
        )

    def rescale(self) -> None:
        figure = self.get_figure(root=True)
        assert figure is not None
        (left, _), (right, _) = self.get_transform().transform([(0, 0), (1, 0)])
        scale = round(abs(right - left) * _POINTS_PER_INCH / figure.dpi, 4)
        if scale == self.scale:
            return

        self.scale = scale
        self.set_linewidth((self.thicknesses * scale).tolist() or 0)
        for text, size in self.labels:
            text.set_fontsize(max(1, size * scale))
            text.set_visible(size * scale >= 1)  # matplotlib sets no smaller type, and larger would overlap.

    def draw(self, renderer: RendererBase) -> None:
        self.rescale()
        super().draw(renderer)


def new_axes(scene: Scene) -> Axes:
    """Return axes that fill a new figure of the scene's size."""
    inches = (scene.width / _PIXELS_PER_INCH, scene.height / _PIXELS_PER_INCH)
    figure = NotebookFigure(inches, dpi=_PIXELS_PER_INCH, facecolor=PAPER)
    figure.set_layout_engine("none")
    return figure.add_axes(NotebookAxes(figure, (0, 0, 1, 1)))


def paint(scene: Scene, ax: Axes) -> Axes:
    transform = _fit_axes(scene, ax)
    shapes = _Shapes([shape for shape in scene.shapes if not isinstance(shape, Label)], transform)
    ax.add_collection(shapes, autolim=False)

    labels = [shape for shape in scene.shapes if isinstance(shape, Label)]
    for label, font in zip(labels, _fonts(labels), strict=True):
        text = _text(label, font, transform)
        shapes.labels.append((text, label.size))
        ax.add_artist(text)

    shapes.rescale()
    return ax


def _fit_axes(scene: Scene, ax: Axes) -> Transform:
    """Give the axes the scene's limits and shape. Return the transform from the scene's pixels to the display."""
    left, right, bottom, top = scene.limits or Limits(left=0, right=scene.width, bottom=scene.height, top=0)
    x_scale = (right - left) / scene.width
    y_scale = (bottom - top) / scene.height

    ax.set(xlim=(left, right), ylim=(bottom, top), aspect=abs(x_scale / y_scale))
    ax.set_axis_off()
    ax.apply_aspect()
    return Affine2D().scale(x_scale, y_scale).translate(left, top) + ax.transData


def _fonts(labels: list[Label]) -> list[FontProperties]:
    families = families_for("".join(label.text for label in labels))
    all_have_bold = all(map(has_bold, families))

    @cache
    def font(is_ascii: bool, bold: bool) -> FontProperties:
        can_be_bold = is_ascii or all_have_bold
        return FontProperties(
            family=[BASE_FAMILY] if is_ascii else families,
            weight="bold" if bold and can_be_bold else "normal",
            style="normal",
        )

    return [font(label.text.isascii(), label.bold) for label in labels]


def _text(label: Label, font: FontProperties, transform: Transform) -> Text:
    return Text(
        label.x,
        label.y,
        label.text,
        color=label.colour,
        horizontalalignment=_ALIGNMENT[label.anchor],
        fontproperties=font,
        rotation=90 if label.vertical else 0,
        rotation_mode="anchor",
        transform=transform,
        usetex=False,
        parse_math=False,
    )


def _line_style(shape: Box | Line) -> Any:
    if not shape.dashes:
        return "solid"
    # matplotlib measures dashes in thicknesses of the line.
    return 0, tuple(length / shape.thickness for length in shape.dashes)


def _line_path(line: Line) -> Path:
    return Path(line.points, _CURVED_LINE if line.curved else None)


def _box_path(box: Box) -> Path:
    left = box.x
    top = box.y
    right = left + box.width
    bottom = top + box.height
    radius = min(box.radius, box.width / 2, box.height / 2)
    if not radius:
        return Path([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], closed=True)

    handle = radius * _ARC_HANDLE
    points = [(left, top + radius), (left, top + handle), (left + handle, top), (left + radius, top)]
    points += [(right - radius, top), (right - handle, top), (right, top + handle), (right, top + radius)]
    points += [(right, bottom - radius), (right, bottom - handle), (right - handle, bottom), (right - radius, bottom)]
    points += [(left + radius, bottom), (left + handle, bottom), (left, bottom - handle), (left, bottom - radius)]
    return Path([*points, points[0]], _ROUNDED_BOX)
