"""Where tables and runs are kept. Every name on disk is made here; what a browser sends is only looked up among them.

run-1/              what `tune` writes
run-1/app/          the run's record, and what the app adds
table-5f0c…/        an uploaded file as `data`, and its record
"""

import os
import re
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import Any, BinaryIO, TypeVar

import msgspec

from sapwood import disk
from sapwood.app.records import Run, Table
from sapwood.language import Language

Record = TypeVar("Record", Run, Table)
_OWNER_ONLY = 0o700
_LONGEST_NAME = 150


class Gone(LookupError):
    """There is no such table, run or file, or there is no longer."""


def plain_name(uploaded: str) -> str:
    """Return a name to show, and to put in a script. It never names anything on this disk."""
    name = PureWindowsPath(uploaded).name
    return "".join(letter if letter.isprintable() or letter == "\u3000" else "_" for letter in name)[-_LONGEST_NAME:]


class Storage:
    def __init__(self, root: Path) -> None:
        disk.check_output(root / "run-0" / "result.json")
        root.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
        self.root = root
        # Windows refuses to replace a record while another thread is reading it.
        self._lock = threading.RLock()

    def tables(self) -> list[Table]:
        return sorted(self._records("table-*/table.json", Table), key=lambda table: -table.created)

    def table(self, id: str) -> Table:
        return self._record(r"[0-9a-f]{16}", id, f"table-{id}/table.json", Table)

    def add_table(self, name: str, content: BinaryIO | None) -> Table:
        """Without `content`, `name` is a built-in example's."""
        table = Table(secrets.token_hex(8), name, example=content is None)
        folder = self._table_folder(table)
        folder.mkdir(_OWNER_ONLY)
        try:
            if content is not None:
                _copy(content, folder / "data")
            self.save(table)
        except BaseException:
            shutil.rmtree(folder)
            raise
        return table

    def source(self, table: Table) -> str:
        return f"example:{table.name}" if table.example else str(self._table_folder(table) / "data")

    def holds(self, table: Table) -> bool:
        return self._record_path(table).exists()

    def runs(self) -> list[Run]:
        return sorted(self._records("run-*/app/run.json", Run), key=lambda run: -run.number)

    def run(self, number: str) -> Run:
        return self._record(r"[0-9]{1,9}", number, f"run-{number}/app/run.json", Run)

    def add_run(self, table: Table, lang: Language, cell: dict[str, Any] | None = None) -> Run:
        run = Run(max((each.number for each in self.runs()), default=0) + 1, table, lang, cell)
        while True:
            with suppress(FileExistsError):
                self.folder(run).mkdir(_OWNER_ONLY)
                break
            run.number += 1
        self.extras(run).mkdir()
        self.save(run)
        return run

    def folder(self, run: Run) -> Path:
        return self.root / f"run-{run.number}"

    def extras(self, run: Run) -> Path:
        return self.folder(run) / "app"

    @contextmanager
    def borrowed(self, run: Run, suffix: str = "") -> Iterator[Path]:
        """Yield a private file's name, which is free again afterwards."""
        path = self.extras(run) / f"{secrets.token_hex(8)}.part{suffix}"
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)

    @contextmanager
    def lent(self, run: Run, content: BinaryIO) -> Iterator[Path]:
        """Yield a copy of `content` that is not kept."""
        with self.borrowed(run) as path:
            _copy(content, path)
            yield path

    def save(self, record: Run | Table) -> None:
        with self._lock:
            path = self._record_path(record)
            if not path.parent.exists():  # It was deleted meanwhile, and must not come back.
                raise Gone
            disk.write_bytes(path, msgspec.json.encode(record))

    def delete(self, record: Run | Table) -> None:
        with self._lock:
            shutil.rmtree(self.folder(record) if isinstance(record, Run) else self._table_folder(record))

    def _table_folder(self, table: Table) -> Path:
        return self.root / f"table-{table.id}"

    def _record_path(self, record: Run | Table) -> Path:
        if isinstance(record, Run):
            return self.extras(record) / "run.json"
        return self._table_folder(record) / "table.json"

    def _record(self, form: str, key: str, place: str, kind: type[Record]) -> Record:
        for record in self._records(place, kind) if re.fullmatch(form, key) else ():
            return record
        raise Gone

    def _records(self, pattern: str, kind: type[Record]) -> list[Record]:
        """A damaged record, or one in a folder that someone has renamed or copied, is passed over."""
        records = []
        with self._lock:
            for path in self.root.glob(pattern):
                with suppress(OSError, msgspec.DecodeError):
                    record = msgspec.json.decode(path.read_bytes(), type=kind)
                    records += [record] * (self._record_path(record) == path)
        return records


def _copy(content: BinaryIO, path: Path) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as copy:
        shutil.copyfileobj(content, copy)
