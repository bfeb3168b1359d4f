"""Finds fonts that have a picture's characters."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from sapwood.language import Message

if TYPE_CHECKING:
    from matplotlib.font_manager import FontEntry

BASE_FAMILY = "DejaVu Sans"
"""It comes with matplotlib, and `text_width` follows its measures."""
_PREFERRED = (
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "SimHei",
    "Heiti SC",
    "Arial Unicode MS",
)
_LOCK = threading.Lock()


class MissingGlyphs(UserWarning):
    """No installed font has some characters of a picture. Its first argument is a `Message`."""


def families_for(text: str) -> list[str]:
    """Return the font families that between them have the characters of `text`, and warn of any that none has."""
    families = [BASE_FAMILY]
    if text.isascii():
        return families

    lacking = set(text)
    with _LOCK:
        for entry in _candidates():
            found = _characters_in(entry, lacking)
            if found and entry.name not in families:
                families.append(entry.name)
            lacking -= found
            if not lacking:
                return families

    examples = "".join(sorted(lacking)[:8])
    warnings.warn(MissingGlyphs(Message("plot.missing_glyphs", characters=examples)), stacklevel=2)
    return families


def has_bold(family: str) -> bool:
    from matplotlib.font_manager import fontManager

    return any(entry.name == family and entry.weight in (700, "bold") for entry in fontManager.ttflist)


def _candidates() -> Iterator["FontEntry"]:
    """Yield a regular face of each family, the best first. The disk is searched only if the known ones fall short."""
    yield from _faces((BASE_FAMILY, *_PREFERRED))
    _add_new_fonts()
    yield from _faces(_PREFERRED)
    yield from _faces(None)


def _faces(families: tuple[str, ...] | None) -> list["FontEntry"]:
    """Return the regular face of each of `families` that is installed, or of every family."""
    from matplotlib.font_manager import fontManager

    regular = {entry.name: entry for entry in fontManager.ttflist if _is_regular(entry)}
    if families is None:
        families = tuple(sorted(regular))
    return [regular[family] for family in families if family in regular]


def _is_regular(entry: "FontEntry") -> bool:
    if entry.style != "normal" or entry.weight not in (400, "normal"):
        return False
    # A last-resort font claims every character, and draws a box for it.
    return "lastresort" not in entry.name.replace(" ", "").lower()


def _characters_in(entry: "FontEntry", characters: set[str]) -> set[str]:
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(entry.fname, face_index=entry.index)
    except (OSError, RuntimeError):  # The font was removed after matplotlib listed it.
        return set()
    return {character for character in characters if font.get_char_index(ord(character))}


@cache
def _add_new_fonts() -> None:
    """matplotlib lists the system's fonts once, and never notices those that are installed later."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    paths = set(findSystemFonts())
    with suppress(ImportError):
        from noto_cjk_sans_otc import FONT_PATH

        paths.add(str(FONT_PATH))

    listed = {entry.fname for entry in fontManager.ttflist}
    for path in sorted(paths - listed):
        with suppress(OSError, RuntimeError, ValueError):  # Not every font file is one that matplotlib can draw.
            fontManager.addfont(path)
