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
        _store_as_tuples(self, "names", "missing")
        _check_choice("decimal", self.decimal, (".", ","))
        _check_choice("date-order", self.date_order, ("dmy", "mdy", "ymd"))
        if self.separator is not None:
            object.__setattr__(self, "separator", _separator_character(self.separator))
        if self.encoding is not None:
            _check_encoding(self.encoding)


@dataclass(frozen=True)
class Roles:
    """What each column is for."""

    target: str | None = None
    """Guessed, unless named."""
    features: Sequence[str] = ()
    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()
    weight: str | None = None
    group: str | None = None
    time: str | None = None
    """Like `weight` and `group`, it is no feature unless it is among the `features`."""
    guess_group: bool = True
    """Whether an identifier that repeats is taken as the group."""
    guess_time: bool = True
    """Whether a date along which the labels come in runs is taken as the time."""

    def __post_init__(self) -> None:
        _store_as_tuples(self, "features", "ignore", "categorical")


@dataclass(frozen=True)
class NewFile:
    """Rows that are to be answered once a tree is grown. What they lack tells which column is the target."""

    source: str
    options: ReadOptions


@dataclass(frozen=True)
class ModelHints:
    """What a model knows that helps to read a new file, which may be too short to speak for itself."""

    names: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    widths: tuple[int, ...] = ()
    """How many columns a file without a header may have."""
    unnamed: bool = False
    """Whether the model's own names were made up."""

    @property
    def words(self) -> tuple[str, ...]:
        """What the file probably holds, by which its encoding can be judged."""
        return self.names + self.levels


def _store_as_tuples(options: object, *fields: str) -> None:
    """Let a field be given as None, as one value or as several."""
    for field in fields:
        values = getattr(options, field)
        if values is None:
            values = ()
        elif isinstance(values, str | int | float):
            values = (values,)
        object.__setattr__(options, field, tuple(map(str, values)))


def _check_choice(option: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        hint = suggestion("", [f"'{choice}'" for choice in choices])
        raise SapwoodError("tables.bad_option", option=option, value=value, hint=hint)


def _separator_character(given: str) -> str:
    spelt_out = SEPARATOR_NAMES | {"\\t": "\t"}
    separator = spelt_out.get(given.lower(), given)
    if len(separator) != 1 or separator in '"\r\n':
        raise SapwoodError("tables.bad_separator", value=given, names=list(SEPARATOR_NAMES))
    return separator


def _check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise SapwoodError("tables.unknown_encoding", value=encoding) from None
