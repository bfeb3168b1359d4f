"""Dropping the rows below a header that are no data: blank rows, repeats of the header, subtotals and the footer."""

from collections.abc import Iterable, Iterator

import polars as pl

from sapwood.data.files.layout.cells import is_value
from sapwood.data.files.layout.footers import MOST_FOOTER_ROWS, SUBTOTALS, footer_start
from sapwood.data.files.raw_table import LINE, RawTable, Row, working_names
from sapwood.data.words import PADDING
from sapwood.language import Message, abridged


class RowFilter:
    """One pass over a table's batches, which keeps count of what it drops."""

    def __init__(self, table: RawTable) -> None:
        self._table = table
        self.n_columns = len(table.header)
        self._header = [cell.strip(PADDING) for cell in table.header]
        # A row that reads like the header must be one, which is not so of `0,1,2` or of a single word.
        self._header_may_recur = table.has_header and self.n_columns > 1 and not all(map(is_value, table.header))
        self.n_blank = 0
        self._n_headers = 0
        self._total_lines: list[int] = []

    def data_rows(self, batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """Yield at least one batch."""
        schema = dict.fromkeys(working_names(self.n_columns), pl.String) | {LINE: pl.UInt32}
        # One batch is held back, since only the last may end in a footer.
        held = pl.DataFrame(schema=schema)
        for frame in map(self._without_interruptions, batches):
            if frame.height:
                if held.height:
                    yield held
                held = frame
        yield self._without_footer(held)

    def notes(self) -> list[Message]:
        file = self._table.short_name
        notes = []
        if self._n_headers:
            notes.append(Message("tables.header_repeated", file=file, count=self._n_headers))
        if self._total_lines:
            lines = abridged(sorted(self._total_lines), MOST_FOOTER_ROWS)
            notes.append(Message("tables.footer_skipped", file=file, lines=lines, count=len(self._total_lines)))
        return notes

    def _without_interruptions(self, frame: pl.DataFrame) -> pl.DataFrame:
        # In a table of one column, a blank line is how a missing value is written.
        if self.n_columns == 1:
            return frame

        filled = _without_rows(frame, [""] * self.n_columns)
        self.n_blank += frame.height - filled.height
        data = _without_rows(filled, self._header) if self._header_may_recur else filled
        self._n_headers += filled.height - data.height
        return self._without_subtotals(data)

    def _without_subtotals(self, frame: pl.DataFrame) -> pl.DataFrame:
        first_column = frame.to_series()
        if first_column.dtype != pl.String:
            return frame
        subtotals = first_column.is_in(SUBTOTALS).fill_null(False)
        if not subtotals.any():
            return frame
        self._total_lines += frame[LINE].filter(subtotals).to_list()
        return frame.filter(~subtotals)

    def _without_footer(self, frame: pl.DataFrame) -> pl.DataFrame:
        if self.n_columns == 1:
            filled = frame.to_series().is_not_null().arg_true()
            return frame.head(filled[-1] + 1 if filled.len() else 0)

        tail = frame.tail(MOST_FOOTER_ROWS + 1).rows()
        rows = [_stripped_text(row[:-1]) for row in tail]
        lines = [row[-1] for row in tail]
        earlier = [_stripped_text(row) for row in self._table.sample[:-MOST_FOOTER_ROWS]]
        footer_lines = lines[footer_start(rows, lines, earlier) :]
        self._total_lines += footer_lines
        return frame.head(frame.height - len(footer_lines))


def cells_equal(cells: pl.Series, text: str) -> pl.Series:
    """Return which cells read `text`, padding aside. A null reads as blank."""
    wants_blank = text == ""
    if cells.dtype == pl.String:
        return (cells.str.strip_chars(PADDING) == text).fill_null(wants_blank)
    return cells.is_null() & wants_blank


def _stripped_text(cells: Iterable[object]) -> Row:
    return ["" if cell is None else str(cell).strip(PADDING) for cell in cells]


def _without_rows(frame: pl.DataFrame, cells: Row) -> pl.DataFrame:
    """Return `frame` without the rows that read `cells`."""
    # A column of numbers can rule out every row at no cost.
    for column, cell in zip(frame.iter_columns(), cells, strict=False):
        if column.dtype != pl.String and (cell or not column.has_nulls()):
            return frame

    matching = pl.Series([True])
    for column, cell in zip(frame.iter_columns(), cells, strict=False):
        matching = cells_equal(column, cell) & matching
        if not matching.any():
            return frame
    return frame.filter(~matching)
