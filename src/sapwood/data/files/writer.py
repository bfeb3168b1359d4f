"""Writing tables a batch at a time: verbatim for programs, and made safe for spreadsheets."""

import codecs
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

import polars as pl

from sapwood.data.files.cells import as_text
from sapwood.data.files.grid import label
from sapwood.data.files.sheets import sheet_sink
from sapwood.data.files.words import fold, unique_names
from sapwood.disk import AnyPath, atomic_path
from sapwood.errors import SapwoodError

Sink = Callable[[pl.DataFrame, list[str]], None]
"""Takes a batch whose columns are called by their `label`, and the header."""

_REPEAT = "\u2063"
"""An invisible mark. From it on, a column's name only serves to tell it from another with the same header."""
_FORMULA = r"^[\s\x00]*[-+=@＝＋－＠]|^[\t\r]"
_HARMLESS = r"^ *(?:[-+]\p{Sc}?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)? ?[%\p{Sc}]?|[-+]) *$"
_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t", "": ","}


class TableWriter:
    """Writes `path` whole or not at all, in the format that its suffix names. None stands for standard output."""

    def __init__(self, path: AnyPath | None) -> None:
        self.path = None if path is None or str(path) == "-" else Path(path)
        self.suffix = self.path.suffix.lower() if self.path else ""
        if self.suffix not in (*_SEPARATORS, ".xlsx", ".parquet"):
            raise SapwoodError("tables.unknown_output", path=str(path))

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._sink = _csv_sink(_print, ",", False) if self.path is None else self._open(stack, self.path)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)

    def write(self, frame: pl.DataFrame) -> None:
        header = [name.partition(_REPEAT)[0] for name in frame.columns]
        self._sink(pl.DataFrame({label(at): column for at, column in enumerate(frame.iter_columns())}), header)

    def _open(self, stack: ExitStack, path: Path) -> Sink:
        temporary = stack.enter_context(atomic_path(path))
        if self.suffix in _SEPARATORS:
            file = stack.enter_context(temporary.open("wb"))
            return _csv_sink(file.write, _SEPARATORS[self.suffix], not path.as_posix().startswith("/dev/"))
        # Beside the output rather than in the system's folder, which may be small or kept in memory.
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(".part", ".sapwood.", temporary.parent)))
        sink: AbstractContextManager[Sink]
        sink = sheet_sink(temporary, scratch, path) if self.suffix == ".xlsx" else _parquet_sink(temporary, scratch)
        return stack.enter_context(sink)


def write_table(frame: pl.DataFrame, path: AnyPath | None) -> None:
    with TableWriter(path) as writer:
        writer.write(frame)


def append_columns(original: pl.DataFrame, added: Mapping[str, pl.Series]) -> pl.DataFrame:
    """Return `original` with more columns. An input column called `note` makes way by becoming `note_input`."""
    claimed = set(map(fold, added))
    taken = {*original.columns, *added}
    columns = {}
    for column in original.iter_columns():
        name = column.name
        header = name.partition(_REPEAT)[0]
        if header in added or fold(header) in claimed:
            name = header
            while name in taken or name == header:
                name += "_input"
            taken.add(name)
        columns[name] = column
    return pl.DataFrame(columns | dict(added))


def distinct_header(header: Sequence[str]) -> list[str]:
    """Return names that a frame accepts, and that a `TableWriter` turns back into `header`."""
    names: dict[str, None] = {}
    for position, name in enumerate(header, 1):
        names[f"{name}{_REPEAT}{position}" if name in names or not name else name] = None
    return list(names)


def _print(data: bytes) -> None:
    sys.stdout.flush()
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:  # A notebook's output takes only text.
        sys.stdout.write(data.decode())


def _csv_sink(write: Callable[[bytes], object], separator: str, for_spreadsheet: bool) -> Sink:
    started = False

    def write_rows(frame: pl.DataFrame) -> None:
        frame = pl.DataFrame([_csv_column(column, for_spreadsheet) for column in frame.iter_columns()])
        write(frame.write_csv(include_header=False, separator=separator).encode())

    def sink(frame: pl.DataFrame, header: list[str]) -> None:
        nonlocal started
        if not started:
            # Without the mark, Excel reads the file in the local code page.
            write(codecs.BOM_UTF8 if for_spreadsheet else b"")
            write_rows(pl.DataFrame([header], schema=frame.columns, orient="row"))
            started = True
        for piece in frame.iter_slices(100_000):
            write_rows(piece)

    return sink


def _csv_column(column: pl.Series, for_spreadsheet: bool) -> pl.Series:
    if column.dtype.is_numeric() and not (for_spreadsheet and column.dtype.is_float() and column.is_infinite().any()):
        return column
    text = as_text(column)
    if for_spreadsheet and (suspect := text.str.contains(_FORMULA).fill_null(False)).any():
        formulas = suspect & ~text.str.contains(_HARMLESS)
        text = ("'" + text).zip_with(formulas, text).alias(column.name) if formulas.any() else text
    # Polars writes an empty text in quotes, to tell it from a null.
    return text.set(blank, None) if (blank := (text == "").fill_null(False)).any() else text


@contextmanager
def _parquet_sink(path: Path, scratch: Path) -> Iterator[Sink]:
    """Polars cannot add to a Parquet file, so batches wait on disk and are then streamed into one."""
    parts: list[Path] = []
    names: dict[str, str] = {}

    def sink(frame: pl.DataFrame, header: list[str]) -> None:
        distinct = header if len(set(header)) == len(header) and all(header) else unique_names(header)
        names.update(zip(frame.columns, distinct, strict=True))
        parts.append(scratch / f"{len(parts)}.parquet")
        with parts[-1].open("wb") as file:
            frame.write_parquet(file, compression="lz4")

    try:
        yield sink
        whole = pl.scan_parquet(parts, glob=False, hive_partitioning=False) if parts else pl.LazyFrame()
        with path.open("wb") as file:
            whole.rename(names).sink_parquet(file)
    except pl.exceptions.ComputeError as error:
        if "os error" in str(error):
            raise OSError(str(error)) from error
        raise
