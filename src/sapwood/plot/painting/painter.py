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
from sapwood.plot.scene import Box, Label, Line, Scene

PIXELS_PER_INCH, POINTS_PER_INCH = 96, 72
_ALIGNMENT: dict[str, Literal["left", "center", "right"]] = {"start": "left", "middle": "center", "end": "right"}
_ROUNDED = [Path.MOVETO, *[Path.CURVE4] * 3, *[Path.LINETO, *[Path.CURVE4] * 3] * 3, Path.CLOSEPOLY]
_ARC_HANDLE = 0.4477
"""How far from its corner, in radii, the handle of a Bézier quarter circle lies."""


class Picture(Axes):
    """A notebook shows only pyplot's figures by itself, so these axes show their own."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        figure = self.get_figure(root=True)
        assert figure is not None
        return render(self, "png"), {"width": round(figure.get_figwidth() * PIXELS_PER_INCH)}


class Sheet(Figure):
    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return Picture._repr_png_(self.axes[0])  # type: ignore[arg-type]


class _Shapes(PathCollection):
    """Keeps type and strokes in proportion to the shapes, so that nothing overlaps on axes of any size."""

    def __init__(self, shapes: list[Box | Line], transform: Transform) -> None:
        self.thicknesses = np.array([shape.thickness for shape in shapes])
        self.labels: list[tuple[Text, float]] = []
        self.scale = 0.0
        super().__init__(
            [_outline(shape) if isinstance(shape, Box) else _course(shape) for shape in shapes],
            facecolors=[shape.fill for shape in shapes],
            edgecolors=[shape.stroke for shape in shapes],
            linestyles=[_dashes(shape) for shape in shapes] or "solid",
            joinstyle="round",
            transform=transform,
            zorder=1,
        )

    def rescale(self) -> None:
        figure = self.get_figure(root=True)
        assert figure is not None
        (left, _), (right, _) = self.get_transform().transform([(0, 0), (1, 0)])
        scale = round(abs(right - left) * POINTS_PER_INCH / figure.dpi, 4)
        if scale != self.scale:
            self.scale = scale
            self.set_linewidth((self.thicknesses * scale).tolist() or 0)
            for text, size in self.labels:
                text.set_fontsize(max(1, size * scale))
                text.set_visible(size * scale >= 1)  # matplotlib sets no smaller type, and larger would overlap.

    def draw(self, renderer: RendererBase) -> None:
        self.rescale()
        super().draw(renderer)


def new_axes(scene: Scene) -> Axes:
    size = scene.width / PIXELS_PER_INCH, scene.height / PIXELS_PER_INCH
    figure = Sheet(size, PIXELS_PER_INCH, facecolor=PAPER)
    figure.set_layout_engine("none")
    return figure.add_axes(Picture(figure, (0, 0, 1, 1)))


def paint(scene: Scene, ax: Axes) -> Axes:
    left, right, bottom, top = scene.limits or (0, scene.width, scene.height, 0)
    across, down = (right - left) / scene.width, (bottom - top) / scene.height
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect=abs(across / down))
    ax.set_axis_off()
    ax.apply_aspect()
    transform = Affine2D().scale(across, down).translate(left, top) + ax.transData

    shapes = _Shapes([shape for shape in scene.shapes if not isinstance(shape, Label)], transform)
    ax.add_collection(shapes, autolim=False)
    labels = [shape for shape in scene.shapes if isinstance(shape, Label)]
    families = families_for("".join(label.text for label in labels))
    bold_exists = all(map(has_bold, families))

    @cache
    def font(plain: bool, bold: bool) -> FontProperties:
        weight = "bold" if bold and (plain or bold_exists) else "normal"
        return FontProperties(family=[BASE_FAMILY] if plain else families, weight=weight, style="normal")

    for label in labels:
        text = _text(label, font(label.text.isascii(), label.bold), transform)
        shapes.labels.append((text, label.size))
        ax.add_artist(text)
    shapes.rescale()
    return ax


def _text(label: Label, font: FontProperties, transform: Transform) -> Text:
    return Text(
        label.x,
        label.y,
        label.text,
        color=label.colour,
        horizontalalignment=_ALIGNMENT[label.anchor],
        fontproperties=font,
        rotation=90 * label.upright,
        rotation_mode="anchor",
        transform=transform,
        usetex=False,
        parse_math=False,
    )


def _dashes(shape: Box | Line) -> Any:
    return (0, tuple(length / shape.thickness for length in shape.dashes)) if shape.dashes else "solid"


def _course(line: Line) -> Path:
    if not line.curved:
        return Path(line.points)
    return Path(line.points, [Path.MOVETO, Path.LINETO, *[Path.CURVE4] * 3, Path.LINETO])


def _outline(box: Box) -> Path:
    left, top, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
    radius = min(box.radius, box.width / 2, box.height / 2)
    if not radius:
        return Path([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], closed=True)
    handle = radius * _ARC_HANDLE
    points = [
        *((left, top + radius), (left, top + handle), (left + handle, top), (left + radius, top)),
        *((right - radius, top), (right - handle, top), (right, top + handle), (right, top + radius)),
        *((right, bottom - radius), (right, bottom - handle), (right - handle, bottom), (right - radius, bottom)),
        *((left + radius, bottom), (left + handle, bottom), (left, bottom - handle), (left, bottom - radius)),
    ]
    return Path([*points, points[0]], _ROUNDED)
