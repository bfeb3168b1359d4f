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
    *("Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC"),
    *("WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "SimHei", "Heiti SC", "Arial Unicode MS"),
)
_LOCK = threading.Lock()


class MissingGlyphs(UserWarning):
    """No installed font has some characters of a picture. Its first argument is a `Message`."""


def families_for(text: str) -> list[str]:
    """Return the font families that between them have the characters of `text`, and warn of any that none has."""
    families, lacking = [BASE_FAMILY], set(text)
    if text.isascii():
        return families
    with _LOCK:
        for entry in _candidates():
            found = _characters_in(entry, lacking)
            if found and entry.name not in families:
                families.append(entry.name)
            lacking -= found
            if not lacking:
                return families
    warnings.warn(MissingGlyphs(Message("plot.missing_glyphs", characters="".join(sorted(lacking)[:8]))), stacklevel=2)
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
    from matplotlib.font_manager import fontManager

    regular = {
        entry.name: entry
        for entry in fontManager.ttflist
        # A last-resort font claims every character, and draws a box for it.
        if entry.style == "normal" and entry.weight in (400, "normal") and "lastresort" not in _squeezed(entry.name)
    }
    return [regular[family] for family in families or sorted(regular) if family in regular]


def _squeezed(name: str) -> str:
    return name.replace(" ", "").lower()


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
    for path in sorted(paths - {entry.fname for entry in fontManager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):  # Not every font file is one that matplotlib can draw.
            fontManager.addfont(path)
