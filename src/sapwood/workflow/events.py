"""What a job tells whoever started it. Front ends act on an event's type and fields, and choose when to word it."""

from collections.abc import Callable
from dataclasses import dataclass

from sapwood.describe.detour_summaries import DetourSummary
from sapwood.language import Message


@dataclass(frozen=True)
class ReadingTable:
    """The training file is being read."""


@dataclass(frozen=True)
class Searching:
    """The grid is being scored. This is sent again as trees are finished, from any thread."""

    trees_done: int = 0
    trees_planned: int = 0
    """0 until it is known. It rises when the search extends itself."""


@dataclass(frozen=True)
class Growing:
    """The final tree is being grown."""


@dataclass(frozen=True)
class Writing:
    """The report and the pictures are being made, so matplotlib is in use."""


@dataclass(frozen=True)
class Predicting:
    """A file's rows are being answered."""

    rows_done: int


@dataclass(frozen=True)
class Note:
    """Something that the user should know, and that no front end acts on."""

    message: Message


@dataclass(frozen=True)
class GlyphsMissing:
    """No installed font has some characters of a picture."""

    message: Message


@dataclass(frozen=True)
class DetoursTaken:
    """Some of the rows that were answered had a missing or unseen value at a split."""

    summary: DetourSummary


Phase = ReadingTable | Searching | Growing | Writing | Predicting
"""What the job is doing now. Each replaces the one before."""
Remark = Note | GlyphsMissing | DetoursTaken
"""What still matters once the job is over."""
Event = Phase | Remark
Listener = Callable[[Event], None]
"""It may raise an exception to stop the job."""


def ignore_events(event: Event) -> None:
    """Listen to nothing."""
