"""What stops a file's target from being classes."""

import polars as pl

from sapwood import limits
from sapwood.data.files.training.typed_table import TypedTable
from sapwood.data.files.values.numbers import CODE, read_numbers
from sapwood.data.words import MISSING_AMONG_NUMBERS
from sapwood.language import Message
from sapwood.targets.classes.checks import are_too_many_classes, looks_like_identifier, looks_like_measurement


def class_fault(table: TypedTable) -> Message | None:
    """Return why the target cannot be classes. Being declared categorical settles all but the limit."""
    file = table.raw.name
    name = table.target.name
    values = table.target.values
    n_rows = values.len() - values.null_count()
    if not n_rows:
        return Message("tables.no_labels", file=file, column=name)

    distinct = values.unique().drop_nulls()
    about = {"file": file, "column": name, "count": distinct.len(), "rows": n_rows}
    is_declared = table.roles.target in table.roles.categorical or values.dtype in (pl.Enum, pl.Boolean)
    if not is_declared:
        numbers = _as_numbers(distinct)
        if numbers is not None and looks_like_measurement(numbers.cast(pl.Float64).to_list(), n_rows):
            return Message("tables.target_is_measure", **about)
        if looks_like_identifier(distinct.len(), n_rows):
            return Message("tables.target_is_identifier", **about)
    if are_too_many_classes(distinct.len()):
        return Message("tables.too_many_classes", **about, limit=limits.MAX_CLASSES)
    return None


def _as_numbers(labels: pl.Series) -> pl.Series | None:
    """Return distinct labels as numbers, if nearly all are and none is a code."""
    if labels.dtype != pl.String:
        return labels
    if labels.len() < 4 or not labels.str.contains(r"\d").any() or labels.str.contains(CODE).any():
        return None

    present = labels.filter(~labels.str.to_lowercase().is_in(list(MISSING_AMONG_NUMBERS)))
    numbers = read_numbers(present, given=None, likely=".", points_are_decimal=True).values.drop_nulls()
    return numbers if numbers.len() >= 0.9 * present.len() else None
