"""Measures, shortens and wraps text without opening a font."""

import re
import unicodedata
from functools import lru_cache

from sapwood.language.spelling import one_line

# DejaVu Sans's widths in hundredths of the type size, rounded up. Few interface fonts are wider.
_BY_WIDTH = {
    28: "'ijl",
    32: " ,.IJ·",
    36: "/:;\\f|",
    42: "()-[]t!r",
    56: '"*_`?Lcsz',
    64: "Fkvxy$0123456789EPSTYabdeghnopqu{}",
    72: "KABCRVXZ",
    80: "HNU&DGOQ",
    88: "#+<=>^w~M",
    100: "%@Wm…",
}
_WIDTHS = {character: width / 100 for width, characters in _BY_WIDTH.items() for character in characters}
_BOLDER = 1.17

_IDEOGRAPHS = "\u2e80-\u9fff\uac00-\ud7af"
_WORDS = re.compile(rf"(?:[{_IDEOGRAPHS}]|[^ _、，{_IDEOGRAPHS}]+|.)[ _、，。；：）]*")
"""A line may end after a space, an underscore or an ideograph, but does not begin with punctuation."""
_LONGEST = 600
"""More characters than any label has room for."""


def text_width(text: str, size: float, bold: bool = False) -> float:
    return _ems(text, bold) * size


@lru_cache(8192)
def _ems(text: str, bold: bool) -> float:
    return sum(_width_of(character, bold) for character in text)


@lru_cache(8192)
def _width_of(character: str, bold: bool) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    unaccented = unicodedata.normalize("NFD", character)[0]
    guess = 0.75 if character.islower() else 0.95
    width = _WIDTHS.get(unaccented, guess)
    return width * _BOLDER if bold else width


def shorten(text: str, size: float, width: float, bold: bool = False) -> str:
    """Return a user's text as one line that fits. The middle goes first, as long names tend to differ at the end."""
    text = _printable(text)
    short = text
    kept = min(len(text), int(4 * width / size))  # No character is narrower than a quarter of the type size.
    while kept > 1 and text_width(short, size, bold) > width:
        kept -= 1
        tail = kept // 3
        short = text[: kept - tail] + "…" + text[len(text) - tail :]
    return short


def wrap(text: str, size: float, width: float, most_lines: int = _LONGEST, bold: bool = False) -> list[str]:
    """Return a user's text as lines that fit. The last is shortened if they would be too many."""
    text = _printable(text)
    if text_width(text, size, bold) <= width:
        return [text]

    lines = [""]
    used = 0.0
    for word in _WORDS.findall(text):
        for piece in _fitting_pieces(word, size, width, bold):
            if lines[-1] and used + text_width(piece.rstrip(), size, bold) > width:
                lines.append("")
                used = 0
            lines[-1] += piece
            used += text_width(piece, size, bold)

    if len(lines) > most_lines:
        rest = "".join(lines[most_lines - 1 :])
        lines[most_lines - 1 :] = [shorten(rest, size, width, bold)]
    return [line.rstrip() for line in lines]


def _fitting_pieces(word: str, size: float, width: float, bold: bool) -> list[str]:
    """A word too long for a line breaks after its hyphens, or else anywhere."""
    if text_width(word, size, bold) <= width:
        return [word]

    pieces = []
    for part in re.split(r"(?<=[-/])", word):
        if text_width(part, size, bold) <= width:
            pieces.append(part)
        else:
            pieces += list(part)
    return pieces


def _printable(text: str) -> str:
    if len(text) > _LONGEST:
        text = text[: _LONGEST - 50] + "…" + text[-49:]
    return one_line(text)
