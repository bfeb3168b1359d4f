"""Giving a new file's column the type that the model has for it."""

from functools import cached_property

import polars as pl

from sapwood.columns import Column, Level
from sapwood.data.files.cells import Cells, as_text, plain_native
from sapwood.data.files.conventions import Conventions
from sapwood.data.files.dates import read_hours
from sapwood.data.files.kinds import order_note
from sapwood.data.files.numbers import HOURS, SCALES, is_currency
from sapwood.data.files.spellings import Levels
from sapwood.language import Message


class Converter:
    """Converts one column's batches. The first to show a decimal mark or an order of day and month binds the rest."""

    def __init__(self, column: Column, conventions: Conventions) -> None:
        self.column = column
        self.conventions = conventions
        self.unit = dict(conventions.trained_on.units).get(column.name, "")
        self.settled: str | None = None
        self.notes: list[Message] = []
        self.lines = pl.Series()

    def convert(self, values: pl.Series, lines: pl.Series) -> pl.Series:
        self.lines = lines
        values = plain_native(values, self.conventions.missing)
        if self.column.kind == "category":
            return self._categories(self._cells(values))
        if self.column.kind == "number":
            return self._hours(values) if self.unit == HOURS else self._numbers(values).cast(pl.Float64)
        moments = values if values.dtype in (pl.Date, pl.Datetime) else self._dates(values)
        return moments.cast(pl.Date if self.column.kind == "date" else pl.Datetime("us"))

    def _cells(self, values: pl.Series) -> Cells:
        return Cells(as_text(values), self.conventions.missing)

    def _numbers(self, values: pl.Series) -> pl.Series:
        if values.dtype.is_numeric() or values.dtype == pl.Boolean:
            return values
        if values.dtype == pl.String and self.unit not in SCALES:
            plain = self.conventions.plain_numbers(values, self.settled)
            if plain is not None:
                return plain_native(plain, self.conventions.missing)
        cells = self._cells(values)
        numbers = self.conventions.numbers(cells, self.settled)
        truths = cells.present.str.to_lowercase().replace_strict({"true": 1.0, "false": 0.0}, default=None)
        read = numbers.values.cast(pl.Float64).fill_null(truths)
        self._refuse_any(cells, cells.present.is_not_null() & read.is_null(), "tables.not_a_number")
        self._check_units(cells, numbers.units, read)
        self._refuse_any(cells, numbers.doubtful, "tables.doubtful_number")
        self.settled = self.settled or numbers.mark
        return cells.spread(read)

    def _hours(self, values: pl.Series) -> pl.Series:
        cells = self._cells(values)
        hours = read_hours(cells.present)
        self._refuse_any(cells, cells.present.is_not_null() & hours.is_null(), "tables.not_a_time")
        return cells.spread(hours)

    def _check_units(self, cells: Cells, units: pl.Series, values: pl.Series) -> None:
        for unit in units.filter(values.is_not_null()).unique(maintain_order=True):
            these = (units == unit) & values.is_not_null()
            if unit == self.unit or (not unit and self.unit not in SCALES):
                continue
            if not self.unit and (unit == "%" or is_currency(unit)):
                if unit == "%":
                    self._note(Message("tables.percent", column=self.column.name))
            elif not self.unit:
                self._refuse_any(cells, these, "tables.not_a_number")
            else:
                # Where the model learnt from 45%, a bare 0.45 is the same, but a bare 45 may not be.
                harmless = values.abs() <= (1 if self.unit == "%" else 0)
                self._refuse_any(cells, these & ~harmless if not unit else these, "tables.other_unit", unit=self.unit)

    def _dates(self, values: pl.Series) -> pl.Series:
        cells = self._cells(values)
        dates = self.conventions.dates(cells, self.settled)
        self._refuse_any(cells, cells.present.is_not_null() & dates.values.is_null(), "tables.not_a_date")
        self._refuse_any(cells, dates.doubtful, "tables.doubtful_date")
        self._refuse_any(cells, self.conventions.swapped_by_excel(cells, dates), "tables.swapped_dates")
        if dates.assumed:
            self._note(order_note(self.column.name, dates.order))
        self.settled = self.settled or dates.order
        return cells.spread(dates.values)

    @cached_property
    def _levels(self) -> Levels:
        return Levels(self.column.levels)

    def _categories(self, cells: Cells) -> pl.Series:
        pairs = zip(cells.typed.to_list(), cells.text.to_list(), strict=True)
        # A model fitted in Python may have a level, such as "?", that a file's reader would call missing.
        found = [
            self._levels.find(typed) if text or typed.strip() not in self.conventions.missing else None
            for typed, text in pairs
        ]
        types = set(map(type, self.column.levels))
        if types and str not in types:
            values = self._as_numbers(cells, found, types)
            # Text among numbered categories is an unseen value, and needs a column of text to be passed on in.
            if not (cells.present.is_not_null() & values.is_null()).any():
                return cells.spread(values)
        spelt = pl.Series([None if level is None else str(level) for level in found], dtype=pl.String)
        return cells.spread(spelt.fill_null(cells.text if str in types else cells.present))

    def _as_numbers(self, cells: Cells, found: list[Level | None], types: set[type]) -> pl.Series:
        if types == {bool}:
            return pl.Series(found, dtype=pl.Boolean)
        unseen = self.conventions.numbers(cells).values
        dtype = pl.Int64 if types == {int} and unseen.dtype == pl.Int64 else pl.Float64
        return pl.Series(found, dtype=dtype, strict=False).fill_null(unseen.cast(dtype))

    def _note(self, note: Message) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def _refuse_any(self, cells: Cells, culprits: pl.Series, key: str, **values: object) -> None:
        if culprits.any():
            raise self.conventions.refusal(key, self.column.name, self.lines, cells.first(culprits), **values)
