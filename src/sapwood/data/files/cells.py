"""A column of text, worked on through its distinct values."""

import math
from collections.abc import Collection
from functools import cached_property

import polars as pl

from sapwood.data.files.words import ALWAYS_MISSING, MISSING_AMONG_NUMBERS, PADDING


class Cells:
    """`typed`, `counts`, `text` and `present` have an entry for each distinct value, in order of first appearance."""

    def __init__(self, column: pl.Series, missing: Collection[str]) -> None:
        self.column = column
        tally = column.to_frame("value").group_by("value", maintain_order=True).len().drop_nulls("value")
        self.typed, self.counts = tally["value"], tally["len"]
        # Exports write ="007" to keep Excel from changing a value.
        self.stripped = self.typed.str.strip_chars(PADDING).str.replace('^="([^"]*)"$', "$1")
        absent = self.stripped.is_in(["", *missing, *ALWAYS_MISSING])
        if numbers := missing_numbers(missing):
            absent |= self.stripped.cast(pl.Float64, strict=False).is_in(numbers).fill_null(False)
        self.text = self.stripped.set(absent, None) if absent.any() else self.stripped
        """Null for what is missing in any kind of column."""

    @cached_property
    def present(self) -> pl.Series:
        """Null also for what is missing among numbers and dates."""
        return self.text.set(self.text.str.to_lowercase().is_in(list(MISSING_AMONG_NUMBERS)).fill_null(False), None)

    def spread(self, values: pl.Series) -> pl.Series:
        """Return the whole column, given what each distinct value stands for."""
        if values.dtype == pl.String and values.equals(self.typed):
            return self.column
        if values.len() == self.column.len():
            return values
        if values.is_empty():
            return self.column.cast(values.dtype)
        return self.column.replace_strict(self.typed, values, default=None, return_dtype=values.dtype)

    def rows(self, chosen: pl.Series) -> int:
        """Return how many rows hold one of the `chosen` distinct values."""
        return int(self.counts.filter(chosen).sum())

    def first(self, chosen: pl.Series) -> tuple[int, str]:
        """Return the first row that holds one of the `chosen` distinct values, and that value."""
        value = self.typed.filter(chosen)[0]
        return (self.column == value).arg_true()[0], value.strip(PADDING)


def missing_numbers(missing: Collection[str]) -> list[float]:
    """Return the declared missing values that are numbers, so that -999 also stands for -999.0."""
    return (
        pl.Series(list(missing), dtype=pl.String).cast(pl.Float64, strict=False).drop_nulls().to_list()
        if missing
        else []
    )


def as_text(column: pl.Series) -> pl.Series:
    """Return any column as text, with whole numbers written without a point."""
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if column.dtype == pl.Datetime:
        return column.cast(pl.String).str.replace(r"\.0+(\+|-|$)", "$1")
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object, pl.Duration):
        return pl.Series(column.name, [None if cell is None else str(cell) for cell in column.to_list()], pl.String)
    return column.cast(pl.String)


def plain_native(column: pl.Series, missing: Collection[str]) -> pl.Series:
    """Return a column that its format has typed, in a type that a tree can use and with every missing value null."""
    if column.dtype == pl.Duration:
        column = column.dt.total_microseconds() / 1e6
    elif column.dtype == pl.Decimal:
        column = column.cast(pl.String).cast(pl.Float64)
    elif isinstance(column.dtype, pl.Datetime):
        column = column.dt.convert_time_zone("UTC").dt.replace_time_zone(None) if column.dtype.time_zone else column
        return column.dt.cast_time_unit("us")
    elif column.dtype in (pl.Categorical, pl.Time, pl.Null):
        return column.cast(pl.String)
    if column.dtype.is_float() and math.isnan(column.sum()):  # Far quicker than is_nan on thousands of columns.
        column = column.fill_nan(None)
    if column.dtype.is_numeric() and (numbers := missing_numbers(missing)):
        return column.set(column.cast(pl.Float64).is_in(numbers).fill_null(False), None)
    if column.dtype == pl.Enum and missing:
        return column.set(column.cast(pl.String).is_in(list(missing)).fill_null(False), None)
    return column
