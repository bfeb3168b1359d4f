"""Judging a column of numbers or dates in which some values are not like the rest: is it spoilt, or simply text?"""

import polars as pl

from sapwood.data.files.values.category_columns import category_column
from sapwood.data.files.values.columns import TypedColumn
from sapwood.data.files.values.distinct import DistinctValues
from sapwood.data.files.values.identifiers import is_identifier_name
from sapwood.data.words import shorten
from sapwood.language import Message

_FEW_VALUES = 10
"""Up to this many, numbers mixed with words are taken for categories, such as 1, 2, 3 and "4 or more"."""
_BOUND = r"^[<>≤≥＜＞]=? ?[0-9.,]+$"


def column_with_strays(key: str, distinct: DistinctValues, strays: pl.Series, values: pl.Series) -> TypedColumn | None:
    """Return the column refused with the error `key`, or as categories, or None if it never was of this type."""
    sound = values.filter(~strays).drop_nulls()
    n_stray_rows = distinct.count_rows(strays)
    n_rows = distinct.count_rows(distinct.present.is_not_null())
    n_spellings = int((strays & ~distinct.present.str.contains(_BOUND)).sum())
    if not _are_slips(sound, n_stray_rows, n_rows, n_spellings) or is_identifier_name(distinct.name):
        return None
    if are_measurements(sound):
        return refused_column(key, distinct, strays)

    column = category_column(distinct)
    if n_stray_rows <= max(1, 0.02 * n_rows):
        example = shorten(distinct.first(strays))
        column.notes.append(Message("tables.read_as_categories", column=distinct.name, value=example))
    return column


def refused_column(key: str, distinct: DistinctValues, culprits: pl.Series) -> TypedColumn:
    """Return the column as text, with the error to raise if it is used."""
    return TypedColumn(distinct.name, distinct.spread(distinct.text), problem=distinct.error(key, culprits))


def are_measurements(values: pl.Series) -> bool:
    """Return whether distinct `values` are too many or too fine to be a set of categories."""
    values = values.drop_nulls()
    if values.dtype == pl.Datetime:
        return values.len() > 1
    if values.len() > _FEW_VALUES:
        return True
    return values.dtype.is_float() and (values != values.round()).any()


def _are_slips(sound: pl.Series, n_stray_rows: int, n_rows: int, n_spellings: int) -> bool:
    are_minority = n_stray_rows < n_rows / 2
    if sound.dtype == pl.Datetime and sound.len() > _FEW_VALUES:
        return are_minority
    if n_stray_rows <= 0.1 * n_rows:
        return True

    # Codes such as 1001 and A17 come in many spellings. Slips and remarks such as "<0.1" come in few.
    few_values = 3 * _FEW_VALUES if sound.dtype.is_integer() else _FEW_VALUES
    return n_spellings <= 3 and (are_minority or sound.len() > few_values)
