"""The way from a scene to matplotlib, which is loaded only once something is drawn."""

from typing import TYPE_CHECKING

from sapwood.plot.scene import Scene

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw(scene: Scene, ax: "Axes | None") -> "Axes":
    """Paint a scene to fill `ax`, or on a new figure of the scene's own size."""
    from sapwood.plot.painting.painter import new_axes, paint

    if ax is None:
        ax = new_axes(scene)
    return paint(scene, ax)
