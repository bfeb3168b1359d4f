"""Writes scenes as SVG, which takes the reader's fonts and needs no style sheet."""

from collections.abc import Iterable

from markupsafe import Markup, escape

from sapwood.language import Language, say
from sapwood.model.model import Model
from sapwood.plot.colours import INK
from sapwood.plot.scene import Box, Label, Line, Scene, Shape
from sapwood.plot.tree.picture import tree_scene

_FONTS = "-apple-system, 'Segoe UI', 'Noto Sans', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
_USUAL_SIZE = 12


def tree_svg(model: Model, lang: Language, highlight: int | None = None, max_depth: int | None = None) -> Markup:
    """Return `plot_tree`'s picture as an SVG that serves in a page or as a file. `highlight` is where a row ends."""
    return scene_svg(tree_scene(model, lang, max_depth, highlight), say("report.tree", lang))


def scene_svg(scene: Scene, title: str, overlay: str = "") -> Markup:
    """`overlay` is markup to lay on top."""
    return svg_element(shapes_svg(scene.shapes) + overlay, scene.width, scene.height, title)


def svg_element(markup: str, width: float, height: float, title: str) -> Markup:
    """It sets what most labels share, so that each gives only its differences."""
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}"'
        f' width="{width:.0f}" height="{height:.0f}" role="group" aria-label="{escape(title)}"'
        f' font-family="{_FONTS}" font-size="{_USUAL_SIZE}" text-anchor="middle" fill="{INK}"'
        f' stroke-linejoin="round">{markup}</svg>'
    )


def shapes_svg(shapes: Iterable[Shape]) -> str:
    below = []
    labels = []
    for shape in shapes:
        if isinstance(shape, Label):
            labels.append(_text(shape))
        elif isinstance(shape, Box):
            below.append(_rect(shape))
        else:
            below.append(f'<path d="{path_data(shape)}"{_paint(shape)}/>')
    return "".join(below + labels)


def pixels(length: float) -> str:
    return f"{length:.1f}".removesuffix(".0")


def box_attributes(box: Box) -> str:
    return f'x="{pixels(box.x)}" y="{pixels(box.y)}" width="{pixels(box.width)}" height="{pixels(box.height)}"'


def path_data(line: Line) -> str:
    """A curved line is an edge of a tree: straight down, across in an S, and straight down again."""
    if not line.curved:
        return "M" + " ".join(f"{pixels(x)} {pixels(y)}" for x, y in line.points)

    top, curve_top, middle, _, curve_bottom, bottom = (f"{y:.0f}" for _, y in line.points)
    start = pixels(line.points[0][0])
    end = pixels(line.points[-1][0])
    return f"M{start} {top}V{curve_top}C{start} {middle} {end} {middle} {end} {curve_bottom}V{bottom}"


def _rect(box: Box) -> str:
    attributes = box_attributes(box)
    if box.radius:
        attributes += f' rx="{pixels(min(box.radius, box.height / 2))}"'
    return f"<rect {attributes}{_paint(box)}/>"


def _paint(shape: Box | Line) -> str:
    attributes = f' fill="{shape.fill}"'
    if shape.stroke != "none":
        attributes += f' stroke="{shape.stroke}"'
        if shape.thickness != 1:
            attributes += f' stroke-width="{pixels(shape.thickness)}"'
    if shape.dashes:
        lengths = " ".join(map(pixels, shape.dashes))
        attributes += f' stroke-dasharray="{lengths}"'
    return attributes


def _text(label: Label) -> str:
    x = pixels(label.x)
    y = pixels(label.y)
    attributes = f'y="{y}"'
    if x != "0":
        attributes += f' x="{x}"'
    if label.size != _USUAL_SIZE:
        attributes += f' font-size="{label.size}"'
    if label.anchor != "middle":
        attributes += f' text-anchor="{label.anchor}"'
    if label.colour != INK:
        attributes += f' fill="{label.colour}"'
    if label.bold:
        attributes += ' font-weight="600"'
    if label.vertical:
        attributes += f' transform="rotate(-90 {x} {y})"'
    return f"<text {attributes}>{escape(label.text)}</text>"
