"""The cells of a table in any format, before they are given types."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import PurePath

import polars as pl

from sapwood import limits
from sapwood.data.files.footers import MOST_FOOTER_ROWS, SUBTOTALS, footer_start
from sapwood.data.files.layout import Layout, Row, find_layout, is_value
from sapwood.data.files.options import Expected, ReadOptions
from sapwood.data.files.words import PADDING, unique_names
from sapwood.errors import SapwoodError
from sapwood.language import Message

LINE = "line"
"""The column of a batch that says where each row is in the file."""


def label(position: int) -> str:
    """Return a column's working name. Users' own names are kept away from Polars, which reads some as patterns."""
    return f"c{position}"


class Grid(ABC):
    """A table's header and rows. A column is text, unless the format gives it a type."""

    format: str
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: Sequence[str] = ()
    declares_types = False
    place_key = "tables.place_row"

    def __init__(self, name: str, options: ReadOptions) -> None:
        self.name = name
        self.short_name = PurePath(name).name
        """For notes, which end up in a report that is sent to others."""
        self.options = options
        self.header: list[str] = []
        """As typed, or as given in the options. Blank where a column has no name."""
        self.has_header = True
        self.names: list[str] = []
        self.sample: list[Row] = []
        """The first rows of data as text, where the format has no types of its own."""
        self.notes: list[Message] = []
        self.row_notes: list[Message] = []
        """About rows that were passed over. Complete after a pass through `batches`."""
        self.blank_rows = 0
        self.aside = range(0)
        """The columns beyond the last blank one, which may be another table."""

    @abstractmethod
    def batches(self) -> Iterator[pl.DataFrame]:
        """Yield at least one frame, with a column for each name, called by its `label`, and then `LINE`."""

    def load(self, as_text: Collection[int]) -> list[pl.Series]:
        """Return the whole of every column, and then `LINE`. Columns not in `as_text` may arrive as numbers."""
        return pl.concat(self.batches()).get_columns()

    def place(self, line: int) -> Message:
        return Message(self.place_key, file=self.name, line=line, sheet=self.sheet)

    def name_columns(self, header: Sequence[str]) -> None:
        given = self.options.names
        self.check_width(len(header))
        if given and len(given) != len(header):
            raise SapwoodError("tables.names_count", file=self.name, given=len(given), count=len(header))
        self.header = list(given or header)
        self.names = unique_names(self.header)

    def check_width(self, width: int) -> None:
        if width > limits.MAX_COLUMNS:
            raise SapwoodError("tables.too_many_columns", file=self.name, count=width, limit=limits.MAX_COLUMNS)


