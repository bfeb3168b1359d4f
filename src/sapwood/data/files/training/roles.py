"""Finding the columns that the user named, and the target if none was."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sapwood.data.files.names import match_names
from sapwood.data.files.options import Roles
from sapwood.data.files.raw_table import RawTable
from sapwood.data.files.training.margins import is_margin, is_pandas_index
from sapwood.errors import SapwoodError, suggestion


@dataclass(frozen=True)
class RolePositions:
    """`Roles`, as positions among a table's columns."""

    target: int | None
    weight: int | None
    group: int | None
    time: int | None
    chosen: set[int]
    """The features that the user listed, if any."""
    ignored: set[int]
    categorical: set[int]

    def is_unwanted(self, position: int) -> bool:
        """Return whether the user left a column out, by naming it or by listing others."""
        return position in self.ignored or (bool(self.chosen) and position not in self.chosen)


def find_roles(table: RawTable, roles: Roles, guess_target: bool) -> RolePositions:
    positions = RolePositions(
        target=_find_column(table, "target", roles.target),
        weight=_find_column(table, "weight", roles.weight),
        group=_find_column(table, "group", roles.group),
        time=_find_column(table, "time", roles.time),
        chosen=_find_columns(table, "features", roles.features),
        ignored=_find_columns(table, "ignore", roles.ignore),
        categorical=_find_columns(table, "categorical", roles.categorical),
    )
    if positions.target is None and guess_target:
        positions = replace(positions, target=_guess_target(table, positions))
    _check_target_has_one_role(table, positions)
    return positions


def _find_column(table: RawTable, option: str, name: str | None) -> int | None:
    return None if name is None else _find_columns(table, option, [name]).pop()


def _find_columns(table: RawTable, option: str, names: Sequence[str]) -> set[int]:
    exact = {name: position for position, name in enumerate(table.names)}
    positions = set()
    for name in names:
        found = exact if name in exact else match_names([name], table.names)
        if name not in found:
            hint = suggestion(name, table.names)
            raise SapwoodError("tables.unknown_column", file=table.name, column=name, option=option, hint=hint)
        positions.add(found[name])
    return positions


def _guess_target(table: RawTable, roles: RolePositions) -> int:
    """Return the last column that has no other role and is not a remark in the margin."""
    taken = {roles.weight, roles.group, roles.time, *roles.ignored}
    last = len(table.names) - 1
    for position in range(last, -1, -1):
        if position not in taken and not is_margin(table, position) and not is_pandas_index(table, position):
            return position
    return last


def _check_target_has_one_role(table: RawTable, roles: RolePositions) -> None:
    if roles.target is None:
        return
    other_roles: dict[str, Collection[int | None]] = {
        "weight": [roles.weight],
        "group": [roles.group],
        "time": [roles.time],
        "features": roles.chosen,
        "ignore": roles.ignored,
    }
    for option, positions in other_roles.items():
        if roles.target in positions:
            name = table.names[roles.target]
            raise SapwoodError("tables.target_has_two_roles", file=table.name, column=name, option=option)
