"""What stops a file from being learnt from."""

import polars as pl

from sapwood import limits
from sapwood.data.files.training.features import FeatureChoice
from sapwood.data.files.training.typed_table import TypedTable
from sapwood.data.files.values.numbers import CODE, read_numbers
from sapwood.data.words import MISSING_AMONG_NUMBERS
from sapwood.language import Message
from sapwood.targets.classes.checks import are_too_many_classes, looks_like_identifier, looks_like_measurement


def find_faults(table: TypedTable, choice: FeatureChoice) -> list[Message]:
    file = table.raw.name
    if not table.n_rows:
        return [Message("tables.no_rows", file=file)]
    if len(table.columns) == 1:
        return [Message("tables.one_column", file=file)]

    faults = []
    target_fault = _target_fault(table)
    if target_fault:
        faults.append(target_fault)
    faults += _unreadable_columns(table, choice)
    if not choice.features:
        faults.append(Message("tables.no_features", file=file, target=table.target.name))
    for position in choice.features:
        if _has_too_many_levels(table, position):
            name = table.columns[position].name
            faults.append(Message("tables.too_many_levels", file=file, column=name, limit=limits.MAX_LEVELS))
    return faults


def _unreadable_columns(table: TypedTable, choice: FeatureChoice) -> list[Message]:
    """Return why any column that has a role cannot be read."""
    needed = {*choice.features, table.roles.weight, table.roles.group, table.roles.time}
    columns = (column for position, column in enumerate(table.columns) if position in needed)
    return [column.problem.message for column in columns if column.problem]


def _has_too_many_levels(table: TypedTable, position: int) -> bool:
    column = table.columns[position]
    if column.kind != "category" and position not in table.roles.categorical:
        return False
    return column.values.len() > limits.MAX_LEVELS and column.values.n_unique() > limits.MAX_LEVELS


def _target_fault(table: TypedTable) -> Message | None:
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
