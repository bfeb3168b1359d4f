"""Names, columns and values, as one dialect writes them."""

import math
import re
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import NoReturn

import sqlglot
from sqlglot import exp

from sapwood.columns import Column, Level
from sapwood.errors import SapwoodError
from sapwood.export.sql.dialects import Dialect
from sapwood.language.spelling import one_line


class Syntax:
    """Writes one query's names and values, and refuses those that the database cannot hold."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._generator = sqlglot.Dialect.get_or_raise(dialect.sqlglot).generator()
        self._string = cache(self._write_string)

    def identifier(self, name: str) -> str:
        pattern = self.dialect.unwritable_name
        if not name or "\0" in name or (pattern and re.search(pattern, name)):
            raise SapwoodError("export.sql_bad_name", dialect=self.dialect.title, name=one_line(name))
        return self._generator.generate(exp.to_identifier(name, quoted=True))

    def operand(self, column: Column) -> str:
        """Return a column of the table `t`, in the form that compares as it does in the model."""
        name = f"t.{self.identifier(column.name)}"
        if column.is_moment:
            return self.dialect.moment.format(name)
        if _is_text(column):
            return self.dialect.text.format(name)
        if any(map(_is_beyond_doubles, column.levels)):
            return name
        return self.dialect.number.format(name)

    def value(self, column: Column, value: float) -> str:
        """Return a tree's float as a literal to compare with `operand(column)`."""
        decoded = column.decode(value)
        if isinstance(decoded, datetime):
            return self.dialect.moment_literal.format(decoded.isoformat(" ", self.dialect.timespec))
        if _is_text(column):
            return self._string(f"{decoded}{self.dialect.text_ending}")
        if isinstance(decoded, int) and abs(decoded) < 2**63:
            return self._scalar(decoded)
        return self._exact_double(float(decoded))

    def levels(self, column: Column) -> list[str]:
        """Return a column's levels as results. A result has one type, so a mix of text and numbers is all text."""
        if _is_text(column):
            return [self._string(str(level)) for level in column.levels]
        return [self._scalar(level) for level in column.levels]

    def _scalar(self, value: Level) -> str:
        if isinstance(value, bool):
            return self.dialect.booleans[value]
        if isinstance(value, int):
            return str(value)
        return self._exact_double(float(value))

    def _exact_double(self, number: float) -> str:
        dialect = self.dialect
        if math.isinf(number):
            if dialect.infinity is None:
                self._refuse(number)
            return dialect.infinity.format("-" if number < 0 else "")
        if 0 < abs(number) < dialect.smallest_double:
            self._refuse(number)
        write = dialect.exact_double or dialect.double
        return write(number)

    def _write_string(self, text: str) -> str:
        if "\0" in text:
            self._refuse(text)
        quoted = self._generator.generate(exp.Literal.string(text))
        return self.dialect.string(text, quoted)

    def _refuse(self, value: Level) -> NoReturn:
        raise SapwoodError("export.sql_bad_value", dialect=self.dialect.title, value=one_line(value))


def _is_text(column: Column) -> bool:
    if not column.is_coded:
        return False
    # A category that is only ever tested for being missing has no levels, and may hold anything.
    return not column.levels or any(isinstance(level, str) for level in column.levels)


def _is_beyond_doubles(level: Level) -> bool:
    """Whether it is such as a double cannot stand for."""
    return isinstance(level, bool) or (isinstance(level, int) and abs(level) >= 2**53)


def select(columns: Sequence[str], source: str, kept: str = "t.*") -> str:
    """Return a SELECT that calls its source `t`, and adds some columns to those of it that are `kept`."""
    listed = ",\n  ".join([kept, *columns])
    return f"SELECT\n  {listed}\nFROM {source} AS t"


def named(expressions: Sequence[str], names: Sequence[str]) -> list[str]:
    return [f"{expression} AS {name}" for expression, name in zip(expressions, names, strict=True)]
