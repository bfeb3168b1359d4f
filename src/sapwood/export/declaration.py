"""What each export declares of itself."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Export:
    """A module of this package is an export if it has one of these as `EXPORT`. The module's name is the format's."""

    suffix: str
    write: Callable[..., str | bytes]
    """Takes the model, the language and any `options` as keywords. Bytes are for a binary format.

    Listing the formats imports every export, so one that needs a heavy or optional library imports it in here.
    """
    options: tuple[str, ...] = ()
    """Those that it honours. Any other is refused."""
    implied_options: tuple[str, ...] = ()
    """Those that ask for what it always does. They are accepted, and not passed on."""
    holds_only_some_trees: bool = False
    """Whether the app should try it before offering it."""
    position: int = 100
    """Its place in lists of the formats. Those that give none come last, by name."""
