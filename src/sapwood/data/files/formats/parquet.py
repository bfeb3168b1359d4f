"""Parquet, read through Polars a part at a time."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import polars as pl

from sapwood.data.files.content import FileContent
from sapwood.data.files.options import ModelHints, ReadOptions
from sapwood.data.files.raw_table import RawTable, line_numbers, working_name, working_names
from sapwood.data.words import shorten
from sapwood.errors import SapwoodError

BATCH_CELLS = 2_500_000
_FEWEST_BATCH_ROWS = 1000
_CELLS_LOADED_AT_ONCE = 10_000_000


class ParquetTable(RawTable):
    format = "parquet"
    title = "Parquet"
    declares_types = True
    keeps_numeric_labels = True

    @staticmethod
    def has_signature(head: bytes, name: str) -> bool:
        # A text file may start with the same four characters.
        return head.startswith(b"PAR1") and (b"\0" in head or name.lower().endswith(".parquet"))

    def __init__(self, content: FileContent, options: ReadOptions, hints: ModelHints) -> None:
        super().__init__(content, options, hints)
        self._content = content  # The copy of a pipe is deleted with its content.
        with self._explain_damage():
            scan = pl.scan_parquet(content.source, glob=False, hive_partitioning=False)
            header = scan.collect_schema().names()
            self.name_columns(header)
            self._height = scan.select(pl.len()).collect().item()
        self.check_height(self._height)
        self._scan = scan.rename({name: working_name(position) for position, name in enumerate(header)})

    def batches(self) -> Iterator[pl.DataFrame]:
        batch_rows = max(_FEWEST_BATCH_ROWS, BATCH_CELLS // len(self.names))
        for start in range(0, max(1, self._height), batch_rows):
            with self._explain_damage():
                frame = self._scan.slice(start, batch_rows).collect()
            yield frame.with_columns(line_numbers(start + 1, frame.height))

    def load(self, keep_as_text: Collection[int]) -> list[pl.Series]:
        # A few columns at a time: making a column contiguous copies it, and the whole table must not be held twice.
        step = max(1, _CELLS_LOADED_AT_ONCE // max(1, self._height))
        names = working_names(len(self.names))
        columns = []
        with self._explain_damage():
            for start in range(0, len(names), step):
                part = self._scan.select(names[start : start + step])
                columns += part.collect().rechunk().get_columns()
        return [*columns, line_numbers(1, self._height)]

    @contextmanager
    def _explain_damage(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise SapwoodError("tables.damaged_parquet", file=self.name, reason=shorten(error)) from None
