"""A whole table in memory, with a type and a role for every column."""

import re
from collections.abc import Sequence

import polars as pl

from sapwood import limits
from sapwood.columns import Source
from sapwood.data.files.cells import as_text
from sapwood.data.files.conventions import Conventions
from sapwood.data.files.formats import open_grid, reading
from sapwood.data.files.identifiers import identifier_reason, is_identifier_name
from sapwood.data.files.kinds import Typed, Typist
from sapwood.data.files.options import Expected, ReadOptions, Roles
from sapwood.data.files.reading import ColumnReading, Reading, Role
from sapwood.data.files.records import NO_SEPARATOR
from sapwood.data.files.words import PADDING, match_names, shorten
from sapwood.disk import AnyPath
from sapwood.errors import SapwoodError, suggestion
from sapwood.language import Message, abridged

_SAMPLES = 4
_WIDEST_ASIDE = 10
_CELLS_SAMPLED = 500
_REMARKS = re.compile(r"(?i)(remarks?|notes?|comments?|memo|备注|備註|备注说明|说明|注释|附注)[ \d]*")


class Table:
    """Roles are held as positions in `columns`."""

    def __init__(self, source: AnyPath, options: ReadOptions, roles: Roles, default_target: bool = True) -> None:
        with reading(source):
            self.grid = open_grid(source, options, Expected())
            self._find_roles(roles, default_target)
            *raw, self.lines = self.grid.load(self.categorical | _present(self.target))
        if self.lines.len() > limits.MAX_ROWS:
            raise SapwoodError("tables.too_many_rows", file=self.grid.name, limit=limits.MAX_ROWS)
        self.conventions = Conventions(self.grid)
        typist = Typist(self.conventions, self.lines)
        self.columns: list[Typed] = []
        raw.reverse()
        for position, name in enumerate(self.grid.names):
            declared = position in self.categorical
            read = typist.labels if position == self.target else typist.categories if declared else typist.feature
            # Popped, so that each column's text is freed as soon as it is typed.
            self.columns.append(read(name, raw.pop()))
        self.left_out: dict[int, str] = {}
        self.features: list[int] = []

    def _find_roles(self, roles: Roles, default_target: bool) -> None:
        single = {"target": roles.target, "weight": roles.weight, "group": roles.group, "time": roles.time}
        self.target, self.weight, self.group, self.time = (
            None if name is None else self._positions(option, [name])[0] for option, name in single.items()
        )
        self.chosen = set(self._positions("features", roles.features))
        self.ignored = set(self._positions("ignore", roles.ignore))
        self.categorical = set(self._positions("categorical", roles.categorical))
        if self.target is None and default_target:
            self.target = self._last_column()
        others = {"weight": _present(self.weight), "group": _present(self.group), "time": _present(self.time)}
        for option, positions in (others | {"features": self.chosen, "ignore": self.ignored}).items():
            if self.target is not None and self.target in positions:
                name = self.grid.names[self.target]
                raise SapwoodError("tables.target_has_two_roles", file=self.grid.name, column=name, option=option)

    def _positions(self, option: str, wanted: Sequence[str]) -> list[int]:
        found = {name: match_names([name], self.grid.names).get(name) for name in set(wanted) - set(self.grid.names)}
        found |= {name: position for position, name in enumerate(self.grid.names)}
        positions = []
        for name in wanted:
            if (position := found[name]) is None:
                hint = suggestion(name, self.grid.names)
                raise SapwoodError("tables.unknown_column", file=self.grid.name, column=name, option=option, hint=hint)
            positions.append(position)
        return positions

    def _last_column(self) -> int:
        """Return the last column that has no other role and is not a remark in the margin."""
        taken = {self.weight, self.group, self.time, *self.ignored}
        everything = range(len(self.grid.names))
        free = [at for at in everything if at not in taken and not self._is_margin(at) and not self._is_index(at)]
        return (free or everything)[-1]

    def _is_unnamed(self, position: int) -> bool:
        return self.grid.has_header and not self.grid.header[position].strip(PADDING)

    def _is_index(self, position: int) -> bool:
        return self.grid.names[position].startswith("__index_level_")  # pandas puts it last in a Parquet file.

    def _is_margin(self, position: int) -> bool:
        """Return whether a column is mostly blank, and is unnamed, a closing remark, or part of a table alongside."""
        names, aside = self.grid.names, self.grid.aside
        if position in aside and 1 < len(aside) <= _WIDEST_ASIDE and all(map(self._is_sparse, aside)):
            return True
        remark = all(_REMARKS.fullmatch(names[at]) for at in range(position, len(names)))
        return (remark or self._is_unnamed(position)) and self._is_sparse(position)

    def _is_sparse(self, position: int) -> bool:
        return 2 * sum(bool(row[position].strip(PADDING)) for row in self.grid.sample) < len(self.grid.sample)

    def choose_features(self) -> None:
        """Set `features`, and `left_out` to the reason why each other column without a role is not one."""
        special = {self.target} | ({self.weight, self.group} - self.chosen)
        reasons = {at: self._reason(at) for at in range(len(self.columns)) if at not in special}
        if all(reasons.values()):
            # With nothing else to learn from, a column that merely counts up, or a tiny table's, must be meant.
            for position, reason in reasons.items():
                guessed = reason == "row_number" or (reason == "identifier" and self.lines.len() < 20)
                if guessed and not is_identifier_name(self.grid.names[position]) and not self._is_unnamed(position):
                    reasons[position] = None
        self.features = [position for position, reason in reasons.items() if reason is None]
        self.left_out = {position: reason for position, reason in reasons.items() if reason}

    def _reason(self, position: int) -> str | None:
        column = self.columns[position]
        if position in self.ignored or (self.chosen and position not in self.chosen):
            return "not_chosen"
        if column.kind == "other":
            return "unusable"
        if column.values.null_count() == column.values.len():
            return "empty"
        if position in self.chosen or column.problem:
            return None
        if self._is_margin(position) and (self._is_unnamed(position) or position > (self.target or 0)):
            return "margin"
        if position in self.categorical:
            return None
        return identifier_reason(column.name, column.values, self._is_unnamed(position) or self._is_index(position))

    def used(self) -> list[Typed]:
        """Return the features and the target."""
        return [self.columns[position] for position in sorted({*self.features, *_present(self.target)})]

    def problems(self) -> list[Message]:
        """Return why any column that has a role cannot be read."""
        columns = (self.columns[at] for at in sorted({*self.features, *_present(self.weight, self.group, self.time)}))
        return [column.problem.message for column in columns if column.problem]

    def notes(self) -> list[Message]:
        notes = [*self.grid.notes, *self.grid.row_notes]
        if self.grid.encoding and not self.grid.encoding.startswith("utf") and not self.grid.options.encoding:
            words = self._words([column for column in self.used() if column.kind == "category"])
            key = "tables.encoding_guessed" if words else "tables.encoding_guessed_unseen"
            notes.append(Message(key, file=self.grid.short_name, encoding=self.grid.encoding, words=list(words)))
        if not self.grid.has_header and not self.grid.options.names:
            notes.append(Message("tables.no_header", file=self.grid.short_name, last=self.grid.names[-1]))
        for reason in ("identifier", "row_number", "empty", "margin", "unusable"):
            if names := [
                Message("tables.quoted", text=self.grid.names[at]) for at, why in self.left_out.items() if why == reason
            ]:
                listed = abridged(names, 10)
                notes.append(Message(f"tables.left_out_{reason}", columns=listed, count=len(names)))
        about_columns = [note for column in self.used() for note in column.notes]
        if len(about_columns) > 12:
            about_columns[10:] = [Message("tables.more_notes", count=len(about_columns) - 10)]
        return notes + about_columns

    def source(self) -> Source:
        """Return what a model should remember of this file."""
        marks = {column.mark for column in self.used()}
        # Points in a file of semicolons show that a new file's 1.234 is not a thousand and more.
        points = "." in marks or (self.grid.separator == ";" and self.conventions.likely_mark == ".")
        orders = {column.order for column in self.used()} - {None}
        return Source(
            names=tuple(self.grid.names),
            missing=self.conventions.missing,
            target="" if self.target is None else self.grid.names[self.target],
            unnamed=not any(self.grid.header),
            decimal="," if "," in marks else "." if points else "",
            date_order=orders.pop() if len(orders) == 1 else "",  # type: ignore[arg-type]
            units=tuple((column.name, column.unit) for column in self.used() if column.unit),
        )

    def reading(self) -> Reading:
        grid, source = self.grid, self.source()
        return Reading(
            file=grid.name,
            format=grid.format,
            encoding=grid.encoding,
            words=self._words([column for column in self.columns if column.kind == "category"]),
            separator=None if grid.separator == NO_SEPARATOR else grid.separator,
            decimal=source.decimal or ".",
            date_order=source.date_order or None,
            header=grid.has_header,
            sheet=grid.sheet,
            sheets=tuple(grid.sheets),
            rows=self.lines.len(),
            columns=tuple(map(self._column_reading, range(len(self.columns)))),
        )

    def _words(self, columns: list[Typed]) -> tuple[str, ...]:
        values = (value for column in reversed(columns) for value in _samples(column.values))
        return tuple(dict.fromkeys(shorten(word) for word in (*self.grid.names, *values) if not word.isascii()))[
            :_SAMPLES
        ]

    def _column_reading(self, position: int) -> ColumnReading:
        column = self.columns[position]
        special: dict[int | None, Role] = {
            self.time: "time",
            self.group: "group",
            self.weight: "weight",
            self.target: "target",
        }
        role = "feature" if position in self.features else special.get(position, "ignored")
        why = "unreadable" if column.problem and role != "ignored" else self.left_out.get(position)
        kind = "category" if position == self.target or position in self.categorical else column.kind
        reason = Message(f"tables.reason_{why}") if why else None
        return ColumnReading(column.name, kind, role, reason, column.values.null_count(), _samples(column.values))


def _present(*positions: int | None) -> set[int]:
    return {position for position in positions if position is not None}


def _samples(values: pl.Series) -> tuple[str, ...]:
    head = values.head(_CELLS_SAMPLED)
    distinct = list(dict.fromkeys(head.to_list() if head.dtype.is_numeric() else as_text(head).to_list()))
    return tuple(shorten(value) for value in distinct[: _SAMPLES + 1] if value is not None)[:_SAMPLES]
