"""Saves pictures, and passes on what drawing them had to say."""

import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from sapwood.plot.painting.files import save_picture
from sapwood.plot.painting.fonts import MissingGlyphs
from sapwood.workflow.events import GlyphsMissing, Listener

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def save_pictures(drawings: Mapping[Path, Callable[[], "Axes"]], listener: Listener) -> None:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", MissingGlyphs)
        for path, draw in drawings.items():
            save_picture(draw(), path)

    missing = [warning.message for warning in caught if isinstance(warning.message, MissingGlyphs)]
    if missing:
        listener(GlyphsMissing(missing[0].args[0]))
