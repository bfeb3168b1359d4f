"""How each database writes names and values, and what makes it compare them as the model does."""

import math
import re
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import cache
from typing import Literal, NoReturn

import sqlglot
from sqlglot import exp

from sapwood.columns import Column, Level
from sapwood.errors import SapwoodError
from sapwood.language.spelling import one_line


@dataclass(frozen=True)
class Dialect:
    """The templates take a column or a literal. Those of columns yield NULL for a missing value."""

    title: str
    sqlglot: str
    number: str
    """A column as a double, so that float32, decimal and huge whole numbers compare as in the model."""
    moment: str = "CAST({0} AS TIMESTAMP)"
    text: str = "{0}"
    """A column under an exact collation, where the default one would merge AA with Aa."""
    moment_literal: str = "TIMESTAMP '{0}'"
    infinity: str | None = "CAST('{0}Infinity' AS DOUBLE)"
    booleans: tuple[str, str] = ("FALSE", "TRUE")
    fence: str = ""
    """Ends a subquery that the planner must not copy into each use of its columns."""
    scores: Literal["correlated", "excluded", "returned"] = "returned"
    """How C4.5's scores are kept out of the result, and apart from any columns of the table that are named alike."""
    deepest_case: int = 20
    deepest_sum: int = 150
    """In places on a parser's stack: see `sql_sums`."""


# SQLite has no date type. `datetime` brings ISO text to UTC, but would round the fraction, so that is put back after.
_SQLITE_MOMENT = (
    "datetime(substr({0}, 1, 19) || ltrim(substr({0}, 20), '.0123456789'))"
    " || substr(printf('%.6f', '0' || substr({0}, 20)), 2)"
)

DIALECTS = {
    "sqlite": Dialect(
        "SQLite",
        "sqlite",
        number="CAST(NULLIF({0}, '') AS REAL)",
        moment=_SQLITE_MOMENT,
        text="{0} COLLATE BINARY",
        moment_literal="'{0}'",
        infinity="{0}9e999",
        booleans=("0", "1"),
        fence="LIMIT -1 OFFSET 0",
        scores="correlated",
        deepest_case=10,
        deepest_sum=60,
    ),
    "postgres": Dialect(
        "PostgreSQL",
        "postgres",
        number="NULLIF({0}::float8, 'NaN')",
        infinity="'{0}Infinity'::float8",
        fence="OFFSET 0",
        scores="correlated",
    ),
    "mysql": Dialect(
        "MySQL",
        "mysql",
        number="({0} + 0e0)",
        moment="CAST({0} AS DATETIME(6))",
        text="CAST(CONVERT({0} USING utf8mb4) AS BINARY)",
        infinity=None,
        fence="LIMIT 18446744073709551615",
    ),
    "duckdb": Dialect("DuckDB", "duckdb", number="NULLIF(CAST({0} AS DOUBLE), 'NaN')", scores="excluded"),
    "sqlserver": Dialect(
        "SQL Server",
        "tsql",
        number="CAST({0} AS FLOAT)",
        moment="CAST({0} AS DATETIME2)",
        # Even a binary collation ignores trailing spaces, so both sides get a last character that is not one.
        text="(CAST({0} AS NVARCHAR(MAX)) + N'|') COLLATE Latin1_General_100_BIN2",
        moment_literal="CAST('{0}' AS DATETIME2)",
        infinity=None,
        booleans=("0", "1"),
        deepest_case=9,
    ),
    "spark": Dialect("Spark", "spark", number="NANVL(CAST({0} AS DOUBLE), NULL)"),
    "bigquery": Dialect(
        "BigQuery",
        "bigquery",
        number="IF(IS_NAN(CAST({0} AS FLOAT64)), NULL, CAST({0} AS FLOAT64))",
        moment="CAST({0} AS DATETIME)",
        moment_literal="DATETIME '{0}'",
        infinity="CAST('{0}inf' AS FLOAT64)",
    ),
}
_UNWRITABLE_NAMES = {"spark": r"\$\{", "bigquery": r"[`\\\r\n]"}
_POSTGRES_NAME_BYTES = 63


