"""C4.5's blend as arithmetic of linear size.

A class's score at a node is the sum over its branches of the child's score times 1 if the row takes the branch, 0 if
it takes another, or the branch's share if it takes none.
"""

from typing import NamedTuple

from sapwood.errors import SapwoodError
from sapwood.export.sql_tests import Tests
from sapwood.model.splits import Fallback, Route, Split

_LONGEST_SUM = 8
"""A longer one is bracketed in groups, since databases also limit the height of an expression."""


class _Sum(NamedTuple):
    text: str
    stack: int
    """The places that a parser holds at the deepest point: one for a bracket, and two more after a plus sign."""


def blended_scores(tests: Tests) -> list[str]:
    """Return each class's score."""
    tree = tests.model.tree
    shares = tree.shares.tolist()
    return [_score(tests, shares, column.tolist()) for column in tree.outputs.T]


def _score(tests: Tests, shares: list[float], probabilities: list[float]) -> str:
    """A subtree that holds none of the class is left out."""
    tree, speller = tests.model.tree, tests.speller
    splits = tree.splits
    sums: dict[int, _Sum] = {}
    for node, split in reversed(splits.items()):
        terms = []
        for child in filter(sums.__contains__, split.children):
            below = sums.pop(child)
            terms.append(_Sum(f"{below.text} * {_choice(tests, split, {child: 1.0}, shares)}", below.stack))
        leaves = {
            child: probabilities[child] for child in split.children if child not in splits and probabilities[child]
        }
        if leaves:
            terms.append(_Sum(_choice(tests, split, leaves, shares), 0))
        if terms:
            sums[node] = _add(terms)
            if sums[node].stack > speller.dialect.deepest_sum:
                raise SapwoodError("export.sql_too_deep", dialect=speller.dialect.title, depth=int(tree.depth[-1]))
    return sums[0].text if sums else speller.share(0.0)


def _choice(tests: Tests, split: Split, worth: dict[int, float], shares: list[float]) -> str:
    """Return the `worth` of the child that a row goes to, or their blend if it is shared."""
    cases: list[tuple[Route, float]] = [(child - split.children.start, value) for child, value in worth.items()]
    cases.append((Fallback.SHARE, sum(value * shares[child] for child, value in worth.items())))
    clauses = (f"WHEN {tests.takes(split, route)} THEN {tests.speller.share(value)}" for route, value in cases)
    return f"CASE {' '.join(clauses)} ELSE 0 END"


def _add(terms: list[_Sum]) -> _Sum:
    """The deepest term goes first, where it costs the parser least."""
    terms = sorted(terms, key=lambda term: -term.stack)
    while True:
        groups = (terms[start : start + _LONGEST_SUM] for start in range(0, len(terms), _LONGEST_SUM))
        terms = [_bracket(group) for group in groups]
        if len(terms) == 1:
            return terms[0]


def _bracket(terms: list[_Sum]) -> _Sum:
    stack = 1 + max(term.stack + 2 * bool(place) for place, term in enumerate(terms))
    return _Sum("(" + "\n      + ".join(term.text for term in terms) + ")", stack)
