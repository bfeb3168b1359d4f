"""How one file writes its numbers and dates."""

from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from sapwood.columns import Source
from sapwood.data.files.cells import Cells
from sapwood.data.files.dates import Dates, read_dates
from sapwood.data.files.grid import Grid
from sapwood.data.files.numbers import Numbers, could_be_thousands, plain_numbers, read_numbers, shown_mark
from sapwood.data.files.words import shorten
from sapwood.errors import SapwoodError


@dataclass
class Conventions:
    """A column speaks for itself where it can. Otherwise the rest of its file decides, and then the training file."""

    grid: Grid
    trained_on: Source = field(default_factory=Source)

    @cached_property
    def missing(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(word.strip() for word in (*self.grid.options.missing, *self.trained_on.missing)))

    @cached_property
    def likely_mark(self) -> str | None:
        shown = shown_mark(cell for row in self.grid.sample for cell in row)
        return shown or ("." if self.grid.separator == "," else self.trained_on.decimal or None)

    @cached_property
    def likely_order(self) -> str | None:
        columns = ([cell.strip() for cell in column] for column in zip(*self.grid.sample, strict=True))
        dated = (
            cells for cells in columns if any(cell.count("/") + cell.count("-") + cell.count(".") > 1 for cell in cells)
        )
        readings = (read_dates(pl.Series(cells), None, None) for cells in dated)
        orders = {dates.order for dates in readings if dates.order and not dates.assumed}
        return orders.pop() if len(orders) == 1 else None if orders else self.trained_on.date_order or None

    def plain_numbers(self, column: pl.Series, settled: str | None = None) -> pl.Series | None:
        """Return a column as numbers if it needs none of the rules."""
        mark = self.grid.options.decimal or settled
        values = plain_numbers(column)
        if values is None or values.dtype == pl.Int64 or mark == ".":
            return values
        if mark == "," or (self.likely_mark != "." and could_be_thousands(column)):
            return None
        return values

    def numbers(self, cells: Cells, settled: str | None = None) -> Numbers:
        given = self.grid.options.decimal or settled
        return read_numbers(cells.present, given, self.likely_mark, self.grid.separator != ";")

    def dates(self, cells: Cells, settled: str | None = None) -> Dates:
        dates = read_dates(cells.present, self.grid.options.date_order or settled, None)
        if (dates.assumed or dates.doubtful.any()) and self.likely_order:
            return read_dates(cells.present, None, self.likely_order)
        return dates

    def swapped_by_excel(self, cells: Cells, dates: Dates) -> pl.Series:
        """Return the cells that Excel probably misread: it converts 01/02 in its own order, but not 13/02."""
        converted = cells.present.str.contains(r"^[0-9]{4}-").fill_null(False)
        if self.grid.format != "workbook" or dates.order not in ("dmy", "mdy"):
            return converted & False
        day, month = dates.values.dt.day(), dates.values.dt.month()
        return converted & (day != month) & bool((converted == (day <= 12)).all())

    def refusal(
        self, key: str, name: str, lines: pl.Series, found: tuple[int, object], **values: object
    ) -> SapwoodError:
        """Return the error `key` about the row and value `found` in the column `name`."""
        row, value = found
        return SapwoodError(key, place=self.grid.place(lines[row]), column=name, value=shorten(value), **values)
