"""The columns that say something of each row without being learnt from: its weight, its group and its time.

A group or a time that was only guessed may have blanks, since the user never promised otherwise.
"""

import polars as pl

from sapwood.data.files.training.typed_table import TypedTable
from sapwood.data.files.values.columns import TypedColumn
from sapwood.data.files.values.native import as_text
from sapwood.errors import SapwoodError


def weight_column(table: TypedTable) -> pl.Series | None:
    if table.roles.weight is None:
        return None
    column = table.columns[table.roles.weight]
    _refuse_missing(table, column, "weight")

    values = column.values if column.kind == "number" else as_text(column.values)
    weights = values.cast(pl.Float64, strict=False)
    valid = (weights.is_finite() & (weights >= 0)).fill_null(False)
    _refuse_any("tables.bad_weight", table, column, ~valid)
    if not (weights > 0).any():
        raise SapwoodError("tables.zero_weights", file=table.raw.name, column=column.name)
    return weights.alias(column.name)


def group_column(table: TypedTable) -> pl.Series | None:
    if table.roles.group is None:
        return None
    column = table.columns[table.roles.group]
    if table.roles.group not in table.roles.leaks:
        _refuse_missing(table, column, "group")
    return column.values.alias(column.name)


def time_column(table: TypedTable) -> pl.Series | None:
    if table.roles.time is None:
        return None
    column = table.columns[table.roles.time]
    if column.kind not in ("number", "date", "datetime"):
        _refuse_any("tables.bad_time", table, column, column.values.is_not_null())
    if table.roles.time not in table.roles.leaks:
        _refuse_missing(table, column, "time")
    return column.values.alias(column.name)


def _refuse_missing(table: TypedTable, column: TypedColumn, option: str) -> None:
    _refuse_any("tables.role_missing", table, column, column.values.is_null(), option=option)


def _refuse_any(key: str, table: TypedTable, column: TypedColumn, culprits: pl.Series, **details: object) -> None:
    if culprits.any():
        row = culprits.arg_true()[0]
        value = as_text(column.values.slice(row, 1))[0]
        raise table.raw.cell_error(key, table.lines[row], column.name, value, **details)
