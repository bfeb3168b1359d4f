"""Reading a new file, a batch at a time, by the types that a model was trained on."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from sapwood.columns import Column, Source
from sapwood.data.files.conventions import Conventions
from sapwood.data.files.converting import Converter
from sapwood.data.files.formats import open_grid, reading
from sapwood.data.files.grid import LINE, Grid
from sapwood.data.files.options import Expected, ReadOptions
from sapwood.data.files.words import match_names
from sapwood.data.files.writer import distinct_header
from sapwood.disk import AnyPath
from sapwood.errors import SapwoodError, suggestion
from sapwood.language import Message, abridged

_LEVELS_EXPECTED = 1000


@dataclass(frozen=True)
class Batch:
    original: pl.DataFrame
    """Every column of the file, as typed."""
    values: pl.DataFrame
    """The columns that the model needs, under its names and in its types."""


class NewTable:
    """The batches of a file. There is at least one, and `notes` is complete after the last."""

    def __init__(self, grid: Grid, header: list[str], converters: dict[int, Converter], notes: list[Message]) -> None:
        self._grid = grid
        self._header = distinct_header(header)
        self._converters = converters
        self._notes = notes

    @property
    def notes(self) -> list[Message]:
        grid = self._grid
        blank = [Message("tables.blank_rows", file=grid.short_name, count=grid.blank_rows)] * bool(grid.blank_rows)
        converted = [note for converter in self._converters.values() for note in converter.notes]
        return [*grid.notes, *self._notes, *grid.row_notes, *blank, *converted]

    def __iter__(self) -> Iterator[Batch]:
        with reading(self._grid.name):
            for frame in self._grid.batches():
                *cells, lines = frame.get_columns()
                values = {each.column.name: each.convert(cells[at], lines) for at, each in self._converters.items()}
                original = frame.drop(LINE)
                original.columns = self._header
                # A tree that is a single leaf needs no column, but still answers once for each row.
                yield Batch(original, pl.DataFrame(values) if values else pl.DataFrame(height=frame.height))


def read_new(
    source: AnyPath,
    options: ReadOptions,
    columns: Sequence[Column],
    needed: Collection[str],
    trained_on: Source,
    target: Column | None = None,
) -> NewTable:
    """Open a file for a model of `columns`, which tests the `needed` ones. With `target`, read the classes too."""
    wanted = [column for column in columns if column.name in needed] + ([target] if target else [])
    orders = _column_orders(columns, trained_on, target)
    known = tuple(dict.fromkeys(name for order in orders for name in order if name))
    levels = (level for column in columns for level in column.levels[:_LEVELS_EXPECTED] if isinstance(level, str))
    from_array = not trained_on.names and all(column.name == f"x{at}" for at, column in enumerate(columns, 1))
    made_up = trained_on.unnamed or from_array
    with reading(source):
        grid = open_grid(source, options, Expected(known, tuple(levels), tuple(map(len, orders)), made_up))
    positions = match_names((column.name for column in wanted), grid.names, known)
    header, notes = grid.header, []
    if not any(grid.header) or (made_up and not match_names([column.name for column in columns], grid.names)):
        order = next((order for order in orders if len(order) == len(grid.names)), None)
        if order is None and wanted:
            shortest = abridged(orders[1], 20)
            raise SapwoodError(
                "tables.wrong_width", file=grid.name, count=len(grid.names), width=len(orders[1]), names=shortest
            )
        positions = {name: at for at, name in enumerate(order or ())}
        header = header if any(header) else order or grid.names
        notes.append(Message("tables.by_position", file=grid.short_name))
    elif target and made_up and target.name not in positions and len(grid.names) == len(columns) + 1:
        positions[target.name] = len(columns)
    for column in wanted:
        if column.name not in positions:
            key = "tables.target_absent" if column is target else "tables.column_absent"
            spare = [name for name in grid.names if name not in known] or grid.names
            raise SapwoodError(key, file=grid.name, column=column.name, hint=suggestion(column.name, spare))
    conventions = Conventions(grid, trained_on)
    return NewTable(grid, header, {positions[column.name]: Converter(column, conventions) for column in wanted}, notes)


def _column_orders(columns: Sequence[Column], trained_on: Source, target: Column | None) -> list[list[str]]:
    """Return the columns that a file without a header may hold: all, all but the class, or the model's own."""
    own = [column.name for column in columns]
    label = target.name if target else trained_on.target
    everything = [label if name == trained_on.target else name for name in trained_on.names] or [*own, label]
    return [everything, [name for name in everything if name != label], own, [*own, label]]
