"""Sheets of xlsx, xls and ods workbooks."""

import threading
import zipfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from datetime import date, datetime, timedelta
from itertools import islice
from typing import Any

import polars as pl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from sapwood import limits
from sapwood.columns import plain_number
from sapwood.data.files.content import Content
from sapwood.data.files.grid import LINE, LooseGrid, label
from sapwood.data.files.layout import HEAD_ROWS
from sapwood.data.files.options import Expected, ReadOptions
from sapwood.data.files.words import fold_name, match_names, shorten
from sapwood.errors import SapwoodError, suggestion
from sapwood.language import Message

_ROWS_OF_A_REAL_TABLE = 20


class WorkbookGrid(LooseGrid):
    format = "workbook"
    place_key = "tables.place_sheet"

    def __init__(self, content: Content, options: ReadOptions, expected: Expected) -> None:
        super().__init__(content.name, options)
        self._merges = b"opendocument" not in content.head()[:100]  # The library cannot tell an ods file's.
        try:
            _check_size(content)
            sheet = _interruptibly(lambda: self._open_sheet(content, expected))
        except PasswordError:
            raise SapwoodError("tables.password", file=self.name) from None
        except (CalamineError, zipfile.BadZipFile) as error:
            key = "tables.sheet_too_large" if "Cell limit" in str(error) else "tables.damaged_workbook"
            raise SapwoodError(key, file=self.name, reason=shorten(error)) from None
        self.sheet = sheet.name
        rows = _rows(sheet)
        top, left = sheet.start or (0, 0)
        _fill_merged_cells(rows, sheet.merged_cell_ranges if self._merges else [], top, left)
        filled = (index for index, row in enumerate(rows) if any(cell is not None for cell in row))
        end = max(islice(filled, HEAD_ROWS), default=0) + 1
        head = [[_spell(cell) or "" for cell in row] for row in rows[:end]]
        lines = range(top + 1, top + 1 + len(rows))
        self.lay_out(head, lines, expected)
        body = rows[self.layout.start :]
        columns = [_column([row[at] for row in body]).alias(label(at)) for at in range(self.width)]
        self.frame = pl.DataFrame([*columns, pl.Series(LINE, lines[self.layout.start :], pl.UInt32)])
        self.keep_columns(self.layout.header or [], expected)

    def raw_batches(self) -> Iterator[pl.DataFrame]:
        yield self.frame

    def _open_sheet(self, content: Content, expected: Expected) -> CalamineSheet:
        with content.open() as file, CalamineWorkbook.from_filelike(file) as book:
            self.sheets = book.sheet_names
            return self._choose_sheet(book, expected)

    def _choose_sheet(self, book: CalamineWorkbook, expected: Expected) -> CalamineSheet:
        """Return the sheet asked for; or else the first that holds a sizeable table; or else the largest."""
        if self.options.sheet is not None:
            return book.get_sheet_by_index(self._sheet_index(str(self.options.sheet)), load_merged_cells=self._merges)
        worksheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        visible = [each for each in worksheets if each.visible == SheetVisibleEnum.Visible] or worksheets
        loaded = (book.get_sheet_by_name(each.name, load_merged_cells=self._merges) for each in visible)
        sheets = [sheet for sheet in loaded if sheet.height]
        if not sheets:
            raise SapwoodError("tables.empty_file", file=self.name)
        known = set(map(fold_name, expected.names))
        named = [sheet for sheet in sheets if _mentions(sheet, known)] if known else []
        sizeable = [sheet for sheet in sheets if sheet.width > 1 and sheet.height >= _ROWS_OF_A_REAL_TABLE]
        chosen = (named or sizeable or [max(sheets, key=lambda each: (each.width > 1, each.height * each.width))])[0]
        if others := [sheet.name for sheet in sheets if sheet is not chosen]:
            self.notes.append(Message("tables.other_sheets", file=self.short_name, sheet=chosen.name, others=others))
        return chosen

    def _sheet_index(self, wanted: str) -> int:
        if found := match_names([wanted], self.sheets):
            return found[wanted]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.sheets):
            return int(wanted) - 1
        raise SapwoodError("tables.no_sheet", file=self.name, sheet=wanted, hint=suggestion(wanted, self.sheets))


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


def _rows(sheet: CalamineSheet) -> list[list[Any]]:
    """Return the rows from the sheet's first cell on. They come one by one, so that Ctrl-C is heard."""
    rows = sheet.iter_rows(empty_as_none=True, preserve_errors=True) if sheet.height else iter(())
    return [row[-sheet.width :] for row in rows][-sheet.height :]


def _check_size(content: Content) -> None:
    if content.head().startswith(b"PK"):
        with content.open() as file, zipfile.ZipFile(file) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.MAX_WORKBOOK_BYTES:
                raise SapwoodError(
                    "tables.workbook_too_large", file=content.name, limit=limits.MAX_WORKBOOK_BYTES >> 20
                )


def _mentions(sheet: CalamineSheet, names: set[str]) -> bool:
    """Return whether one of a sheet's first rows is mostly made of `names`."""
    rows = (
        [fold_name(str(cell)) for cell in row if cell != ""] for row in sheet.to_python(nrows=_ROWS_OF_A_REAL_TABLE)
    )
    return any(2 * len(names.intersection(row)) > min(len(row), len(names)) for row in rows)


def _fill_merged_cells(rows: list[list[Any]], ranges: Sequence[Any], top: int, left: int) -> None:
    """Give each row the value of a cell that is merged down over it."""
    for (first, column), (last, last_column) in ranges:
        if column == last_column and 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]


def _column(cells: list[Any]) -> pl.Series:
    """Return numbers or dates where a column holds nothing else, and otherwise text."""
    types = set(map(type, cells)) - {type(None)}
    if types and types <= {int, float}:
        numbers = pl.Series(cells, dtype=pl.Float64, strict=False)
        return numbers.cast(pl.Int64) if ((numbers == numbers.round()) & (numbers.abs() < 2**53)).all() else numbers
    if types == {date}:
        return pl.Series(cells, dtype=pl.Date)
    if types and types <= {date, datetime}:
        moments = [datetime(*cell.timetuple()[:3]) if type(cell) is date else cell for cell in cells]
        return pl.Series(moments, dtype=pl.Datetime("us"))
    return pl.Series(cells if types == {str} else list(map(_spell, cells)), dtype=pl.String)


def _spell(cell: Any) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, timedelta) and cell.days > 0:
        return f"{cell // timedelta(hours=1)}:{str(cell).partition(':')[2]}"
    # An error cell keeps its text, such as #N/A, in `value`.
    return str(plain_number(cell) if isinstance(cell, float) else getattr(cell, "value", cell))
