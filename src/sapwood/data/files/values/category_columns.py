"""Reading a training file's column as categories or as class labels."""

import polars as pl

from sapwood.data.files.values.columns import RawColumn, TypedColumn
from sapwood.data.files.values.distinct import DistinctValues
from sapwood.data.files.values.native import as_text, clean_native, set_null
from sapwood.data.files.values.spellings import merge_spellings
from sapwood.data.words import gaps_among_numerals, shorten
from sapwood.language import Message
from sapwood.limits import MAX_CLASSES

_MOST_LEVELS_COMPARED = 50_000
_MACHINE_WRITTEN = r"^ *(-?[0-9]\.[0-9]{6,}e[-+][0-9]+|NaN|nan) *$"


def category_column(distinct: DistinctValues, text: pl.Series | None = None) -> TypedColumn:
    """Read text as categories, each in its usual spelling. `text` stands in for `distinct.text`."""
    if text is None:
        text = distinct.text
    notes = distinct.missing_notes(text)
    merged = _usual_spellings(distinct)
    if merged:
        stray, usual = map(shorten, next(iter(merged.items())))
        n_rows = distinct.count_rows(text.is_in(list(merged)))
        notes.append(Message("tables.merged", column=distinct.name, stray=stray, usual=usual, count=n_rows))
        text = text.replace(merged)
    return TypedColumn(distinct.name, distinct.spread(text), notes)


def label_column(column: RawColumn, is_declared: bool) -> TypedColumn:
    """Read class labels, as they were typed. Among numbers NA is no label, unless they were declared categorical."""
    values = clean_native(column.values, column.conventions.missing)
    stay_numbers = values.dtype.is_numeric() and column.conventions.table.keeps_numeric_labels
    if stay_numbers or values.dtype in (pl.Enum, pl.Boolean):
        return TypedColumn(column.name, values)

    distinct = DistinctValues(column.with_values(_plain_labels(values)))
    gaps = [] if is_declared else gaps_among_numerals(distinct.text.drop_nulls().head(MAX_CLASSES))
    return category_column(distinct, set_null(distinct.text, distinct.text.is_in(gaps)))


def declared_category_column(column: RawColumn) -> TypedColumn:
    """Read a column that the user declared categorical. Whole numbers stay numbers, to sort and export as such."""
    conventions = column.conventions
    if column.values.dtype.is_numeric():
        return TypedColumn(column.name, clean_native(column.values, conventions.missing))
    if column.values.dtype == pl.String and not conventions.table.declares_types:
        distinct = DistinctValues(column)
        numbers = conventions.plain_numbers(distinct.spread(distinct.text))
        if numbers is not None and numbers.dtype == pl.Int64:
            return TypedColumn(column.name, numbers)
    return label_column(column, is_declared=True)


def _usual_spellings(distinct: DistinctValues) -> dict[str, str]:
    if distinct.text.len() > _MOST_LEVELS_COMPARED:
        return {}
    counted = zip(distinct.text.to_list(), distinct.counts.to_list(), strict=True)
    return merge_spellings((value, count) for value, count in counted if value is not None)


def _plain_labels(values: pl.Series) -> pl.Series:
    """Return labels as text. Nobody typed the 1.0000000e+00 that MATLAB and NumPy write for the class 1."""
    text = as_text(values)
    if _is_machine_written(text.head(5)) and _is_machine_written(text):
        return as_text(text.str.strip_chars().cast(pl.Float64))
    return text


def _is_machine_written(text: pl.Series) -> bool:
    return text.str.contains(_MACHINE_WRITTEN).all()
