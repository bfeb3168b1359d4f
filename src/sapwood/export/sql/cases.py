"""A tree as one CASE expression of linear size and shallow nesting.

At each node the branch that would nest deepest is not nested at all: its tests follow in the same CASE, once the
other branches have taken their rows. A chain becomes one flat list, and n leaves nest at most log2(n) deep.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sapwood.export.sql.predicates import Predicates
from sapwood.model.splits import Fallback, Route, Split


class _Subtree(NamedTuple):
    node: int
    value: str | None
    """Its answer, if it has only one."""
    nesting: int
    """The CASEs that it needs, one inside another."""


_Outcome = tuple[Route, _Subtree]
"""A route, and what it leads to."""


class _Pending(NamedTuple):
    """A subtree that is yet to be written, and where."""

    subtree: _Subtree
    depth: int
    """How many CASEs are open."""
    given: str
    """What its WHENs must require first. It is empty, or ends in AND."""


def case_expression(predicates: Predicates, answers: Sequence[str]) -> str:
    """Return the expression that gives `answers[node]` for the node at which a row ends."""
    splits = predicates.model.tree.splits
    subtrees = [_Subtree(node, answer, 0) for node, answer in enumerate(answers)]
    outcomes: dict[int, list[_Outcome]] = {}
    for node, split in reversed(splits.items()):
        outcomes[node] = _outcomes(node, split, subtrees)
        subtrees[node] = _join(node, outcomes[node])

    root = subtrees[0]
    if root.value is not None:
        return root.value

    lines = ["CASE"]
    waiting: list[str | _Pending] = ["  END", _Pending(root, depth=1, given="")]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            lines.append(item)
        elif item.subtree.value is None:
            node = item.subtree.node
            clauses = list(_clauses(predicates, splits[node], outcomes[node], item))
            waiting += reversed(clauses)
        else:
            clause = f"WHEN {item.given.removesuffix(' AND ')} THEN" if item.given else "ELSE"
            lines.append(f"{_indent(item.depth)}{clause} {item.subtree.value}")
    return "\n".join(lines)


def _outcomes(node: int, split: Split, subtrees: list[_Subtree]) -> list[_Outcome]:
    """Return the outcomes that need writing. The last is the one left for the rows that no other took."""
    outcomes: list[_Outcome] = [(branch, subtrees[child]) for branch, child in enumerate(split.children)]
    if isinstance(split.unseen, Fallback):
        outcomes.append((split.unseen, subtrees[node]))

    def claim_to_be_last(outcome: _Outcome) -> tuple[int, bool, bool]:
        # Of equals, the route of missing values is best left unsaid, since its condition is the longest.
        route, subtree = outcome
        return subtree.nesting, isinstance(route, Fallback), route == split.missing

    last = max(outcomes, key=claim_to_be_last)
    outcomes.remove(last)
    _, rest = last
    if rest.value is not None:
        outcomes = [(route, subtree) for route, subtree in outcomes if subtree.value != rest.value]
    return [*outcomes, last]


def _join(node: int, outcomes: list[_Outcome]) -> _Subtree:
    *nested, rest = [subtree for _, subtree in outcomes]
    if not nested:
        return _Subtree(node, rest.value, 0)
    deepest = max(subtree.nesting for subtree in nested)
    return _Subtree(node, None, max(rest.nesting, 1 + deepest))


def _clauses(predicates: Predicates, split: Split, outcomes: list[_Outcome], at: _Pending) -> Iterator[str | _Pending]:
    indent = _indent(at.depth)
    for route, subtree in outcomes[:-1]:
        condition = at.given + predicates.takes(split, route)
        if subtree.value is not None:
            yield f"{indent}WHEN {condition} THEN {subtree.value}"
        elif at.depth + subtree.nesting > predicates.dialect.deepest_case:
            yield _Pending(subtree, at.depth, f"{condition} AND ")
        else:
            yield f"{indent}WHEN {condition} THEN CASE"
            yield _Pending(subtree, at.depth + 1, "")
            yield f"{indent}END"

    _, rest = outcomes[-1]
    yield _Pending(rest, at.depth, at.given)


def _indent(depth: int) -> str:
    return "  " * (depth + 1)
