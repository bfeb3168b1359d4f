"""What a model knows of the columns that it was trained on."""

import math
from datetime import datetime, timedelta
from typing import Literal

import msgspec

Level = str | bool | int | float
"""A category's value or a class, as the user gave it."""

Kind = Literal["number", "date", "datetime", "category"]

EPOCH = datetime(1970, 1, 1)
SECONDS_PER_DAY = 86_400


class Column(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One input column.

    Inside a tree every value is a float: a number as it is, a date or time as seconds since 1970, a category as
    its place in `levels`, and a missing value as NaN.
    """

    name: str
    kind: Kind
    levels: tuple[Level, ...] = ()

    @property
    def is_ordered(self) -> bool:
        """Whether its values have an order, so that it can be cut."""
        return self.kind != "category"

    @property
    def is_coded(self) -> bool:
        """Whether a tree's floats are places in `levels`."""
        return self.kind == "category"

    @property
    def is_moment(self) -> bool:
        return self.kind in ("date", "datetime")

    def decode(self, value: float) -> Level | datetime:
        """Return the user's value that a tree's float stands for."""
        if self.is_coded:
            return self.levels[int(value)]
        if self.kind == "number":
            return plain_number(value)
        return EPOCH + timedelta(seconds=float(value))

    def spell(self, value: float) -> str:
        """Return a tree's float as text that reads back as exactly the same value."""
        decoded = self.decode(value)
        if isinstance(decoded, datetime):
            return decoded.date().isoformat() if self.kind == "date" else decoded.isoformat(" ")
        return str(decoded)


def plain_number(value: float) -> int | float:
    """Return a whole number as an int, so that it prints without ".0"."""
    value = float(value)
    is_whole = math.isfinite(value) and value.is_integer()
    return int(value) if is_whole and abs(value) < 1e15 else value


class Source(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How the training file was read, so that a new file is read the same way."""

    names: tuple[str, ...] = ()
    """Every column of the training file in order, the target and those left out too."""
    missing: tuple[str, ...] = ()
    """The words that the user declared missing."""
    target: str = ""
    """Which of `names` held the class. A new file without a header may lack that column."""
    unnamed: bool = False
    """Whether the names were made up, so that a new file's header cannot be expected to match them."""
    decimal: Literal["", ".", ","] = ""
    """The decimal mark, where the file left room for doubt. It settles the likes of 1,234 in a new file."""
    date_order: Literal["", "dmy", "mdy", "ymd"] = ""
    """Settles a new file that holds only the likes of 01/02/2024."""
    units: tuple[tuple[str, str], ...] = ()
    """Pairs of a column and the sign or unit that its numbers carried."""
