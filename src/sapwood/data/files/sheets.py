"""Writing xlsx, in which text stays text and nothing is cut off."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import polars as pl

from sapwood.data.files.cells import as_text
from sapwood.data.files.numbers import CODE
from sapwood.errors import SapwoodError

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
_DIGITS_KEPT = 15
_PLAIN_NUMBER = r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+][0-9]{1,2})?$"


def fits_a_sheet(rows: int, columns: int) -> bool:
    """Return whether a table fits on one sheet, below its header."""
    return rows < SHEET_ROWS and columns <= SHEET_COLUMNS


@contextmanager
def sheet_sink(path: Path, scratch: Path, shown: Path) -> Iterator[Callable[[pl.DataFrame, list[str]], None]]:
    """Yield a function that adds a batch to the workbook at `path`, which messages call `shown`."""
    import xlsxwriter

    book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True})
    # A fixed date keeps two runs' files identical.
    book.set_properties({"created": datetime(2000, 1, 1)})
    try:
        yield _Sheets(book, shown).write
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
    finally:
        # Windows cannot remove the scratch folder while these are open.
        for sheet in book.worksheets():
            with suppress(OSError):
                sheet.row_data_fh.close()


class _Sheets:
    """Rows past the end of a sheet go on to another, under the same header."""

    def __init__(self, book: Any, shown: Path) -> None:
        self.book = book
        self.shown = str(shown)
        self.sheet: Any = None
        self.row = 0
        self.formats: dict[str, Any] = {}
        self.bold = book.add_format({"bold": True})

    def write(self, frame: pl.DataFrame, header: list[str]) -> None:
        if frame.width > SHEET_COLUMNS:
            raise SapwoodError("tables.too_wide_for_sheet", path=self.shown, count=frame.width, limit=SHEET_COLUMNS)
        if self.sheet is None:
            self._start_sheet(frame, header)
        numeric = [_holds_numbers(column) for column in frame.iter_columns()]
        for piece in frame.iter_slices(10_000):
            for cells in zip(*map(_cells, piece.iter_columns(), numeric), strict=True):
                if self.row == SHEET_ROWS:
                    self._start_sheet(frame, header)
                for position, cell in enumerate(cells):
                    if cell is not None and self._write_cell(position, cell):
                        raise self._too_long(header[position])
                self.row += 1

    def _start_sheet(self, frame: pl.DataFrame, header: list[str]) -> None:
        self.sheet, self.row = self.book.add_worksheet(), 0
        self.sheet.freeze_panes(1, 0)
        for position, (name, column) in enumerate(zip(header, frame.head(100).iter_columns(), strict=True)):
            # Excel shows #### for a date that is wider than its column.
            widest = max(map(_width, [name, *as_text(column).drop_nulls()]))
            self.sheet.set_column(position, position, min(max(widest + 2, 9), 50))
            if self._write_text(position, name, self.bold):
                raise self._too_long(name[:40])
        self.row = 1

    def _write_cell(self, position: int, cell: Any) -> int:
        """Return XlsxWriter's status, which is not 0 if the cell was cut."""
        if isinstance(cell, tuple):
            number, decimals = cell
            return self.sheet.write_number(
                self.row, position, number, self._format("0." + "0" * decimals) if decimals else None
            )
        if isinstance(cell, bool):
            return self.sheet.write_boolean(self.row, position, cell)
        if (isinstance(cell, float) and math.isfinite(cell)) or (
            isinstance(cell, int) and abs(cell) < 10**_DIGITS_KEPT
        ):
            return self.sheet.write_number(
                self.row, position, cell, self._format("0") if abs(cell) >= 1e11 and isinstance(cell, int) else None
            )
        if isinstance(cell, date) and cell.year > 1900:
            style = "yyyy-mm-dd hh:mm:ss" if isinstance(cell, datetime) else "yyyy-mm-dd"
            return self.sheet.write_datetime(self.row, position, cell, self._format(style))
        return self._write_text(position, str(cell))

    def _write_text(self, position: int, text: str, style: Any = None) -> int:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy such a text into the sheet as XML. In pieces, it is escaped.
            return self.sheet.write_rich_string(self.row, position, text[0], text[1], text[2:])
        return self.sheet.write_string(self.row, position, text, style) if text else 0

    def _format(self, pattern: str) -> Any:
        if pattern not in self.formats:
            self.formats[pattern] = self.book.add_format({"num_format": pattern})
        return self.formats[pattern]

    def _too_long(self, column: str) -> SapwoodError:
        return SapwoodError(
            "tables.cell_too_long", path=self.shown, line=self.row + 1, column=column, limit=CELL_CHARACTERS
        )


def _width(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text[:50])


def _holds_numbers(column: pl.Series) -> bool:
    """Return whether a column of text is mostly numbers, with no codes among them."""
    if column.dtype != pl.String:
        return False
    mostly = 2 * column.str.contains(_PLAIN_NUMBER).sum() >= (column != "").sum()
    return bool(mostly and not column.str.contains(rf"{CODE}|^[0-9]{{{_DIGITS_KEPT + 1},}}$").any())


def _cells(column: pl.Series, numeric: bool) -> list[Any]:
    """Return a column's cells. A number typed with trailing zeros comes with how many decimals to show."""
    if numeric:
        plain = column.str.contains(_PLAIN_NUMBER).to_list()
        return [_number(text) if is_plain else text for text, is_plain in zip(column.to_list(), plain, strict=True)]
    if column.dtype == pl.Decimal or column.dtype == pl.Float32:
        return _cells(as_text(column), True)
    zoned = isinstance(column.dtype, pl.Datetime) and column.dtype.time_zone
    native = column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Date, pl.Datetime)
    if column.dtype.is_float():
        column = column.fill_nan(None)
    return (column if native and not zoned else as_text(column)).to_list()


def _number(text: str) -> Any:
    whole, point, decimals = text.partition(".")
    if not point and whole.lstrip("-").isdigit():
        return int(text)
    return (float(text), min(len(decimals), 30)) if decimals.isdigit() and decimals.endswith("0") else float(text)
