"""The colours of every picture and page."""

from functools import lru_cache

INK, MUTED, EDGE, RULE, FAINT, PAPER = "#1f2a2b", "#5a6768", "#b9c2c0", "#d9dfdc", "#f1f4f1", "#ffffff"
GREEN, ACCENT, GOLD = "#17695c", "#e8590c", "#ffd43b"

# Okabe and Ito's colours, then some of Paul Tol's: both sets were made for colour-blind readers.
_CLASSES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#e3d534"),
    *("#332288", "#882255", "#999933", "#44aa99", "#664433", "#8a8f98"),
)
_RAMP = ("#f7f8ec", "#dcecd0", "#a9d6b8", "#6dbba6", "#23807a", "#10504f")


@lru_cache(4096)
def mix(colour: str, other: str, share: float) -> str:
    """Return `colour` moved that share of the way to `other`."""
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (theirs - own) * share) for own, theirs in channels).hex()


def category_colour(label: int) -> str:
    """Past the distinct colours come their lighter and darker shades. Pictures never rely on colour alone."""
    lap, place = divmod(label, len(_CLASSES))
    return mix(_CLASSES[place], *((PAPER, 0.0), (PAPER, 0.45), (INK, 0.45))[lap % 3])


def ramp(height: float) -> str:
    """Return the colour for a height between 0 and 1. It only darkens, so it also reads in grey."""
    position = height * (len(_RAMP) - 1)
    step = min(int(position), len(_RAMP) - 2)
    return mix(_RAMP[step], _RAMP[step + 1], position - step)


def ink_on_ramp(height: float) -> str:
    return PAPER if height > 0.71 else INK
