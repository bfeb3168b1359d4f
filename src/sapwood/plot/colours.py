"""The colours of every picture and page."""

from functools import lru_cache

# From the darkest to the lightest.
INK = "#1f2a2b"
MUTED = "#5a6768"
EDGE = "#b9c2c0"
RULE = "#d9dfdc"
FAINT = "#f1f4f1"
PAPER = "#ffffff"

GREEN = "#17695c"
ACCENT = "#e8590c"
GOLD = "#ffd43b"

# Both sets were made for colour-blind readers.
_OKABE_ITO = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#e3d534")
_PAUL_TOL = ("#332288", "#882255", "#999933", "#44aa99", "#664433", "#8a8f98")
_PALETTE = _OKABE_ITO + _PAUL_TOL

_RAMP = ("#f7f8ec", "#dcecd0", "#a9d6b8", "#6dbba6", "#23807a", "#10504f")


@lru_cache(4096)
def mix(colour: str, other: str, share: float) -> str:
    """Return `colour` moved that share of the way to `other`."""
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    mixed = bytes(round(own + (theirs - own) * share) for own, theirs in channels)
    return "#" + mixed.hex()


def category_colour(number: int) -> str:
    """Return the colour of one among several things, such as classes or curves.

    Past the distinct colours come their lighter and darker shades. Pictures never rely on colour alone.
    """
    shade, place = divmod(number % (3 * len(_PALETTE)), len(_PALETTE))
    if shade == 0:
        return _PALETTE[place]
    return mix(_PALETTE[place], PAPER if shade == 1 else INK, 0.45)


def ramp(height: float) -> str:
    """Return the colour for a height between 0 and 1. It only darkens, so it also reads in grey."""
    position = height * (len(_RAMP) - 1)
    step = min(int(position), len(_RAMP) - 2)
    return mix(_RAMP[step], _RAMP[step + 1], position - step)


def ink_on_ramp(height: float) -> str:
    return PAPER if height > 0.71 else INK
