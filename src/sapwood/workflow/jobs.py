"""What a user asks for, completely enough to repeat it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from sapwood.data.files import ReadOptions, Roles
from sapwood.language import Language, Message
from sapwood.search.run import Progress, SearchRequest
from sapwood.validate.folds import Validation


@dataclass(frozen=True)
class Data:
    """A labelled table, and how to read it."""

    path: str
    options: ReadOptions = field(default_factory=ReadOptions)
    roles: Roles = field(default_factory=Roles)
    class_order: Sequence[str] | None = None
    name: str | None = None
    """What the user calls the file, where `path` is a copy of it. A script then looks for it in its own folder."""


@dataclass(frozen=True)
class TuneJob:
    data: Data
    request: SearchRequest = field(default_factory=SearchRequest)
    validation: Validation = field(default_factory=Validation)
    predict: str | None = None
    predict_sheet: str | None = None
    other_inputs: Sequence[str] = ()
    """Any other files that the run was given, such as a cost matrix. No output may replace them."""
    pictures: Sequence[str] = ()
    """Formats in which to write every picture, besides the usual two as PNG."""
    out_of_fold: bool = False
    lang: Language = "en"


@dataclass(frozen=True)
class Listener:
    """Hears how a job is going."""

    note: Callable[[Message], None] = lambda _: None
    stage: Callable[[Message], None] = lambda _: None
    progress: Progress = lambda _done, _planned: None
