"""Checking that a column can serve as the class."""

import polars as pl

from sapwood import limits
from sapwood.data.files.numbers import CODE, read_numbers
from sapwood.data.files.words import MISSING_AMONG_NUMBERS
from sapwood.language import Message

_FEW_CLASSES = 20


def target_fault(file: str, name: str, values: pl.Series, declared: bool) -> Message | None:
    """Return why `values` cannot be classes. Being `declared` categorical settles all but the limit."""
    rows = values.len() - values.null_count()
    if not rows:
        return Message("tables.no_labels", file=file, column=name)
    distinct = values.unique().drop_nulls()
    about = {"file": file, "column": name, "count": distinct.len(), "rows": rows}
    if not declared and values.dtype not in (pl.Enum, pl.Boolean):
        numbers = _as_numbers(distinct)
        if numbers is not None and _is_measurement(numbers, rows):
            return Message("tables.target_is_measure", **about)
        if distinct.len() > max(_FEW_CLASSES, 0.9 * rows):
            return Message("tables.target_is_identifier", **about)
    if distinct.len() > limits.MAX_CLASSES:
        return Message("tables.too_many_classes", **about, limit=limits.MAX_CLASSES)
    return None


def _as_numbers(distinct: pl.Series) -> pl.Series | None:
    if distinct.dtype != pl.String:
        return distinct.cast(pl.Float64)
    if distinct.len() < 4 or not distinct.str.contains(r"\d").any() or distinct.str.contains(CODE).any():
        return None
    distinct = distinct.filter(~distinct.str.to_lowercase().is_in(list(MISSING_AMONG_NUMBERS)))
    numbers = read_numbers(distinct, None, ".", True).values.drop_nulls()
    return numbers.cast(pl.Float64) if numbers.len() >= 0.9 * distinct.len() else None


def _is_measurement(numbers: pl.Series, rows: int) -> bool:
    count = numbers.len()
    if (numbers != numbers.round()).any():
        # Grades in half steps are classes, provided that they recur.
        return count > _FEW_CLASSES or (count > 3 and count > rows / 2)
    if count <= _FEW_CLASSES:
        return count >= 10 and count > 0.9 * rows
    ordered = numbers.sort()
    numbered_in_turn = ordered[-1] - ordered[0] < 1.2 * count
    return count > rows / (2 if numbered_in_turn else 10)
