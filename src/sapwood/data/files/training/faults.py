"""What stops a file from being learnt from."""

import polars as pl

from sapwood import limits
from sapwood.data.files.training.features import FeatureChoice
from sapwood.data.files.training.typed_table import TypedTable
from sapwood.data.files.values.numbers import CODE, read_numbers
from sapwood.data.files.words import MISSING_AMONG_NUMBERS
from sapwood.language import Message

_FEW_CLASSES = 20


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
    values = table.target.values
    rows = values.len() - values.null_count()
    if not rows:
        return Message("tables.no_labels", file=table.raw.name, column=table.target.name)
    distinct = values.unique().drop_nulls()
    about = {"file": table.raw.name, "column": table.target.name, "count": distinct.len(), "rows": rows}
    if table.roles.target not in table.roles.categorical and values.dtype not in (pl.Enum, pl.Boolean):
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
