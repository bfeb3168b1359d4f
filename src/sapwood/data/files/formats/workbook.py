"""Sheets of xlsx, xls and ods workbooks."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import TYPE_CHECKING, Any

import polars as pl

from sapwood import limits
from sapwood.columns import plain_number
from sapwood.data.files.content import FileContent
from sapwood.data.files.layout.first_rows import HEAD_ROWS
from sapwood.data.files.layout.free_form import FreeFormTable
from sapwood.data.files.names import fold_name, match_names
from sapwood.data.files.options import ModelHints, ReadOptions
from sapwood.data.files.raw_table import Row, line_numbers, working_name
from sapwood.data.words import shorten
from sapwood.errors import SapwoodError, suggestion
from sapwood.language import Message

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP_SIGNATURE = b"PK\x03\x04"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ROWS_OF_A_REAL_TABLE = 20


class OtherSheetsNote(Message):
    """Says which sheet was read, of several. A front end that lists the sheets can do without it."""


class WorkbookTable(FreeFormTable):
    format = "workbook"
    place_key = "tables.place_sheet"
    may_swap_dates = True

    @staticmethod
    def has_signature(head: bytes, name: str) -> bool:
        return head.startswith((_ZIP_SIGNATURE, _XLS_SIGNATURE))

    def __init__(self, content: FileContent, options: ReadOptions, hints: ModelHints) -> None:
        super().__init__(content, options, hints)
        # The library cannot tell which cells of an ods file are merged.
        self._knows_merges = b"opendocument" not in content.head()[:100]
        sheet = self._load_sheet(content)
        self.sheet = sheet.name

        rows = _read_rows(sheet)
        top, left = sheet.start or (0, 0)
        if self._knows_merges:
            _fill_merged_cells(rows, sheet.merged_cell_ranges, top, left)

        lines = range(top + 1, top + 1 + len(rows))
        start = self.find_table(_head_as_text(rows), lines)
        self._frame = _as_frame(rows[start.data_row :], self.width, first_line=lines.start + start.data_row)
        self.choose_columns(start.header or [])

    def raw_batches(self) -> Iterator[pl.DataFrame]:
        yield self._frame

    def _load_sheet(self, content: FileContent) -> CalamineSheet:
        from zipfile import BadZipFile

        from python_calamine import CalamineError, CalamineWorkbook, PasswordError

        def load() -> CalamineSheet:
            with content.open() as file, CalamineWorkbook.from_filelike(file) as book:
                self.sheets = book.sheet_names
                return self._choose_sheet(book)

        try:
            _check_unpacked_size(content)
            return _interruptibly(load)
        except PasswordError:
            raise SapwoodError("tables.password", file=self.name) from None
        except (CalamineError, BadZipFile) as error:
            key = "tables.sheet_too_large" if "Cell limit" in str(error) else "tables.damaged_workbook"
            raise SapwoodError(key, file=self.name, reason=shorten(error)) from None

    def _choose_sheet(self, book: CalamineWorkbook) -> CalamineSheet:
        if self.options.sheet is not None:
            index = self._sheet_index(str(self.options.sheet))
            return book.get_sheet_by_index(index, load_merged_cells=self._knows_merges)

        loaded = (book.get_sheet_by_name(name, load_merged_cells=self._knows_merges) for name in _visible_sheets(book))
        sheets = [sheet for sheet in loaded if sheet.height]
        if not sheets:
            raise SapwoodError("tables.empty_file", file=self.name)

        chosen = _likeliest_sheet(sheets, self.hints)
        others = [sheet.name for sheet in sheets if sheet is not chosen]
        if others:
            note = OtherSheetsNote("tables.other_sheets", file=self.short_name, sheet=chosen.name, others=others)
            self.notes.append(note)
        return chosen

    def _sheet_index(self, wanted: str) -> int:
        found = match_names([wanted], self.sheets)
        if found:
            return found[wanted]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.sheets):
            return int(wanted) - 1
        raise SapwoodError("tables.no_sheet", file=self.name, sheet=wanted, hint=suggestion(wanted, self.sheets))


def _check_unpacked_size(content: FileContent) -> None:
    from zipfile import ZipFile

    if not content.head().startswith(_ZIP_SIGNATURE):
        return
    with content.open() as file, ZipFile(file) as archive:
        size = sum(part.file_size for part in archive.infolist())
    if size > limits.MAX_WORKBOOK_BYTES:
        raise SapwoodError("tables.workbook_too_large", file=content.name, limit=limits.MAX_WORKBOOK_BYTES // 1024**2)


def _interruptibly(load: Callable[[], CalamineSheet]) -> CalamineSheet:
    """Run `load` on a thread that can be abandoned, since the library heeds no Ctrl-C until a sheet is parsed."""
    result: Future[CalamineSheet] = Future()

    def run() -> None:
        try:
            result.set_result(load())
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)  # On Windows, a wait without a time limit cannot be interrupted.
    return result.result()


def _visible_sheets(book: CalamineWorkbook) -> list[str]:
    """Return the names of the visible worksheets, or of all of them if none is."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    return [sheet.name for sheet in visible or worksheets]


