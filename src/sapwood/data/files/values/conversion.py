"""Giving a new file's column the type that the model has for it."""

from functools import cached_property

import polars as pl

from sapwood.columns import Column, Level
from sapwood.data.files.values.columns import RawColumn
from sapwood.data.files.values.conventions import Conventions
from sapwood.data.files.values.date_columns import assumed_order_note
from sapwood.data.files.values.dates import read_hours
from sapwood.data.files.values.distinct import DistinctValues
from sapwood.data.files.values.native import clean_native, set_null
from sapwood.data.files.values.numbers import HOURS, SCALES, is_currency
from sapwood.data.levels import SpeltLevels
from sapwood.data.words import gaps_among_numerals
from sapwood.language import Message

_TRUTHS = {"true": 1.0, "false": 0.0}


class ColumnConverter:
    """Converts one column's batches. The first to show a decimal mark or an order of day and month binds the rest."""

    def __init__(self, column: Column, conventions: Conventions, is_target: bool = False) -> None:
        self.column = column
        self._is_target = is_target
        self.notes: list[Message] = []
        self._conventions = conventions
        self._unit = dict(conventions.trained_on.units).get(column.name, "")
        self._decimal_mark: str | None = None
        self._date_order: str | None = None

    def convert(self, values: pl.Series, lines: pl.Series) -> pl.Series:
        values = clean_native(values, self._conventions.missing)
        batch = RawColumn(name=self.column.name, values=values, lines=lines, conventions=self._conventions)
        if self.column.is_coded:
            return self._categories(DistinctValues(batch))
        if self.column.kind == "number" and self._unit == HOURS:
            return _hours(DistinctValues(batch))
        if self.column.kind == "number":
            return self._numbers(batch).cast(pl.Float64)

        if values.dtype not in (pl.Date, pl.Datetime):
            values = self._dates(DistinctValues(batch))
        return values.cast(pl.Date if self.column.kind == "date" else pl.Datetime("us"))

    def _numbers(self, batch: RawColumn) -> pl.Series:
        values = batch.values
        if values.dtype.is_numeric() or values.dtype == pl.Boolean:
            return values
        if values.dtype == pl.String and self._unit not in SCALES:
            plain = self._conventions.plain_numbers(values, self._decimal_mark)
            if plain is not None:
                return clean_native(plain, self._conventions.missing)

        distinct = DistinctValues(batch)
        numbers = self._conventions.numbers(distinct.present, self._decimal_mark)
        truths = distinct.present.str.to_lowercase().replace_strict(_TRUTHS, default=None)
        amounts = numbers.values.cast(pl.Float64).fill_null(truths)
        _refuse_any("tables.not_a_number", distinct, distinct.unread(amounts))
        for unit in numbers.units.filter(amounts.is_not_null()).unique(maintain_order=True):
            in_unit = (numbers.units == unit) & amounts.is_not_null()
            self._check_unit(unit, distinct, in_unit, amounts)
        _refuse_any("tables.doubtful_number", distinct, numbers.doubtful)

        self._decimal_mark = self._decimal_mark or numbers.mark
        return distinct.spread(amounts)

    def _check_unit(self, unit: str, distinct: DistinctValues, in_unit: pl.Series, amounts: pl.Series) -> None:
        """Refuse the values that are `in_unit`, unless they can be compared with those that the model learnt from."""
        if unit == self._unit:
            return
        if not self._unit:
            if unit == "%":
                self._add_note(Message("tables.percent", column=self.column.name))
            elif not is_currency(unit):
                _refuse_any("tables.not_a_number", distinct, in_unit)
        elif unit:
            _refuse_any("tables.other_unit", distinct, in_unit, unit=self._unit)
        elif self._unit in SCALES:
            # Where the model learnt from 45%, a bare 0.45 is the same, but a bare 45 may not be.
            largest_harmless = 1 if self._unit == "%" else 0
            _refuse_any("tables.other_unit", distinct, in_unit & (amounts.abs() > largest_harmless), unit=self._unit)

    def _dates(self, distinct: DistinctValues) -> pl.Series:
        dates = self._conventions.dates(distinct.present, self._date_order)
        _refuse_any("tables.not_a_date", distinct, distinct.unread(dates.values))
        _refuse_any("tables.doubtful_date", distinct, dates.doubtful)
        _refuse_any("tables.swapped_dates", distinct, self._conventions.swapped_dates(distinct.present, dates))
        if dates.assumed:
            self._add_note(assumed_order_note(self.column.name, dates.order))

        self._date_order = self._date_order or dates.order
        return distinct.spread(dates.values)

    @cached_property
    def _levels(self) -> SpeltLevels:
        return SpeltLevels(self.column)

    def _categories(self, distinct: DistinctValues) -> pl.Series:
        found = list(map(self._find_level, distinct.typed.to_list(), distinct.text.to_list()))
        types = set(map(type, self.column.levels))
        if types and str not in types:
            values = self._numbered_categories(distinct, found, types)
            # Text among numbered categories is an unseen value, and needs a column of text to be passed on in.
            if not distinct.unread(values).any():
                return distinct.spread(values)

        seen = pl.Series([None if level is None else str(level) for level in found], dtype=pl.String)
        unseen = distinct.text if str in types else distinct.present
        if self._is_target:
            gaps = gaps_among_numerals([*self.column.levels, *unseen.drop_nulls()])
            unseen = set_null(unseen, unseen.is_in(gaps))
        return distinct.spread(seen.fill_null(unseen))

    def _find_level(self, typed: str, text: str | None) -> Level | None:
        # A model fitted in Python may have a level, such as "?", that a file's reader would call missing.
        is_declared_missing = not text and typed.strip() in self._conventions.missing
        return None if is_declared_missing else self._levels.find(typed)

    def _numbered_categories(self, distinct: DistinctValues, found: list[Level | None], types: set[type]) -> pl.Series:
        if types == {bool}:
            return pl.Series(found, dtype=pl.Boolean)
        unseen = self._conventions.numbers(distinct.present).values
        dtype = pl.Int64 if types == {int} and unseen.dtype == pl.Int64 else pl.Float64
        return pl.Series(found, dtype=dtype, strict=False).fill_null(unseen.cast(dtype))

    def _add_note(self, note: Message) -> None:
        if note not in self.notes:
            self.notes.append(note)


def _hours(distinct: DistinctValues) -> pl.Series:
    hours = read_hours(distinct.present)
    _refuse_any("tables.not_a_time", distinct, distinct.unread(hours))
    return distinct.spread(hours)


def _refuse_any(key: str, distinct: DistinctValues, culprits: pl.Series, **details: object) -> None:
    if culprits.any():
        raise distinct.error(key, culprits, **details)
