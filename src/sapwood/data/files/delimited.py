"""CSV and its relatives, read a block at a time."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import BinaryIO

import polars as pl

from sapwood.data.files.content import SAMPLE_BYTES, Content, as_utf8, detect_encoding, undecodable
from sapwood.data.files.grid import LINE, LooseGrid, label
from sapwood.data.files.layout import HEAD_ROWS, Row
from sapwood.data.files.numbers import may_hold_codes, plain_numbers, plain_type
from sapwood.data.files.options import Expected, ReadOptions
from sapwood.data.files.records import SPACES, find_separator, split_records
from sapwood.data.files.words import PADDING
from sapwood.errors import SapwoodError

BLOCK_BYTES = 8 * 1024**2
_CELLS_PER_SLOW_BATCH = 500_000
_FEWEST_HEAD_ROWS = 20
_MOST_LINES_IN_A_CELL = 1000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)

Types = dict[int, type[pl.DataType]]


class DelimitedGrid(LooseGrid):
    format = "text"
    place_key = "tables.place_line"
    separator: str
    encoding: str

    def __init__(self, content: Content, options: ReadOptions, expected: Expected) -> None:
        super().__init__(content.name, options)
        self.encoding = options.encoding or detect_encoding(content, expected.names + expected.levels)
        self.content = as_utf8(content, self.encoding)
        try:
            head, lines = self._read_head(expected)
        except UnicodeDecodeError:
            raise undecodable(self.content, self.encoding) from None
        self.lay_out(head, lines, expected)
        self.first_line = lines[self.layout.start]
        header = self.layout.header or []
        if len(header) > 1 and self._has_row_names(header):
            header = ["", *header]
        lengths = [len(row) for row in self.sample]
        # Longer rows may only end in blanks. Anything else means a separator inside a value, and shifted columns.
        self.width = len(header) or max(set(lengths), key=lambda length: (lengths.count(length), length))
        self.padded_width = max([self.width, *lengths])
        self.keep_columns(header, expected)

    def _read_head(self, expected: Expected) -> tuple[list[Row], list[int]]:
        """Settle the separator. Return the first records, and the line numbers of those and of the next one."""
        with self._text() as text:
            start = text.readlines(SAMPLE_BYTES)
            start += islice(text, max(0, _FEWEST_HEAD_ROWS - len(start)))
            declared = _SEPARATOR_LINE.fullmatch(start[0]) if start else None
            sample = "".join(start[bool(declared) :])
            self.separator = self.options.separator or (declared[1] if declared else find_separator(sample, expected))
            # Polars knows only one-byte separators, and quotes that come straight after them.
            self.padded = bool(re.search(re.escape(self.separator) + ' +"', sample))
            irregular = self.padded or self.separator == SPACES or not self.separator.isascii()
            self.needs_tolerance = irregular or bool(re.search("\r[^\n]", sample))
            text.seek(0)
            head: list[Row] = []
            lines: list[int] = []
            filled = 0
            for line, row in split_records(text, self.separator, self.padded, self.name):
                lines.append(line)
                if filled >= HEAD_ROWS or (filled >= _FEWEST_HEAD_ROWS and line > len(start)):
                    return head, lines
                head.append([] if declared and line == 1 else row)
                filled += any(row)
            text.seek(0)
            return head, [*lines, sum(1 for _ in text) + 1]

    def _text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.content.open(), "utf-8-sig", newline="")

    def _has_row_names(self, header: Row) -> bool:
        """Return whether each row starts with a name for which the header has no cell, as R writes them."""
        one_longer = all(len(row) == len(header) + 1 for row in self.sample)
        distinct = len({row[0] for row in self.sample}) == len(self.sample) > 1
        # Decimal commas in a comma-separated file lengthen the rows too, but leave no quotes or count behind.
        counted = [row[0] for row in self.sample] == [str(number + 1) for number in range(len(self.sample))]
        like_r = counted or self.separator != "," or self.content.head().startswith(b'"')
        return one_longer and distinct and like_r and any(row[-1].strip(PADDING) for row in self.sample)

    def load(self, as_text: Collection[int]) -> list[pl.Series]:
        """Parse as numbers the columns that start as plain numbers, and go back for any that do not stay so."""
        no_commas = self.separator == "," and not any("," in "".join(row) for row in self.sample)
        mark = self.options.decimal or ("." if no_commas else None)
        columns = enumerate(zip(*self.sample, strict=True))
        types = {
            self.kept[at]: dtype for at, cells in columns if at not in as_text and (dtype := plain_type(cells, mark))
        }
        hoped = set(types)
        parts: list[list[pl.Series]] = [[] for _ in self.kept]
        lines = []
        for frame in self.data_rows(self.raw_batches(types)):
            lines.append(frame[LINE])
            for raw, part, column in zip(self.kept, parts, frame.iter_columns(), strict=False):
                if raw in types and column.dtype == pl.String:
                    column = _retyped(column, raw, types, mark)
                part.append(column)
        if spoilt := [at for at, raw in enumerate(self.kept) if raw in hoped and raw not in types]:
            text = pl.concat(frame[:, spoilt] for frame in self.batches())
            for at, column in zip(spoilt, text.iter_columns(), strict=True):
                parts[at] = [column]
        return list(map(_joined, [*parts, lines]))

    def raw_batches(self, types: Types | None = None) -> Iterator[pl.DataFrame]:
        line = self.first_line
        if not self.needs_tolerance:
            with self.content.open() as file:
                file.seek(self._offset_of(line))
                while block := _next_block(file):
                    parsed = self._parse(block, line, types or {})
                    if parsed is None:
                        break
                    frame, line = parsed
                    yield frame
                else:
                    return
        yield from self._tolerant_batches(line)

    def _offset_of(self, line: int) -> int:
        with io.TextIOWrapper(self.content.open(), "utf-8", newline="") as text:
            return sum(len(each.encode()) for each in islice(text, line - 1))

    def _parse(self, block: bytes, line: int, types: Types) -> tuple[pl.DataFrame, int] | None:
        """Return a block's rows and the number of the line after them, or None if the block is irregular."""
        if pl.Int64 in types.values() and may_hold_codes(block, self.separator):
            types = {position: dtype for position, dtype in types.items() if dtype != pl.Int64}
        schema = {label(position): types.get(position, pl.String) for position in range(self.padded_width)}
        if block.startswith(b"x^"):  # Polars takes these two letters for the mark of a compressed file.
            return None
        try:
            frame = pl.read_csv(
                block,
                has_header=False,
                separator=self.separator,
                schema=schema,
                missing_columns="insert",
                raise_if_empty=False,
            )
        except pl.exceptions.PolarsError:
            return self._parse(block, line, {}) if types else None
        for position in range(self.width, self.padded_width):
            if frame.drop_in_place(label(position)).str.strip_chars(PADDING).str.len_bytes().sum():
                return None
        lines = pl.int_range(line, line + frame.height, dtype=pl.UInt32, eager=True)
        if b'"' not in block or block.count(b"\n", 0, -1) + 1 == frame.height:
            return frame.hstack([lines.alias(LINE)]), line + frame.height
        breaks = frame.select(pl.sum_horizontal(pl.col(pl.String).str.count_matches("\n", literal=True))).to_series()
        return frame.with_columns((lines + breaks.cum_sum() - breaks).alias(LINE)), line + block.count(b"\n")

    def _tolerant_batches(self, line: int) -> Iterator[pl.DataFrame]:
        schema = dict.fromkeys(map(label, range(self.width)), pl.String)
        with self._text() as text:
            records = split_records(islice(text, line - 1, None), self.separator, self.padded, self.name, line)
            try:
                while batch := list(islice(records, max(1, _CELLS_PER_SLOW_BATCH // self.width))):
                    rows = [row if len(row) == self.width else self._fitted(row, line) for line, row in batch]
                    frame = pl.DataFrame(list(zip(*rows, strict=True)), schema=schema, orient="col")
                    yield frame.with_columns(pl.Series(LINE, [line for line, _ in batch], pl.UInt32))
            except UnicodeDecodeError:
                raise undecodable(self.content, self.encoding) from None

    def _fitted(self, row: Row, line: int) -> Sequence[str | None]:
        # Between spaces, a blank leaves no trace of which column it was in.
        too_few = self.separator == SPACES and 0 < len(row) < self.width and not row[0].startswith(("#", "%", "`"))
        if too_few or any(cell.strip(PADDING) for cell in row[self.width :]):
            key = "tables.uneven_spaces" if self.separator == SPACES else "tables.too_many_fields"
            raise SapwoodError(key, place=self.place(line), count=len(row), width=self.width)
        return [*row[: self.width], *[None] * (self.width - len(row))]


def _next_block(file: BinaryIO) -> bytes:
    """Return some whole lines that do not end inside a quoted cell."""
    start = file.tell()
    file.seek(BLOCK_BYTES, io.SEEK_CUR)
    file.readline()
    size = file.tell() - start
    file.seek(start)
    parts = [file.read(size)]
    quotes = parts[0].count(b'"') if b'"' in parts[0] else 0
    while quotes % 2 and len(parts) < _MOST_LINES_IN_A_CELL:
        parts.append(file.readline())
        quotes += parts[-1].count(b'"')
    return b"".join(parts)


def _retyped(column: pl.Series, position: int, types: Types, mark: str | None) -> pl.Series:
    """Return a block's column as numbers if it still can be, and correct `types` for the blocks to come."""
    numbers = plain_numbers(column)
    turns_fractional = numbers is not None and numbers.dtype == pl.Float64 and types[position] == pl.Int64
    # Among whole numbers, 1.234 may be a thousand and more.
    if numbers is None or (turns_fractional and mark != "."):
        del types[position]
        return column
    if turns_fractional:
        types[position] = pl.Float64
    return numbers


def _joined(parts: list[pl.Series]) -> pl.Series:
    if len(parts) == 1:
        return parts[0]
    if any(part.dtype == pl.Float64 for part in parts):
        parts = [part.cast(pl.Float64) if part.dtype == pl.Int64 else part for part in parts]
    return pl.concat(parts, rechunk=False)
