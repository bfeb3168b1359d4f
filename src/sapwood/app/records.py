"""What the app remembers of a table and of a run, besides the files that `tune` writes."""

import time
from typing import Any

from msgspec import Struct, field

from sapwood.language import LANGUAGES, Language, Message

Form = dict[str, str]
"""A form's fields, as they were filled in."""
Said = dict[Language, str]
"""A sentence in every language."""


def said(message: Message) -> Said:
    return {lang: message.text(lang) for lang in LANGUAGES}


class Table(Struct):
    id: str
    name: str
    example: bool = False
    form: Form = {}
    created: float = field(default_factory=time.time)


class Outcome(Struct):
    """A finished run, as lists show it."""

    target: str
    scoring: str
    expected: str
    interval: dict[str, str]
    baseline: str
    leaves: int
    settings: Said
    validation: Said
    notes: list[Said]


class Predictions(Struct):
    """The last file that a run's model answered."""

    source: str
    file: str
    counts: list[int]
    """By class."""
    header: list[str]
    first_rows: list[list[str]]
    notes: list[Said]


class Run(Struct):
    number: int
    table: Table
    """As it was when the run began."""
    lang: Language
    cell: dict[str, Any] | None = None
    """The place on the grid's axes of a tree that was picked from the heatmap."""
    created: float = field(default_factory=time.time)
    outcome: Outcome | None = None
    failure: Said | None = None
    predictions: Predictions | None = None
