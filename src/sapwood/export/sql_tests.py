"""A node's test as SQL conditions."""

from functools import cache

from sapwood.export.sql_dialects import Speller
from sapwood.model.condition import comparison_signs
from sapwood.model.model import Model
from sapwood.model.splits import CutSplit, LevelSplit, Route, Split


class Tests:
    def __init__(self, model: Model, speller: Speller) -> None:
        self.model, self.speller = model, speller
        self._operands = {j: speller.operand(model.columns[j]) for j in model.tested_columns}
        self._value = cache(lambda j, value: speller.value(model.columns[j], value))
        self._known: dict[tuple[int, Route], str] = {}

    def takes(self, split: Split, route: Route) -> str:
        """Return what is true of exactly the rows that take a branch, or that stop, or that are shared.

        For other rows it may be NULL, so it is never negated.
        """
        key = split.children.start, route
        if key not in self._known:
            parts = self._known_values(split, route)
            parts += [f"{self._operands[split.column]} IS NULL"] * (split.missing == route)
            self._known[key] = f"({' OR '.join(parts)})" if len(parts) > 1 else parts[0] if parts else "1 = 0"
        return self._known[key]

    def _known_values(self, split: Split, route: Route) -> list[str]:
        operand = self._operands[split.column]
        if isinstance(split, CutSplit):
            signs = comparison_signs(self.model.tree.inclusive)
            return [f"{operand} {signs[int(route)]} {self._value(split.column, split.cut)}"] if route in (0, 1) else []
        if not isinstance(split, LevelSplit):
            return [f"{operand} IS NOT NULL"] * (route == 0)
        if split.unseen == route:
            values = [value for branch, group in enumerate(split.groups) if branch != route for value in group]
            return [self._among(split, values, "<>", "NOT IN") if values else f"{operand} IS NOT NULL"]
        values = list(split.groups[route]) if isinstance(route, int) else []
        return [self._among(split, values, "=", "IN")] if values else []

    def _among(self, split: Split, values: list[float], for_one: str, for_many: str) -> str:
        operand, listed = self._operands[split.column], ", ".join(self._value(split.column, each) for each in values)
        return f"{operand} {for_one} {listed}" if len(values) == 1 else f"{operand} {for_many} ({listed})"
