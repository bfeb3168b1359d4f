"""Finds the columns that alone give the target away. One may be a finding or a leak, and only the user knows which."""

from collections.abc import Callable

from msgspec.structs import replace

from sapwood.data.dataset import Dataset
from sapwood.search.result import Giveaway, Search
from sapwood.validate.held_out import always_answering
from sapwood.validate.scores import choose_score

_ERRORS_REMOVED = 0.95
"""Of those that always giving one answer makes. The best single measurement of an iris removes 0.94."""
_MOST_COLUMNS = 5


def find_giveaway(search: Search, search_again: Callable[[Dataset], Search]) -> Giveaway | None:
    """Only a nearly perfect tree is looked into, so that other tables pay nothing."""
    names: list[str] = []
    rest = search
    while len(names) < _MOST_COLUMNS and len(rest.dataset.columns) > 1 and _is_nearly_perfect(rest):
        if not rest.has_its_table():
            return None
        dataset = rest.dataset
        column = _column_that_suffices(rest, search_again)
        if column is None:
            break
        names.append(dataset.columns[column].name)
        rest = search_again(dataset.of_columns([place for place in range(len(dataset.columns)) if place != column]))
    return Giveaway(tuple(names), rest.expected_score) if names else None


def _column_that_suffices(search: Search, search_again: Callable[[Dataset], Search]) -> int | None:
    model = search.model
    column = int(model.importance.argmax())
    if model.tested_columns == (column,) or _is_nearly_perfect(search_again(search.dataset.of_columns([column]))):
        return column
    return None


def _is_nearly_perfect(search: Search) -> bool:
    """It is judged by the target's default score, whose best is 1, whatever the search went by."""
    dataset = search.dataset
    if dataset.target.is_constant or not search.model.tree.n_splits:
        return False
    score = choose_score(None, dataset.target, {})
    answers = search.grid_scores.answers(search.chosen)
    plain_settings = replace(search.grid.base, cost=None)
    baseline = dataset.target.baseline(answers.y, answers.weights, plain_settings)

    errors = 1 - score.from_answers(answers, None)
    blind_errors = 1 - score.from_answers(always_answering(dataset.target, baseline, answers), None)
    return errors < (1 - _ERRORS_REMOVED) * blind_errors
