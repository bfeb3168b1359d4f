"""What a user may say about a file, and what a model expects of one."""

from collections.abc import Sequence
from dataclasses import dataclass

from sapwood.errors import SapwoodError, suggestion

SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is left unset is worked out from the file."""

    names: Sequence[str] = ()
    """The column names of a file that has no header."""
    sheet: str | int | None = None
    """A sheet's name, or its number counting from 1."""
    encoding: str | None = None
    separator: str | None = None
    """One character, or one of `SEPARATOR_NAMES`. A space stands for any run of spaces and tabs."""
    decimal: str | None = None
    missing: Sequence[str] = ()
    """Values that are missing in every column."""
    header: bool | None = None
    """Whether the first row of the table holds the column names."""
    date_order: str | None = None
    """How to read 01/02/03: "dmy", "mdy" or "ymd"."""

    def __post_init__(self) -> None:
        _as_tuples(self, "names", "missing")
        _check_choice("decimal", self.decimal, (".", ","))
        _check_choice("date-order", self.date_order, ("dmy", "mdy", "ymd"))
        if self.separator is not None:
            separator = (SEPARATOR_NAMES | {"\\t": "\t"}).get(self.separator.lower(), self.separator)
            if len(separator) != 1 or separator in '"\r\n':
                raise SapwoodError("tables.bad_separator", value=self.separator, names=list(SEPARATOR_NAMES))
            object.__setattr__(self, "separator", separator)
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise SapwoodError("tables.unknown_encoding", value=self.encoding) from None


@dataclass(frozen=True)
class Roles:
    """What each column is for."""

    target: str | None = None
    """The last column, unless named."""
    features: Sequence[str] = ()
    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()
    weight: str | None = None
    group: str | None = None
    time: str | None = None
    """Orders the rows. Unlike `weight` and `group`, it remains a feature."""

    def __post_init__(self) -> None:
        _as_tuples(self, "features", "ignore", "categorical")


@dataclass(frozen=True)
class Expected:
    """What a model knows that helps to read a new file, which may be too short to speak for itself."""

    names: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    widths: tuple[int, ...] = ()
    """How many columns a file without a header may have."""
    unnamed: bool = False
    """Whether the model's own names were made up."""


def _as_tuples(options: object, *fields: str) -> None:
    for field in fields:
        value = getattr(options, field)
        values = () if value is None else (value,) if isinstance(value, str | int | float) else value
        object.__setattr__(options, field, tuple(map(str, values)))


def _check_choice(option: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        hint = suggestion("", [f"'{choice}'" for choice in choices])
        raise SapwoodError("tables.bad_option", option=option, value=value, hint=hint)
