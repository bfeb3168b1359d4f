"""C4.5's blend as arithmetic of linear size.

A score at a node is the sum over its branches of the child's score times 1 if the row takes the branch, 0 if it takes
another, or the branch's share if it takes none.
"""

from typing import NamedTuple

from sapwood.errors import SapwoodError
from sapwood.export.sql.predicates import Predicates
from sapwood.model.splits import Fallback, Route, Split

_LONGEST_SUM = 8
"""A longer one is bracketed in groups, since databases also limit the height of an expression."""


class _Sum(NamedTuple):
    text: str
    stack: int
    """The places that a parser holds at the deepest point: one for a bracket, and two more after a plus sign."""


def blended_scores(predicates: Predicates) -> list[str]:
    """Return an expression for each of the tree's outputs."""
    tree = predicates.model.tree
    shares = tree.shares.tolist()
    return [_score(predicates, shares, outputs.tolist()) for outputs in tree.outputs.T]


def _score(predicates: Predicates, shares: list[float], outputs: list[float]) -> str:
    """Both lists are by node. A subtree whose outputs are all 0 is left out."""
    tree = predicates.model.tree
    dialect = predicates.dialect
    sums: dict[int, _Sum] = {}
    for node, split in reversed(tree.splits.items()):
        terms = []
        leaves = {}
        for child in split.children:
            if child in sums:
                below = sums.pop(child)
                weight = _choice(predicates, split, {child: 1.0}, shares)
                terms.append(_Sum(f"{below.text} * {weight}", below.stack))
            elif outputs[child] and child not in tree.splits:
                leaves[child] = outputs[child]
        if leaves:
            terms.append(_Sum(_choice(predicates, split, leaves, shares), 0))
        if not terms:
            continue

        sums[node] = _add(terms)
        if sums[node].stack > dialect.deepest_sum:
            raise SapwoodError("export.sql_too_deep", dialect=dialect.title, depth=int(tree.depth[-1]))
    return sums[0].text if sums else dialect.double(0.0)


def _choice(predicates: Predicates, split: Split, values: dict[int, float], shares: list[float]) -> str:
    """Return the value of the child that a row goes to, or their blend if it is shared. `values` is by child."""
    by_route: dict[Route, float] = {child - split.children.start: value for child, value in values.items()}
    by_route[Fallback.SHARE] = sum(value * shares[child] for child, value in values.items())

    double = predicates.dialect.double
    clauses = [f"WHEN {predicates.takes(split, route)} THEN {double(value)}" for route, value in by_route.items()]
    return f"CASE {' '.join(clauses)} ELSE 0 END"


def _add(terms: list[_Sum]) -> _Sum:
    """The deepest term goes first, where it costs the parser least."""
    terms = sorted(terms, key=lambda term: -term.stack)
    while len(terms) > _LONGEST_SUM:
        terms = [_bracket(terms[start : start + _LONGEST_SUM]) for start in range(0, len(terms), _LONGEST_SUM)]
    return _bracket(terms)


def _bracket(terms: list[_Sum]) -> _Sum:
    first, *later = terms
    deepest = max([first.stack] + [term.stack + 2 for term in later])
    text = "\n      + ".join([term.text for term in terms])
    return _Sum(f"({text})", 1 + deepest)
