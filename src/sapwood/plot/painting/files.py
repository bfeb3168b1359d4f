"""Turns matplotlib figures into files. Importing it does not load matplotlib."""

import io
import math
import threading
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from sapwood import disk
from sapwood.errors import SapwoodError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Format = Literal["png", "svg", "pdf"]
FORMATS: tuple[Format, ...] = ("png", "svg", "pdf")

_UNDATED: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_SHARP_DPI = 192
_LEGIBLE_DPI = 120
_USUAL_PIXELS = 6e6
_MOST_PIXELS = 60e6
_LONGEST_SIDE = 32_000
_LOCK = threading.Lock()


def render(ax: "Axes", format: Format) -> bytes:
    """Return the whole figure that `ax` is on as a file, the same bytes every time."""
    import matplotlib

    figure = ax.get_figure(root=True)
    assert figure is not None
    options: dict[str, Any] = {"metadata": _UNDATED[format]}
    if format == "png":
        options["dpi"] = _dpi(*figure.get_size_inches())
        options["pil_kwargs"] = {"compress_level": 3}

    file = io.BytesIO()
    # Without a salt, an SVG's element ids are random. It can only be set globally, hence the lock.
    with _LOCK, matplotlib.rc_context({"svg.hashsalt": "sapwood"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from")  # `MissingGlyphs` has said so, once.
        figure.savefig(file, format=format, **options)
    return file.getvalue()


def check_picture_path(path: disk.AnyPath) -> Format:
    """Return the format that a file's name asks for, or refuse the name."""
    for format in FORMATS:
        if Path(path).suffix.lower() == f".{format}":
            return format
    raise SapwoodError("plot.bad_suffix", path=str(path))


def save_picture(ax: "Axes", path: disk.AnyPath) -> None:
    disk.write_bytes(path, render(ax, check_picture_path(path)))


def _dpi(width: float, height: float) -> float:
    """A small figure is sharp, a large one legible, and a huge one as fine as a file can hold. Sizes are in inches."""
    area = width * height
    wanted = max(_LEGIBLE_DPI, math.sqrt(_USUAL_PIXELS / area))
    possible = min(math.sqrt(_MOST_PIXELS / area), _LONGEST_SIDE / max(width, height))
    return min(_SHARP_DPI, wanted, possible)
