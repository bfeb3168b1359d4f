"""Writes scenes as SVG, which takes the reader's fonts and needs no style sheet."""

from collections.abc import Iterable

from markupsafe import Markup, escape

from sapwood.language import Language, say
from sapwood.model.model import Model
from sapwood.plot.colours import INK
from sapwood.plot.scene import Box, Label, Line, Scene, Shape
from sapwood.plot.tree.picture import tree_scene

_FONTS = "-apple-system, 'Segoe UI', 'Noto Sans', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"


def tree_svg(model: Model, lang: Language, highlight: int | None = None, max_depth: int | None = None) -> Markup:
    """Return `plot_tree`'s picture as an SVG that serves in a page or as a file. `highlight` is where a row ends."""
    return scene_svg(tree_scene(model, lang, max_depth, highlight), say("report.tree", lang))


def scene_svg(scene: Scene, title: str, overlay: str = "") -> Markup:
    """`overlay` is markup to lay on top."""
    return enclose(shapes_svg(scene.shapes) + overlay, scene.width, scene.height, title)


def enclose(markup: str, width: float, height: float, title: str) -> Markup:
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" width="{width:.0f}"'
        f' height="{height:.0f}" role="group" aria-label="{escape(title)}" font-family="{_FONTS}" font-size="12"'
        f' text-anchor="middle" fill="{INK}" stroke-linejoin="round">{markup}</svg>'
    )


def shapes_svg(shapes: Iterable[Shape]) -> str:
    lower, labels = [], []
    for shape in shapes:
        if isinstance(shape, Label):
            labels.append(_label(shape))
        elif isinstance(shape, Box):
            radius = f' rx="{number(min(shape.radius, shape.height / 2))}"' if shape.radius else ""
            lower.append(f"<rect {bounds(shape)}{radius}{_paint(shape)}/>")
        else:
            lower.append(f'<path d="{course(shape)}"{_paint(shape)}/>')
    return "".join(lower + labels)


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def bounds(box: Box) -> str:
    return f'x="{number(box.x)}" y="{number(box.y)}" width="{number(box.width)}" height="{number(box.height)}"'


def course(line: Line) -> str:
    if not line.curved:
        return "M" + " ".join(f"{number(x)} {number(y)}" for x, y in line.points)
    (x, top), (_, bend), (_, middle), _, (end, straight), (_, bottom) = line.points
    start, stop = number(x), number(end)
    return f"M{start} {top:.0f}V{bend:.0f}C{start} {middle:.0f} {stop} {middle:.0f} {stop} {straight:.0f}V{bottom:.0f}"


def _paint(shape: Box | Line) -> str:
    paint = f' fill="{shape.fill}"'
    if shape.stroke != "none":
        paint += f' stroke="{shape.stroke}"' + f' stroke-width="{number(shape.thickness)}"' * (shape.thickness != 1)
    return paint + f' stroke-dasharray="{" ".join(map(number, shape.dashes))}"' if shape.dashes else paint


def _label(label: Label) -> str:
    x, y = number(label.x), number(label.y)
    attributes = (
        f' x="{x}"' * (x != "0"),
        f' font-size="{label.size}"' * (label.size != 12),
        f' text-anchor="{label.anchor}"' * (label.anchor != "middle"),
        f' fill="{label.colour}"' * (label.colour != INK),
        ' font-weight="600"' * label.bold,
        f' transform="rotate(-90 {x} {y})"' * label.upright,
    )
    return f'<text y="{y}"{"".join(attributes)}>{escape(label.text)}</text>'
