"""Choosing the columns to learn from."""

from dataclasses import dataclass

from sapwood.data.files.training.margins import is_margin, is_pandas_index, is_unnamed
from sapwood.data.files.training.typed_table import TypedTable
from sapwood.data.files.values.columns import TypedColumn
from sapwood.data.files.values.identifiers import FEWEST_FOR_SHARES, identifier_reason, is_identifier_name


@dataclass(frozen=True)
class FeatureChoice:
    """Columns are known by their positions."""

    features: list[int]
    left_out: dict[int, str]
    """Why each other column without a role is no feature. The catalogue has a `reason_` entry for each."""


def choose_features(table: TypedTable) -> FeatureChoice:
    roles = table.roles
    reserved = {roles.target} | ({roles.weight, roles.group} - roles.chosen)
    candidates = [position for position in range(len(table.columns)) if position not in reserved]
    left_out = {}
    for position in candidates:
        reason = _reason_to_leave_out(table, position)
        if reason:
            left_out[position] = reason

    # With nothing else to learn from, a column that merely counts up, or a tiny table's, must be meant.
    if len(left_out) == len(candidates):
        for position in candidates:
            if _is_weak_guess(table, position, left_out[position]):
                del left_out[position]

    features = [position for position in candidates if position not in left_out]
    return FeatureChoice(features, left_out)


def used_columns(table: TypedTable, choice: FeatureChoice) -> list[TypedColumn]:
    """Return the features and the target, in the file's order."""
    used = {*choice.features, table.roles.target}
    return [column for position, column in enumerate(table.columns) if position in used]


def _reason_to_leave_out(table: TypedTable, position: int) -> str | None:
    column = table.columns[position]
    roles = table.roles
    if roles.is_unwanted(position):
        return "not_chosen"
    if column.kind == "other":
        return "unusable"
    if column.values.null_count() == column.values.len():
        return "empty"
    if position in roles.chosen or column.problem:
        return None

    unnamed = is_unnamed(table.raw, position)
    follows_target = position > (roles.target or 0)
    if (unnamed or follows_target) and is_margin(table.raw, position):
        return "margin"
    if position in roles.categorical:
        return None
    return identifier_reason(column.name, column.values, unnamed or is_pandas_index(table.raw, position))


def _is_weak_guess(table: TypedTable, position: int, reason: str) -> bool:
    """Return whether a column was taken for an identifier with no help from its name, and on little else."""
    is_tiny = table.n_rows < FEWEST_FOR_SHARES
    if reason != "row_number" and not (reason == "identifier" and is_tiny):
        return False
    return not is_identifier_name(table.columns[position].name) and not is_unnamed(table.raw, position)
