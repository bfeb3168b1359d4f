"""Writing Parquet. Polars cannot add to such a file, so batches wait on disk and are then streamed into one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from sapwood.data.files.names import unique_names
from sapwood.data.files.writing.sink import Sink


@contextmanager
def open_parquet(path: Path, scratch: Path) -> Iterator[Sink]:
    sink = _ParquetSink(scratch)
    try:
        yield sink
        sink.join_parts(path)
    except pl.exceptions.ComputeError as error:
        if "os error" in str(error):
            raise OSError(str(error)) from error
        raise


class _ParquetSink:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._parts: list[Path] = []
        self._final_names: dict[str, str] = {}

    def write(self, frame: pl.DataFrame, header: list[str]) -> None:
        is_usable = all(header) and len(set(header)) == len(header)
        names = header if is_usable else unique_names(header)
        self._final_names.update(zip(frame.columns, names, strict=True))

        part = self._scratch / f"{len(self._parts)}.parquet"
        self._parts.append(part)
        with part.open("wb") as file:
            frame.write_parquet(file, compression="lz4")

    def join_parts(self, path: Path) -> None:
        whole = pl.scan_parquet(self._parts, glob=False, hive_partitioning=False) if self._parts else pl.LazyFrame()
        with path.open("wb") as file:
            whole.rename(self._final_names).sink_parquet(file)
