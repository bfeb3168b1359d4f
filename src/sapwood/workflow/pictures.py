"""Saves pictures, and passes on what drawing them had to say."""

import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from sapwood.language import Message

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def save_pictures(pictures: Mapping[Path, Callable[[], "Axes"]], note: Callable[[Message], None]) -> None:
    from sapwood.plot.painting.files import save_picture
    from sapwood.plot.painting.fonts import MissingGlyphs

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", MissingGlyphs)
        for path, draw in pictures.items():
            save_picture(draw(), path)
    missing = [warning.message for warning in caught if isinstance(warning.message, MissingGlyphs)]
    if missing:
        note(missing[0].args[0])