class LooseGrid(Grid):
    """A text file or a sheet, where a table lies among titles, totals and blank rows and columns."""

    layout: Layout
    width: int
    """Of the raw rows."""
    kept: list[int]
    """The raw columns that belong to the table."""

    @abstractmethod
    def raw_batches(self) -> Iterator[pl.DataFrame]:
        """Yield the rows from `layout.start` on, `width` cells each, with `LINE`."""

    def batches(self) -> Iterator[pl.DataFrame]:
        return self.data_rows(self.raw_batches())

    def lay_out(self, head: list[Row], lines: Sequence[int], expected: Expected) -> None:
        """Set `layout` and `width` from the first rows and their line numbers."""
        if not any(cell.strip(PADDING) for row in head for cell in row):
            raise SapwoodError("tables.empty_file", file=self.name)
        self.check_width(max(map(len, head)))
        self.layout = layout = find_layout(head, self.options, expected)
        self.has_header = layout.header is not None
        self.sample = [row for row in head[layout.start :] if any(cell.strip(PADDING) for cell in row)]
        self.width = max(map(len, [layout.header or [], *self.sample]))
        if layout.skipped:
            skipped = [lines[index] for index in layout.skipped]
            self.notes.append(Message("tables.titles_skipped", file=self.short_name, lines=skipped, count=len(skipped)))
        if layout.doubtful:
            self.notes.append(Message("tables.header_doubtful", file=self.short_name, line=lines[layout.start - 1]))

    def keep_columns(self, header: Row, expected: Expected) -> None:
        """Name the columns, leaving out those with neither a name nor a value."""
        header = header + [""] * (self.width - len(header))
        blank = {position for position, cell in enumerate(header) if not cell.strip(PADDING)}
        for row in self.sample:
            blank = {position for position in blank if position >= len(row) or not row[position].strip(PADDING)}
        for frame in self.raw_batches() if blank else ():
            blank = {position for position in blank if _is_blank(frame.to_series(position)).all()}
        self.kept = [position for position in range(self.width) if position not in blank]
        if not self.has_header:
            # Without a header, a column's place is all that identifies it.
            self.kept = list(range(self.kept[0], self.kept[-1] + 1))
            widths = [len(self.options.names)] if self.options.names else expected.widths
            if self.width in widths:
                self.kept = list(range(self.width))
        gaps = [at for at in range(1, len(self.kept)) if self.kept[at] > self.kept[at - 1] + 1]
        self.aside = range(gaps[-1], len(self.kept)) if gaps else range(0)
        self.sample = [[row[at] if at < len(row) else "" for at in self.kept] for row in self.sample]
        self.name_columns([header[position] for position in self.kept])

    def data_rows(self, raw: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """Yield the table's own columns, without blank rows, repeats of the header or a footer."""
        self.row_notes, self.blank_rows, self.repeated_headers = [], 0, 0
        self.total_lines: list[int] = []
        # One batch is held back, since only the last may end in a footer.
        waiting = pl.DataFrame(schema=dict.fromkeys(map(label, range(len(self.kept))), pl.String) | {LINE: pl.UInt32})
        for frame in map(self._own_rows, raw):
            if frame.height:
                if waiting.height:
                    yield waiting
                waiting = frame
        if count := self.repeated_headers:
            self.row_notes.append(Message("tables.header_repeated", file=self.short_name, count=count))
        waiting = self._without_footer(waiting)
        if count := len(self.total_lines):
            lines = sorted(self.total_lines)[:MOST_FOOTER_ROWS] + ["…"] * (count > MOST_FOOTER_ROWS)
            self.row_notes.append(Message("tables.footer_skipped", file=self.short_name, lines=lines, count=count))
        yield waiting

    def _own_rows(self, frame: pl.DataFrame) -> pl.DataFrame:
        if len(self.kept) < self.width:
            frame = frame[:, [*self.kept, self.width]]
            frame.columns = [*map(label, range(len(self.kept))), LINE]
        # In a table of one column, a blank line is how a missing value is written.
        filled = frame if len(self.kept) == 1 else _without_rows(frame, [""] * len(self.kept))
        data = (
            _without_rows(filled, [cell.strip(PADDING) for cell in self.header]) if self._header_may_recur else filled
        )
        self.blank_rows += frame.height - filled.height
        self.repeated_headers += filled.height - data.height
        first = data.to_series()
        if first.dtype == pl.String and len(self.kept) > 1 and (sums := first.is_in(SUBTOTALS).fill_null(False)).any():
            self.total_lines += data[LINE].filter(sums).to_list()
            return data.filter(~sums)
        return data

    @property
    def _header_may_recur(self) -> bool:
        """Whether a row that reads like the header must be one, which is not so of `0,1,2` or of a single word."""
        return self.has_header and len(self.header) > 1 and not all(map(is_value, self.header))

    def _without_footer(self, frame: pl.DataFrame) -> pl.DataFrame:
        if len(self.kept) == 1:
            filled = frame.to_series().is_not_null().arg_true()
            return frame.head(filled[-1] + 1 if filled.len() else 0)
        tail = frame.tail(MOST_FOOTER_ROWS + 1).rows()
        rows = [["" if cell is None else str(cell).strip(PADDING) for cell in row[:-1]] for row in tail]
        lines = [row[-1] for row in tail]
        earlier = [[cell.strip(PADDING) for cell in row] for row in self.sample[:-MOST_FOOTER_ROWS]]
        dropped = lines[footer_start(rows, lines, earlier) :]
        self.total_lines += dropped
        return frame.head(frame.height - len(dropped))


def _is_blank(cells: pl.Series) -> pl.Series:
    return _equals(cells, "")


def _equals(cells: pl.Series, text: str) -> pl.Series:
    if cells.dtype == pl.String:
        return (cells.str.strip_chars(PADDING) == text).fill_null(not text)
    return cells.is_null() & (not text)


def _without_rows(frame: pl.DataFrame, cells: Row) -> pl.DataFrame:
    """Return `frame` without the rows that read `cells`."""
    numeric = (pair for pair in zip(frame.iter_columns(), cells, strict=False) if pair[0].dtype != pl.String)
    if any(cell or not column.has_nulls() for column, cell in numeric):
        return frame
    matching = None
    for column, cell in zip(frame.iter_columns(), cells, strict=False):
        matching = _equals(column, cell) if matching is None else matching & _equals(column, cell)
        if not matching.any():
            return frame
    return frame if matching is None else frame.filter(~matching)
