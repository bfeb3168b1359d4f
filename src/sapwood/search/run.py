"""Runs a search."""

import math
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sapwood.data.dataset import Dataset
from sapwood.errors import SapwoodError, suggestion
from sapwood.limits import MAX_GRID_CELLS
from sapwood.options.table import Settings
from sapwood.search.grid import DENSE_SIZES, Grid, make_grid, size_ladder
from sapwood.search.result import Search
from sapwood.search.scoreboard import Scoreboard, make_strand
from sapwood.search.selection import SELECTIONS, last_size_worth_trying
from sapwood.search.shared_growth import families, same_trees
from sapwood.search.tasks import Runner, Task
from sapwood.validate.folds import Folds
from sapwood.validate.scores import Score, choose_measure

Progress = Callable[[int, int], None]
"""Is told the trees done and the trees planned so far, from any thread."""
_LEAP = 6
"""How much further each round of a self-extending search looks. A tree's cost grows only with the log of its size."""
_SCOUTING_MARGIN = 1.2
_ROWS_WORTH_SCOUTING = 30_000


@dataclass(frozen=True)
class SearchRequest:
    algorithm: str = "cart"
    options: Mapping[str, Any] = field(default_factory=dict)
    """By the names in `Settings`: one value, several, or None for the default."""
    scoring: str | None = None
    select: str | Mapping[str, Any] = "simplest"
    """A rule, or one cell's place on the axes."""
    seed: int = 0


def run_search(
    dataset: Dataset,
    request: SearchRequest,
    folds: Folds,
    threads: int = 1,
    client: Any = None,
    progress: Progress | None = None,
) -> Search:
    if not isinstance(request.select, Mapping) and request.select not in SELECTIONS:
        raise SapwoodError("settings.unknown", option="select", value=request.select, hint=suggestion("", SELECTIONS))
    measure = choose_measure(request.scoring, dataset.target.n_statistics, request.options.get("cost") is not None)
    grid = make_grid(dataset, request.algorithm, request.options, not measure.needs_probabilities, threads)
    rounds = _Rounds(Runner(dataset, folds, threads, client), measure, progress)
    grid, board = _extend(grid, rounds, dataset.n_rows) if grid.extends else (grid, rounds.score(grid))
    select, cell = (
        (request.select, None)
        if isinstance(request.select, str)
        else ("named", grid.find(request.select, dataset.target))
    )
    return Search(dataset, grid, folds, board, select, request.seed, threads, cell, dataset.values.fingerprint())


class _Rounds:
    def __init__(self, runner: Runner, measure: Score, progress: Progress | None) -> None:
        self.runner, self.measure, self.progress = runner, measure, progress
        self.n_done = self.n_planned = self.largest_tree = 0
        self.lock = threading.Lock()

    def score(self, grid: Grid, n_folds: int | None = None) -> Scoreboard:
        """Score the grid on every fold, or on the first `n_folds`."""
        dataset, folds = self.runner.shared
        n_folds = n_folds or len(folds)
        numbers: dict[Settings, int] = {}
        cell_numbers = [numbers.setdefault(same_trees(cell, dataset.target), len(numbers)) for cell in grid.cells]
        cells = list(numbers)
        tasks = [Task(fold, cells, family) for family in families(cells, dataset.target) for fold in range(n_folds)]
        self.n_planned += len(tasks)
        self._report(0)
        results = self.runner.run(tasks, lambda: self._report(1))
        self.largest_tree = max(outcome.n_splits for outcomes in results for outcome in outcomes)
        strands, order = [], []
        while results:  # A family's answers are let go as soon as they are pooled.
            for outcomes in zip(*results[:n_folds], strict=True):
                strands.append(make_strand(outcomes))
                order += outcomes[0].cells
            del results[:n_folds]
        cost = None if grid.base.cost is None else np.array(grid.base.cost)
        return Scoreboard(strands, self.measure, cost, np.argsort(order)[cell_numbers])

    def _report(self, newly_done: int) -> None:
        with self.lock:
            self.n_done += newly_done
            if self.progress:
                self.progress(self.n_done, self.n_planned)


def _extend(grid: Grid, rounds: _Rounds, n_rows: int) -> tuple[Grid, Scoreboard]:
    """Try ever larger sizes while the score still rises, and drop those tried past that point."""
    n_lines = math.prod(grid.shape[:-1])

    def last_worth_trying(sizes: list[int], board: Scoreboard) -> int | None:
        by_size = np.fmax.reduce(board.scores.reshape(n_lines, -1), axis=0)
        last = last_size_worth_trying(np.array(sizes), by_size, DENSE_SIZES - 1, rounds.largest_tree)
        is_full = n_lines * len(size_ladder(_LEAP * sizes[-1])) > MAX_GRID_CELLS
        return len(sizes) - 1 if last is None and is_full else last

    def scouted(reach: float, least: float) -> list[int]:
        """One fold looks ahead, so that the others are seldom grown again."""
        while True:
            sizes = size_ladder(reach)
            if (last := last_worth_trying(sizes, rounds.score(grid.with_sizes(sizes), n_folds=1))) is not None:
                return size_ladder(max(least, _SCOUTING_MARGIN * sizes[last]))
            reach = _LEAP * sizes[-1]

    reach = math.sqrt(n_rows)
    sizes = size_ladder(reach) if n_rows < _ROWS_WORTH_SCOUTING else scouted(reach, 0)
    while (last := last_worth_trying(sizes, board := rounds.score(grid.with_sizes(sizes)))) is None:
        del board
        sizes = scouted(_LEAP * sizes[-1], 2 * sizes[-1])
    places = board.places.reshape(n_lines, -1)[:, : last + 1].ravel()
    return grid.with_sizes(sizes[: last + 1]), replace(board, places=places)
