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
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec

from sapwood import disk
from sapwood.app.problems import NotFound
from sapwood.app.stored import PredictedFile, StoredRun, StoredTable
from sapwood.language import Language

Stored = TypeVar("Stored", StoredRun, StoredTable)

_PRIVATE_FOLDER = 0o700
_PRIVATE_FILE = 0o600
_TABLE_ID = re.compile(r"[0-9a-f]{16}")
_RUN_NUMBER = re.compile(r"[0-9]{1,9}")


class Storage:
    def __init__(self, root: Path) -> None:
        disk.check_output(root / "run-0" / "result.json")
        root.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
        self.root = root
        # Windows refuses to replace a record while another thread is reading it.
        self._lock = threading.RLock()

    def tables(self) -> list[StoredTable]:
        """The newest first."""
        tables = self._read_all("table-*/table.json", StoredTable)
        return sorted(tables, key=lambda table: table.created, reverse=True)

    def table(self, id: str) -> StoredTable:
        if not _TABLE_ID.fullmatch(id):
            raise NotFound
        return self._read_one(f"table-{id}/table.json", StoredTable)

    def add_table(self, name: str, content: BinaryIO | None) -> StoredTable:
        """Without `content`, `name` is a built-in example's."""
        table = StoredTable(id=_random_name(), name=name, example=content is None)
        folder = self._table_folder(table)
        folder.mkdir(_PRIVATE_FOLDER)
        try:
            if content is not None:
                _copy_privately(content, folder / "data")
            self.save(table)
        except BaseException:
            shutil.rmtree(folder)
            raise
        return table

    def source(self, table: StoredTable) -> str:
        """Return the path by which a job reads a table."""
        if table.example:
            return f"example:{table.name}"
        return str(self._table_folder(table) / "data")

    def holds(self, table: StoredTable) -> bool:
        return self._record_path(table).exists()

    def runs(self) -> list[StoredRun]:
        """The newest first."""
        runs = self._read_all("run-*/app/run.json", StoredRun)
        return sorted(runs, key=lambda run: run.number, reverse=True)

    def runs_of(self, table: StoredTable) -> list[StoredRun]:
        return [run for run in self.runs() if run.table.id == table.id]

    def run(self, number: str) -> StoredRun:
        if not _RUN_NUMBER.fullmatch(number):
            raise NotFound
        return self._read_one(f"run-{number}/app/run.json", StoredRun)

    def add_run(self, table: StoredTable, lang: Language, cell: dict[str, Any] | None = None) -> StoredRun:
        last_number = max((run.number for run in self.runs()), default=0)
        run = StoredRun(number=last_number + 1, table=table, lang=lang, cell=cell)
        while True:
            try:
                self.folder(run).mkdir(_PRIVATE_FOLDER)
                break
            except FileExistsError:
                run.number += 1

        self.app_folder(run).mkdir()
        self.save(run)
        return run

    def folder(self, run: StoredRun) -> Path:
        return self.root / f"run-{run.number}"

    def app_folder(self, run: StoredRun) -> Path:
        return self.folder(run) / "app"

    def new_predictions_path(self, run: StoredRun, suffix: str) -> Path:
        return self.app_folder(run) / f"{_random_name()}{suffix}"

    def predictions_path(self, run: StoredRun, predicted: PredictedFile) -> Path:
        return self.app_folder(run) / Path(predicted.file).name

    @contextmanager
    def temporary_path(self, run: StoredRun, suffix: str = "") -> Iterator[Path]:
        """Yield a private file's name, which is free again afterwards."""
        path = self.app_folder(run) / f"{_random_name()}.part{suffix}"
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)

    @contextmanager
    def temporary_copy(self, run: StoredRun, content: BinaryIO) -> Iterator[Path]:
        with self.temporary_path(run) as path:
            _copy_privately(content, path)
            yield path

    def save(self, record: StoredRun | StoredTable) -> None:
        with self._lock:
            path = self._record_path(record)
            if not path.parent.exists():  # It was deleted meanwhile, and must not come back.
                raise NotFound
            disk.write_bytes(path, msgspec.json.encode(record))

    def delete(self, record: StoredRun | StoredTable) -> None:
        folder = self.folder(record) if isinstance(record, StoredRun) else self._table_folder(record)
        with self._lock:
            shutil.rmtree(folder)

    def _table_folder(self, table: StoredTable) -> Path:
        return self.root / f"table-{table.id}"

    def _record_path(self, record: StoredRun | StoredTable) -> Path:
        if isinstance(record, StoredRun):
            return self.app_folder(record) / "run.json"
        return self._table_folder(record) / "table.json"

    def _read_one(self, path: str, kind: type[Stored]) -> Stored:
        records = self._read_all(path, kind)
        if not records:
            raise NotFound
        return records[0]

    def _read_all(self, pattern: str, kind: type[Stored]) -> list[Stored]:
        """A damaged record, or one in a folder that someone has renamed or copied, is passed over."""
        records = []
        with self._lock:
            for path in self.root.glob(pattern):
                try:
                    record = msgspec.json.decode(path.read_bytes(), type=kind)
                except (OSError, msgspec.DecodeError):
                    continue
                if self._record_path(record) == path:
                    records.append(record)
        return records


def _random_name() -> str:
    return secrets.token_hex(8)


def _copy_privately(content: BinaryIO, path: Path) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, _PRIVATE_FILE)) as copy:
        shutil.copyfileobj(content, copy)
