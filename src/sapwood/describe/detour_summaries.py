"""How many rows met a missing or unseen value, by column. A file's batches each give some, which are then merged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from sapwood.language import Message
from sapwood.language.spelling import one_line

_MOST_COLUMNS_NAMED = 5


class DetourCause(Enum):
    MISSING = auto()
    UNSEEN = auto()


@dataclass(frozen=True, kw_only=True)
class ColumnDetours:
    cause: DetourCause
    column: str
    n_rows: int
    examples: tuple[str, ...] = ()
    """The first few unseen values."""
    has_more_values: bool = False

    def message(self) -> Message:
        column = one_line(self.column)
        if self.cause is DetourCause.MISSING:
            return Message("explain.missing_summary", column=column, count=self.n_rows)

        named = [f"'{one_line(value)}'" for value in self.examples]
        if self.has_more_values:
            named.append("…")
        return Message("explain.unseen_summary", column=column, count=self.n_rows, values=named)


@dataclass(frozen=True, kw_only=True)
class FurtherColumns:
    """Stands for the columns that are too many to name."""

    cause: DetourCause
    n_columns: int

    def message(self) -> Message:
        if self.cause is DetourCause.MISSING:
            return Message("explain.more_missing", count=self.n_columns)
        return Message("explain.more_unseen", count=self.n_columns)


DetourSummary = ColumnDetours | FurtherColumns


def first_few(summaries: Sequence[ColumnDetours]) -> list[DetourSummary]:
    """Abridge the summaries of one cause. A single column is named rather than counted."""
    n_further = len(summaries) - _MOST_COLUMNS_NAMED
    if n_further <= 1:
        return list(summaries)
    return [*summaries[:_MOST_COLUMNS_NAMED], FurtherColumns(cause=summaries[0].cause, n_columns=n_further)]


def merge_summaries(summaries: Iterable[DetourSummary]) -> list[DetourSummary]:
    """Join those of one cause and column, in the order in which each first came."""
    merged: dict[tuple[DetourCause, str | None], DetourSummary] = {}
    for summary in summaries:
        column = summary.column if isinstance(summary, ColumnDetours) else None
        subject = (summary.cause, column)
        merged[subject] = _joined(merged.get(subject), summary)
    return list(merged.values())


def _joined(first: DetourSummary | None, later: DetourSummary) -> DetourSummary:
    """The first batch's values serve as the examples."""
    if isinstance(first, ColumnDetours) and isinstance(later, ColumnDetours):
        return replace(first, n_rows=first.n_rows + later.n_rows)
    if isinstance(first, FurtherColumns) and isinstance(later, FurtherColumns):
        return replace(first, n_columns=max(first.n_columns, later.n_columns))
    return later
