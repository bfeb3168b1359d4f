"""How a table is read under the choices on its page."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from sapwood.app.records import Form, Table
from sapwood.columns import Level
from sapwood.data.files import Reading, ReadOptions, Roles, inspect_table, read_training
from sapwood.data.frames.targets import encode_target
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.options import parsing
from sapwood.workflow.jobs import Data
from sapwood.workflow.tuning import renamed

SINGLE_USES = ("weight", "group", "time")
_inspect = lru_cache(16)(inspect_table)


@dataclass(frozen=True)
class Preview:
    data: Data
    reading: Reading | None = None
    """None if the file cannot be read at all."""
    guessed: Reading | None = None
    """Before any column's type or use was changed."""
    rows: list[tuple[str | None, ...]] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    classes: dict[Level, int] = field(default_factory=dict)
    """The rows of each."""
    fault: Message | None = None
    """What would stop training."""


def key(*names: object) -> str:
    """Return columns or classes as a field's name or value, which survives the browser's rewriting of line breaks."""
    return json.dumps([str(name) for name in names])


def read_options(form: Form) -> ReadOptions:
    text = {name: form.get(name) or None for name in ("sheet", "encoding", "separator", "decimal", "date_order")}
    lists = {name: parsing.names(form.get(name, "")) for name in ("names", "missing")}
    return ReadOptions(**text, **lists, header={"yes": True, "no": False}.get(form.get("header", "")))  # type: ignore[arg-type]


def look_at(table: Table, source: str) -> Preview:
    preview = Preview(Data(source, name=None if table.example else table.name))
    try:
        with known_as(table.name, source):
            options = read_options(table.form)
            guessed = _inspect(source, options, Roles())[0]
            preview = replace(preview, reading=guessed, guessed=guessed)
            roles = _roles(table.form, source, options, guessed)
            reading, notes, head = _inspect(source, options, roles)
            data = replace(preview.data, options=options, roles=roles)
            notes = [renamed(note, source, data.name or source) for note in notes]
            preview = Preview(data, replace(reading, file=data.name or source), guessed, head.rows(), notes)
            _check_single_uses(table.form, reading)
            return replace(preview, classes=_classes(source, options, roles))
    except SapwoodError as error:
        return replace(preview, fault=error.message, notes=[note for note in preview.notes if note != error.message])


def forget() -> None:
    """Drop what is remembered of every table, since one has been deleted."""
    _inspect.cache_clear()
    _classes.cache_clear()


@contextmanager
def known_as(name: str, path: object) -> Iterator[None]:
    """Make errors speak of the person's own file, and not of our copy at `path`."""
    try:
        yield
    except SapwoodError as error:
        raise SapwoodError(renamed(error.message, str(path), name)) from None


def _roles(form: Form, source: str, options: ReadOptions, guessed: Reading) -> Roles:
    """Choices about columns that are not there, as after a change of sheet, do not count."""
    names = [column.name for column in guessed.columns]
    usual = next(column.name for column in guessed.columns if column.role == "target")
    target = next((name for name in names if key(name) == form.get("target")), usual)
    by_use: dict[str, list[str]] = {}
    for name in names:
        if name != target:
            by_use.setdefault(form.get(f"use{key(name)}", ""), []).append(name)
    roles = Roles(
        target=target,
        ignore=by_use.get("ignored", ()),
        categorical=[name for name in names if form.get(f"kind{key(name)}") == "category"],
        **{use: by_use[use][0] for use in SINGLE_USES if use in by_use},
    )
    if roles == Roles(target=usual):
        return Roles()
    used = {column.name for column in _inspect(source, options, roles)[0].columns if column.role == "feature"}
    wanted = used | set(by_use.get("feature", ()))
    return roles if wanted == used else replace(roles, features=[name for name in names if name in wanted])


def _check_single_uses(form: Form, reading: Reading) -> None:
    others = [column.name for column in reading.columns if column.role != "target"]
    for use in SINGLE_USES:
        if len(names := [name for name in others if form.get(f"use{key(name)}") == use]) > 1:
            raise SapwoodError("app.one_column_only", use=Message(f"tables.role_{use}"), names=names)


@lru_cache(16)
def _classes(source: str, options: ReadOptions, roles: Roles) -> dict[Level, int]:
    target = read_training(source, options, roles).target
    classes, y = encode_target(target, len(target))
    return dict(zip(classes.column.levels, np.bincount(y).tolist(), strict=True))
