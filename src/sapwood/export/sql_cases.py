"""A tree as one CASE expression of linear size and shallow nesting.

At each node the branch that would nest deepest is not nested at all: its tests follow in the same CASE, once the
other branches have taken their rows. A chain becomes one flat list, and n leaves nest at most log2(n) deep.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sapwood.export.sql_tests import Tests
from sapwood.model.splits import Fallback, Route, Split


class _Part(NamedTuple):
    """A subtree. `value` is its answer if it has only one, and `nesting` the CASEs that it needs."""

    node: int
    value: str | None
    nesting: int


class _Place(NamedTuple):
    """Where a subtree is to be written: how many CASEs are open, and what its WHENs must require first."""

    part: _Part
    depth: int
    given: str


def case_expression(tests: Tests, answers: Sequence[str]) -> str:
    """Return the expression that gives `answers[node]` for the node at which a row ends."""
    splits = tests.model.tree.splits
    parts = [_Part(node, answer, 0) for node, answer in enumerate(answers)]
    outcomes: dict[int, list[tuple[Route, _Part]]] = {}
    for node, split in reversed(splits.items()):
        outcomes[node] = _outcomes(split, parts, node)
        parts[node] = _join(node, [part for _, part in outcomes[node]])
    if parts[0].value is not None:
        return parts[0].value

    lines: list[str] = ["CASE"]
    waiting: list[str | _Place] = ["  END", _Place(parts[0], 1, "")]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            lines.append(item)
        elif item.part.value is None:
            node = item.part.node
            waiting += reversed(list(_clauses(tests, splits[node], outcomes[node], item)))
        else:
            clause = f"WHEN {item.given.removesuffix(' AND ')} THEN" if item.given else "ELSE"
            lines.append(f"{_indent(item.depth)}{clause} {item.part.value}")
    return "\n".join(lines)


def _outcomes(split: Split, parts: list[_Part], node: int) -> list[tuple[Route, _Part]]:
    """Return each route with what it leads to. The last is the one left for the rows that no other took."""
    routes: list[tuple[Route, _Part]] = [(branch, parts[child]) for branch, child in enumerate(split.children)]
    if split.stops or split.missing == Fallback.SHARE:
        routes.append((Fallback.STOP if split.stops else Fallback.SHARE, parts[node]))
    # Of equals, the route of missing values is best left unsaid, since its condition is the longest.
    rest = max(routes, key=lambda each: (each[1].nesting, isinstance(each[0], Fallback), each[0] == split.missing))
    if rest[1].value is None:
        return [*(each for each in routes if each is not rest), rest]
    return [*(each for each in routes if each[1].value != rest[1].value), rest]


def _join(node: int, parts: list[_Part]) -> _Part:
    *others, rest = parts
    if not others:
        return _Part(node, rest.value, 0)
    return _Part(node, None, max(rest.nesting, 1 + max(part.nesting for part in others)))


def _clauses(tests: Tests, split: Split, outcomes: list[tuple[Route, _Part]], place: _Place) -> Iterator[str | _Place]:
    indent = _indent(place.depth)
    for route, part in outcomes[:-1]:
        condition = place.given + tests.takes(split, route)
        if part.value is not None:
            yield f"{indent}WHEN {condition} THEN {part.value}"
        elif place.depth + part.nesting > tests.speller.dialect.deepest_case:
            yield _Place(part, place.depth, f"{condition} AND ")
        else:
            yield f"{indent}WHEN {condition} THEN CASE"
            yield _Place(part, place.depth + 1, "")
            yield f"{indent}END"
    yield place._replace(part=outcomes[-1][1])


def _indent(depth: int) -> str:
    return "  " * (depth + 1)
