"""Reading a table to learn from, or to look at."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from sapwood import limits
from sapwood.columns import Source
from sapwood.data.files.cells import as_text
from sapwood.data.files.kinds import Typed
from sapwood.data.files.options import ReadOptions, Roles
from sapwood.data.files.reading import Reading
from sapwood.data.files.table import Table
from sapwood.data.files.targets import target_fault
from sapwood.disk import AnyPath
from sapwood.errors import SapwoodError
from sapwood.language import Message

PREVIEW_ROWS = 20


@dataclass(frozen=True)
class TrainingTable:
    """The labelled rows of a file."""

    features: pl.DataFrame
    categorical: tuple[str, ...]
    """The features that hold numbers but were declared categorical."""
    target: pl.Series
    weight: pl.Series | None
    group: pl.Series | None
    time: pl.Series | None
    rows: pl.Series | None
    """Where each row is in the frame that `read_table` gives, or None if every row is labelled."""
    source: Source
    notes: list[Message]
    reading: Reading


def read_table(
    source: AnyPath,
    *,
    target: str | None = None,
    categorical: Sequence[str] = (),
    features: Sequence[str] = (),
    ignore: Sequence[str] = (),
    **options: Any,
) -> pl.DataFrame:
    """Read a CSV, Excel, Parquet or ARFF file as the commands read it, keeping every row and column.

    Args:
        source: A path, "-" for standard input, "example:iris" or "example:lenses".
        target: A column to keep as class labels, as they were typed.
        categorical: Columns in which to look for no dates, amounts or missing-value words. Whole numbers stay numbers.
        features: If given, other columns that cannot be read as one type are left as text instead of refused.
        ignore: Columns to leave as text if they cannot be read as one type.
        **options: `names`, `sheet`, `encoding`, `separator`, `decimal`, `missing`, `header` and `date_order`.
    """
    roles = Roles(target=target, categorical=categorical, features=features, ignore=ignore)
    table = Table(source, ReadOptions(**options), roles, default_target=False)
    for position, column in enumerate(table.columns):
        if column.problem and position not in table.ignored and (not table.chosen or position in table.chosen):
            raise column.problem
    return pl.DataFrame({column.name: column.values for column in table.columns})


def read_training(source: AnyPath, options: ReadOptions, roles: Roles) -> TrainingTable:
    table = Table(source, options, roles)
    table.choose_features()
    for fault in _faults(table):
        raise SapwoodError(fault)
    assert table.target is not None
    notes, reading, origin = _notes(table), table.reading(), table.source()
    labels = table.columns[table.target].values
    rows = labels.is_not_null().arg_true() if labels.has_nulls() else None
    for column in table.columns:
        # One at a time, so that the table is never held twice.
        column.values = column.values.rechunk() if rows is None else column.values.gather(rows)
    if rows is not None:
        table.lines = table.lines.gather(rows)
    features = [table.columns[position] for position in table.features]
    declared = [table.columns[position] for position in table.features if position in table.categorical]
    return TrainingTable(
        features=pl.DataFrame({column.name: column.values for column in features}),
        categorical=tuple(column.name for column in declared if column.kind == "number"),
        target=_named(table.columns[table.target]),
        weight=None if table.weight is None else _weights(table, table.columns[table.weight]),
        group=None if table.group is None else _complete(table, table.columns[table.group], "group"),
        time=None if table.time is None else _times(table, table.columns[table.time]),
        rows=rows,
        source=origin,
        notes=notes,
        reading=reading,
    )


def inspect_table(source: AnyPath, options: ReadOptions, roles: Roles) -> tuple[Reading, list[Message], pl.DataFrame]:
    """Return how a file is read, the notes, which include whatever would stop training, and its first rows as text."""
    table = Table(source, options, roles)
    table.choose_features()
    preview = pl.DataFrame({column.name: as_text(column.values.head(PREVIEW_ROWS)) for column in table.columns})
    return table.reading(), _notes(table) + _faults(table), preview


def _faults(table: Table) -> list[Message]:
    file = table.grid.name
    if table.lines.is_empty():
        return [Message("tables.no_rows", file=file)]
    if len(table.columns) == 1:
        return [Message("tables.one_column", file=file)]
    assert table.target is not None
    target = table.columns[table.target]
    faults = [target_fault(file, target.name, target.values, table.target in table.categorical)]
    faults += table.problems()
    if not table.features:
        faults.append(Message("tables.no_features", file=file, target=target.name))
    for position in table.features:
        column = table.columns[position]
        categories = column.kind == "category" or position in table.categorical
        if categories and column.values.len() > limits.MAX_LEVELS and column.values.n_unique() > limits.MAX_LEVELS:
            faults.append(Message("tables.too_many_levels", file=file, column=column.name, limit=limits.MAX_LEVELS))
    return [fault for fault in faults if fault]


def _notes(table: Table) -> list[Message]:
    assert table.target is not None
    target = table.columns[table.target]
    count = target.values.null_count()
    return table.notes() + [Message("tables.unlabelled", column=target.name, count=count)] * bool(count)


def _named(column: Typed) -> pl.Series:
    return column.values.alias(column.name)


def _refuse_any(table: Table, column: Typed, culprits: pl.Series, key: str, **values: object) -> None:
    if culprits.any():
        row = culprits.arg_true()[0]
        raise table.conventions.refusal(
            key, column.name, table.lines, (row, as_text(column.values[row : row + 1])[0]), **values
        )


def _complete(table: Table, column: Typed, option: str) -> pl.Series:
    _refuse_any(table, column, column.values.is_null(), "tables.role_missing", option=option)
    return _named(column)


def _weights(table: Table, column: Typed) -> pl.Series:
    _complete(table, column, "weight")
    numbers = (column.values if column.kind == "number" else as_text(column.values)).cast(pl.Float64, strict=False)
    _refuse_any(table, column, ~(numbers.is_finite() & (numbers >= 0)).fill_null(False), "tables.bad_weight")
    if not (numbers > 0).any():
        raise SapwoodError("tables.zero_weights", file=table.grid.name, column=column.name)
    return numbers.alias(column.name)


def _times(table: Table, column: Typed) -> pl.Series:
    if column.kind not in ("number", "date", "datetime"):
        _refuse_any(table, column, column.values.is_not_null(), "tables.bad_time")
    return _complete(table, column, "time")
