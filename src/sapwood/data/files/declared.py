"""Parquet and ARFF, which declare their columns' names and types."""

import io
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl

from sapwood import limits
from sapwood.data.files.content import Content, as_utf8, detect_encoding, undecodable
from sapwood.data.files.grid import LINE, Grid, label
from sapwood.data.files.options import Expected, ReadOptions
from sapwood.data.files.words import shorten
from sapwood.errors import SapwoodError

BATCH_CELLS = 2_500_000
_CELLS_LOADED_AT_ONCE = 10_000_000
_KEYWORD = re.compile(r"\s*(@\w+)\s+")
_TYPE = re.compile(r"""(?i)(@attribute (?:'.*?'|".*?"|\S+)\s+)(integer|real|numeric|date|string)\b.*""")
_REMARK = re.compile(r"(?<=\})\s*%[^}]*$")
_UNSPACED_LEVELS = re.compile(r"""(?i)(@attribute (?:'[^']*'|"[^"]*"|[^\s{'"]+))\{""")


class ParquetGrid(Grid):
    format = "parquet"
    declares_types = True

    def __init__(self, content: Content, options: ReadOptions, expected: Expected) -> None:
        super().__init__(content.name, options)
        self.content = content
        with self._explained():
            scan = pl.scan_parquet(content.source, glob=False, hive_partitioning=False)
            header = scan.collect_schema().names()
            self.name_columns(header)
            self.height = scan.select(pl.len()).collect().item()
        if not header:
            raise SapwoodError("tables.empty_file", file=self.name)
        if self.height > limits.MAX_ROWS:
            raise SapwoodError("tables.too_many_rows", file=self.name, limit=limits.MAX_ROWS)
        self.scan = scan.rename({name: label(position) for position, name in enumerate(header)})

    def batches(self) -> Iterator[pl.DataFrame]:
        rows = max(1000, BATCH_CELLS // len(self.names))
        for start in range(0, max(1, self.height), rows):
            with self._explained():
                frame = self.scan.slice(start, rows).collect()
            yield frame.with_columns(_row_numbers(start, frame.height))

    def load(self, as_text: Collection[int]) -> list[pl.Series]:
        # A few columns at a time: making a column contiguous copies it, and the whole table must not be held twice.
        step = max(1, _CELLS_LOADED_AT_ONCE // max(1, self.height))
        labels = list(map(label, range(len(self.names))))
        columns = []
        with self._explained():
            for start in range(0, len(labels), step):
                columns += self.scan.select(labels[start : start + step]).collect().rechunk().get_columns()
        return [*columns, _row_numbers(0, self.height)]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise SapwoodError("tables.damaged_parquet", file=self.name, reason=shorten(error)) from None


class ArffGrid(Grid):
    format = "arff"
    declares_types = True
    place_key = "tables.place_line"

    def __init__(self, content: Content, options: ReadOptions, expected: Expected) -> None:
        import arff

        super().__init__(content.name, options)
        self.encoding = options.encoding or detect_encoding(content, expected.names + expected.levels)
        content = as_utf8(content, self.encoding)
        self._line = 0
        try:
            with io.TextIOWrapper(content.open(), "utf-8-sig") as text:
                table = arff.load(self._lines(text), return_type=arff.DENSE_GEN)
                self.name_columns([name for name, _ in table["attributes"]])
                rows = [(*row, self._line) for row in table["data"]]
        except UnicodeDecodeError:
            raise undecodable(content, self.encoding) from None
        except SapwoodError:
            raise
        except (arff.ArffException, ValueError, IndexError):
            raise SapwoodError("tables.bad_arff", place=self.place(self._line), value=shorten(self._text)) from None
        schema = {label(position): _arff_type(kind) for position, (_, kind) in enumerate(table["attributes"])}
        self.frame = pl.DataFrame(rows, schema=schema | {LINE: pl.UInt32}, orient="row")

    def batches(self) -> Iterator[pl.DataFrame]:
        yield self.frame

    def _lines(self, text: io.TextIOWrapper) -> Iterator[str]:
        """Yield the lines, rewording what the parser refuses or, for integers, truncates."""
        self._text = ""
        for self._line, line in enumerate(text, 1):
            self._text = line.strip()
            if keyword := _KEYWORD.match(line):
                line = _UNSPACED_LEVELS.sub(r"\1 {", f"{keyword[1]} {line[keyword.end() :].strip()}")
                line = _REMARK.sub("", line)
                if keyword[1].lower() == "@relation":
                    line = "@relation table"
                elif not line.endswith("}") and (declared := _TYPE.fullmatch(line)):
                    line = declared[1] + ("string" if declared[2].lower() in ("date", "string") else "numeric")
            elif self._text.endswith(","):
                line = self._text[:-1]
            yield line


def _arff_type(kind: str | list[str | None]) -> Any:
    if isinstance(kind, list):
        return pl.Enum(list(dict.fromkeys(level for level in kind if level is not None)))
    return pl.String if kind == "STRING" else pl.Float64


def _row_numbers(start: int, count: int) -> pl.Series:
    return pl.int_range(start + 1, start + count + 1, dtype=pl.UInt32, eager=True).alias(LINE)
