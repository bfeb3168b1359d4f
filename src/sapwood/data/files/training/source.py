"""What a model remembers of its training file, so as to read a new one in the same way."""

from typing import Any, Literal

from sapwood.columns import Source
from sapwood.data.files.training.features import FeatureChoice, used_columns
from sapwood.data.files.training.typed_table import TypedTable
from sapwood.data.files.values.columns import TypedColumn


def describe_source(table: TypedTable, choice: FeatureChoice) -> Source:
    used = used_columns(table, choice)
    return Source(
        names=tuple(table.raw.names),
        missing=table.conventions.missing,
        target=table.target.name,
        unnamed=not any(table.raw.header),
        decimal=_decimal_mark(table, used),
        date_order=_date_order(used),
        units=tuple((column.name, column.unit) for column in used if column.unit),
    )


def _decimal_mark(table: TypedTable, used: list[TypedColumn]) -> Literal["", ".", ","]:
    marks = {column.decimal_mark for column in used}
    if "," in marks:
        return ","
    if "." in marks:
        return "."
    # Points in a file of semicolons show that a new file's 1.234 is not a thousand and more.
    if table.raw.separator == ";" and table.conventions.likely_mark == ".":
        return "."
    return ""


def _date_order(used: list[TypedColumn]) -> Any:
    orders = {column.date_order for column in used if column.date_order}
    return orders.pop() if len(orders) == 1 else ""