class Speller:
    """Writes one query's names and values."""

    def __init__(self, name: str) -> None:
        self.name, self.dialect = name, DIALECTS[name]
        self._generator = sqlglot.Dialect.get_or_raise(self.dialect.sqlglot).generator()
        self.string = cache(self._string)

    def identifier(self, name: str) -> str:
        if not name or "\0" in name or re.search(_UNWRITABLE_NAMES.get(self.name, "\0"), name):
            raise SapwoodError("export.sql_bad_name", dialect=self.dialect.title, name=one_line(name))
        return self._generator.generate(exp.to_identifier(name, quoted=True))

    def folded(self, name: str) -> object:
        """Two names with one result are the same name to the database."""
        return name.encode()[:_POSTGRES_NAME_BYTES] if self.name == "postgres" else name.lower()

    def operand(self, column: Column) -> str:
        dialect, name = self.dialect, f"t.{self.identifier(column.name)}"
        if column.kind in ("date", "datetime"):
            return dialect.moment.format(name)
        if _is_text(column):
            return dialect.text.format(name)
        return name if _is_exact(column) else dialect.number.format(name)

    def value(self, column: Column, value: float) -> str:
        """Return a tree's float as a literal to compare with `operand(column)`."""
        decoded = column.decode(value)
        if isinstance(decoded, datetime):
            text = decoded.isoformat(" ", "microseconds" if self.name == "sqlite" else "auto")
            return self.dialect.moment_literal.format(text)
        if _is_text(column):
            return self.string(f"{decoded}|" if self.name == "sqlserver" else str(decoded))
        return self._scalar(decoded) if isinstance(decoded, int) and abs(decoded) < 2**63 else self._double(decoded)

    def classes(self, target: Column) -> list[str]:
        """A result has one type, so classes that mix text with numbers all become text."""
        if _is_text(target):
            return [self.string(str(level)) for level in target.levels]
        return [self._scalar(level) for level in target.levels]

    def share(self, share: float) -> str:
        """Return a double. A plain 0.5 would be a decimal, whose products some databases round."""
        text = repr(share).removesuffix(".0")
        return f"{text}::float8" if self.name == "postgres" else text if "e" in text else f"{text}e0"

    def _scalar(self, value: Level) -> str:
        if isinstance(value, bool):
            return self.dialect.booleans[value]
        return str(value) if isinstance(value, int) else self._double(value)

    def _double(self, value: Level) -> str:
        number = float(value)
        if math.isinf(number):
            return (self.dialect.infinity or self._refuse(number)).format("-" if number < 0 else "")
        if self.name == "sqlserver" and 0 < abs(number) < 2.3e-308:
            self._refuse(number)
        return _for_sqlite(number) if self.name == "sqlite" else self.share(number)

    def _string(self, text: str) -> str:
        if "\0" in text:
            self._refuse(text)
        if self.name == "mysql" and ("\\" in text or not text.isprintable()):
            # Whether a backslash escapes depends on the server's mode. Hexadecimal means one thing in all.
            return f"CONVERT(X'{text.encode().hex()}' USING utf8mb4)"
        if self.name == "sqlserver":
            # A backslash before a line break would join the lines, and a line that reads GO would end the batch.
            quoted = self._generator.generate(exp.National(this=text))
            return re.sub(r"[\r\n]", lambda found: f"' + NCHAR({ord(found[0])}) + N'", quoted)
        quoted = self._generator.generate(exp.Literal.string(text))
        if self.name == "mysql" and not text.isascii():
            return f"CONVERT({quoted} USING utf8mb4)"
        # Spark substitutes variables even inside a string.
        return quoted.replace("${", "\\u0024{") if self.name == "spark" else quoted

    def _refuse(self, value: Level) -> NoReturn:
        raise SapwoodError("export.sql_bad_value", dialect=self.dialect.title, value=one_line(value))


def _is_text(column: Column) -> bool:
    """A category that is only ever tested for being missing has no levels, and may hold anything."""
    return column.kind == "category" and (not column.levels or any(isinstance(each, str) for each in column.levels))


def _is_exact(column: Column) -> bool:
    """Whether the levels are such as a double cannot stand for."""
    return any(isinstance(each, bool) or (isinstance(each, int) and abs(each) >= 2**53) for each in column.levels)


def _for_sqlite(number: float) -> str:
    """SQLite can misread a decimal by one bit. Where it might, write a whole number times powers of two."""
    text = repr(number)
    is_short = float(f"{number:.15g}") == number and 1e-7 < abs(number) < 1e22
    if not number or (is_short and abs(Fraction(text) - Fraction(number)) < 0.49 * math.ulp(number)):
        return text
    fraction, exponent = math.frexp(number)
    sign, (wholes, rest) = "*" if exponent > 53 else "/", divmod(abs(exponent - 53), 62)
    factors = "".join(f" {sign} {2**power}" for power in [62] * wholes + [rest])
    return f"(CAST({int(fraction * 2**53)} AS REAL){factors} /* {text} */)"
