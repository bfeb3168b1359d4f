"""Runs a search."""

import math
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sapwood.errors import SapwoodError, suggestion
from sapwood.learn.dataset import Dataset
from sapwood.limits import MAX_GRID_CELLS
from sapwood.search.folds import Folds
from sapwood.search.grid import DENSE_SIZES, Grid, make_grid, size_ladder
from sapwood.search.measures import Measure, choose_measure
from sapwood.search.recording import families
from sapwood.search.result import Search
from sapwood.search.scoreboard import Scoreboard, make_strand
from sapwood.search.selection import SELECTIONS, last_size_worth_trying
from sapwood.search.tasks import Runner, Task

Progress = Callable[[int, int], None]
"""Is told the trees done and the trees planned so far, from any thread."""
_LEAP = 6
"""How much further each round of a self-extending search looks. A tree's cost grows only with the log of its size."""


@dataclass(frozen=True)
class Request:
    algorithm: str = "cart"
    options: Mapping[str, Any] = field(default_factory=dict)
    """By the names in `Settings`: one value, several, or None for the default."""
    scoring: str | None = None
    select: str | Mapping[str, Any] = "simplest"
    """A rule, or one cell's place on the axes."""
    seed: int = 0


def plan_search(dataset: Dataset, request: Request, threads: int = 1) -> tuple[Grid, Measure]:
    if not isinstance(request.select, Mapping) and request.select not in SELECTIONS:
        raise SapwoodError("settings.unknown", option="select", value=request.select, hint=suggestion("", SELECTIONS))
    measure = choose_measure(request.scoring, dataset.n_classes, request.options.get("cost") is not None)
    return make_grid(dataset, request.algorithm, request.options, not measure.needs_probabilities, threads), measure


def run_search(
    dataset: Dataset,
    request: Request,
    folds: Folds,
    threads: int = 1,
    client: Any = None,
    progress: Progress | None = None,
) -> Search:
    grid, measure = plan_search(dataset, request, threads)
    rounds = _Rounds(Runner(dataset, folds, threads, client), measure, progress)
    grid, board = _extend(grid, rounds, dataset.n_rows) if grid.extends else (grid, rounds.score(grid))
    select, cell = (request.select, None) if isinstance(request.select, str) else ("named", grid.find(request.select))
    return Search(dataset, grid, folds, board, select, request.seed, threads, cell, dataset.values.fingerprint())


class _Rounds:
    def __init__(self, runner: Runner, measure: Measure, progress: Progress | None) -> None:
        self.runner, self.measure, self.progress = runner, measure, progress
        self.n_done = self.n_planned = self.largest_tree = 0
        self.lock = threading.Lock()

    def score(self, grid: Grid) -> Scoreboard:
        dataset, folds = self.runner.shared
        by_family = families(grid.cells, dataset.n_classes)
        tasks = [Task(fold, grid.cells, family) for family in by_family for fold in range(len(folds))]
        self.n_planned += len(tasks)
        self._report(0)
        results = self.runner.run(tasks, lambda: self._report(1))
        self.largest_tree = max(outcome.n_splits for outcomes in results for outcome in outcomes)
        strands = [
            make_strand(outcomes)
            for first in range(0, len(results), len(folds))
            for outcomes in zip(*results[first : first + len(folds)], strict=True)
        ]
        return Scoreboard(strands, self.measure, None if grid.base.cost is None else np.array(grid.base.cost))

    def _report(self, newly_done: int) -> None:
        with self.lock:
            self.n_done += newly_done
            if self.progress:
                self.progress(self.n_done, self.n_planned)


def _extend(grid: Grid, rounds: _Rounds, n_rows: int) -> tuple[Grid, Scoreboard]:
    """Try ever larger sizes while the score still rises, and drop those tried past that point."""
    n_lines, reach = math.prod(grid.shape[:-1]), math.sqrt(n_rows)
    while True:
        sizes = size_ladder(reach)
        board = rounds.score(grid.with_sizes(sizes))
        by_size = np.fmax.reduce(board.scores.reshape(n_lines, -1), axis=0)
        last = last_size_worth_trying(np.array(sizes), by_size, DENSE_SIZES - 1, rounds.largest_tree)
        reach = _LEAP * sizes[-1]
        if last is None and n_lines * len(size_ladder(reach)) > MAX_GRID_CELLS:
            last = len(sizes) - 1
        if last is not None:
            return grid.with_sizes(sizes[: last + 1]), board.keeping(np.tile(np.arange(len(sizes)) <= last, n_lines))
