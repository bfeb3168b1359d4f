"""Runs a search."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from sapwood.data.dataset import Dataset
from sapwood.errors import SapwoodError, suggestion
from sapwood.options.algorithms import DEFAULT_ALGORITHM
from sapwood.search.axes import make_grid
from sapwood.search.cross_validation import CrossValidator
from sapwood.search.giveaway import find_giveaway
from sapwood.search.larger_sizes import score_while_rising
from sapwood.search.result import Giveaway, Search
from sapwood.search.selection import SELECTIONS
from sapwood.search.tasks import TaskRunner
from sapwood.validate.folds import Folds
from sapwood.validate.folds.checks import check_switch
from sapwood.validate.scores import choose_score

Progress = Callable[[int, int], None]
"""Is told the trees done and the trees planned so far, from any thread."""


@dataclass(frozen=True)
class SearchRequest:
    algorithm: str = DEFAULT_ALGORITHM
    options: Mapping[str, Any] = field(default_factory=dict)
    """By the names in `Settings`: one value, several, or None for the default."""
    scoring: str | None = None
    select: str | Mapping[str, Any] = "simplest"
    """A rule, or one cell's place on the axes."""
    seed: int = 0
    check_giveaways: bool = True


def run_search(
    dataset: Dataset,
    request: SearchRequest,
    folds: Folds,
    threads: int = 1,
    client: Any = None,
    progress: Progress | None = None,
) -> Search:
    select = request.select
    if not isinstance(select, Mapping) and select not in SELECTIONS:
        raise SapwoodError("settings.unknown", option="select", value=select, hint=suggestion("", SELECTIONS))
    check_switch("check_giveaways", request.check_giveaways)
    scoring = choose_score(request.scoring, dataset.target, request.options)

    # Leaves that give one answer may still differ in their probabilities.
    merge_by_default = not scoring.terms.needs_probabilities
    grid = make_grid(dataset, request.algorithm, request.options, merge_by_default, threads)

    validator = CrossValidator(TaskRunner(dataset, folds, threads, client), scoring, progress)
    if grid.extends:
        grid, grid_scores = score_while_rising(grid, validator, dataset.n_rows)
    else:
        grid_scores = validator.score(grid)

    named_cell = None
    if isinstance(select, Mapping):
        named_cell = grid.find(select, dataset.target)
        select = "named"

    return Search(
        dataset=dataset,
        grid=grid,
        folds=folds,
        grid_scores=grid_scores,
        select=select,
        named_cell=named_cell,
        seed=request.seed,
        threads=threads,
        fingerprint=dataset.values.fingerprint(),
        find_giveaway=_giveaway_finder(request, folds, threads) if request.check_giveaways else None,
    )


def _giveaway_finder(request: SearchRequest, folds: Folds, threads: int) -> Callable[[Search], Giveaway | None]:
    """A cell that was named for all the columns says nothing of the right size for fewer."""
    select = SearchRequest.select if isinstance(request.select, Mapping) else request.select
    plain = replace(request, select=select, check_giveaways=False)
    return partial(find_giveaway, search_again=partial(run_search, request=plain, folds=folds, threads=threads))