def _likeliest_sheet(sheets: list[CalamineSheet], hints: ModelHints) -> CalamineSheet:
    """Return the first sheet with the model's names; or else the first with a sizeable table; or else the largest."""
    known = set(map(fold_name, hints.names))
    for sheet in sheets:
        if known and _has_header_of(sheet, known):
            return sheet
    for sheet in sheets:
        if sheet.width > 1 and sheet.height >= _ROWS_OF_A_REAL_TABLE:
            return sheet
    return max(sheets, key=lambda sheet: (sheet.width > 1, sheet.height * sheet.width))


def _has_header_of(sheet: CalamineSheet, names: set[str]) -> bool:
    """Return whether one of a sheet's first rows is mostly made of `names`."""
    for row in sheet.to_python(nrows=_ROWS_OF_A_REAL_TABLE):
        cells = [fold_name(str(cell)) for cell in row if cell != ""]
        if 2 * len(names.intersection(cells)) > min(len(cells), len(names)):
            return True
    return False


def _read_rows(sheet: CalamineSheet) -> list[list[Any]]:
    """Return the rows from the sheet's first cell on. They come one by one, so that Ctrl-C is heard."""
    if not sheet.height:
        return []
    rows = [row[-sheet.width :] for row in sheet.iter_rows(empty_as_none=True, preserve_errors=True)]
    return rows[-sheet.height :]


def _fill_merged_cells(rows: list[list[Any]], ranges: Sequence[Any], top: int, left: int) -> None:
    """Give each row the value of a cell that is merged down over it."""
    for (first_row, first_column), (last_row, last_column) in ranges:
        start = first_row - top
        position = first_column - left
        is_inside = 0 <= start < len(rows) and 0 <= position < len(rows[0])
        if first_column == last_column and is_inside:
            for row in rows[start + 1 : last_row - top + 1]:
                row[position] = rows[start][position]


def _head_as_text(rows: list[list[Any]]) -> list[Row]:
    filled = (index for index, row in enumerate(rows) if any(cell is not None for cell in row))
    last = max(islice(filled, HEAD_ROWS), default=0)
    return [[_cell_text(cell) or "" for cell in row] for row in rows[: last + 1]]


def _as_frame(rows: list[list[Any]], width: int, first_line: int) -> pl.DataFrame:
    columns = []
    for position in range(width):
        column = _as_column([row[position] for row in rows])
        columns.append(column.alias(working_name(position)))
    return pl.DataFrame([*columns, line_numbers(first_line, len(rows))])


def _as_column(cells: list[Any]) -> pl.Series:
    """Return numbers or dates where a column holds nothing else, and otherwise text."""
    types = set(map(type, cells)) - {type(None)}
    if not types or types == {str}:
        return pl.Series(cells, dtype=pl.String)
    if types <= {int, float}:
        numbers = pl.Series(cells, dtype=pl.Float64, strict=False)
        whole = (numbers == numbers.round()) & (numbers.abs() < 2**53)
        return numbers.cast(pl.Int64) if whole.all() else numbers
    if types == {date}:
        return pl.Series(cells, dtype=pl.Date)
    if types <= {date, datetime}:
        moments = [datetime.combine(cell, time.min) if type(cell) is date else cell for cell in cells]
        return pl.Series(moments, dtype=pl.Datetime("us"))
    return pl.Series([_cell_text(cell) for cell in cells], dtype=pl.String)


def _cell_text(cell: Any) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return str(plain_number(cell))
    if isinstance(cell, timedelta) and cell.days > 0:
        hours = cell // timedelta(hours=1)
        minutes_and_seconds = str(cell).partition(":")[2]
        return f"{hours}:{minutes_and_seconds}"
    # An error cell keeps its text, such as #N/A, in `value`.
    return str(getattr(cell, "value", cell))
