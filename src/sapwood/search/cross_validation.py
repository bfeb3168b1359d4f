"""Scores a whole grid in one pass over the folds."""

import threading
from collections.abc import Callable

import numpy as np

from sapwood.options.table import Settings
from sapwood.search.grid import Grid
from sapwood.search.grid_scores import GridScores, PooledAnswers
from sapwood.search.shared_growth import families, same_trees
from sapwood.search.tasks import FoldAnswers, FoldTask, TaskRunner
from sapwood.targets.target import Target
from sapwood.validate.scoring import Score


class CrossValidator:
    """It may be given several grids in turn, and counts its progress through them all."""

    def __init__(self, runner: TaskRunner, scoring: Score, progress: Callable[[int, int], None] | None) -> None:
        self._runner = runner
        self._scoring = scoring
        self._progress = progress
        self._n_done = 0
        self._n_planned = 0
        self._lock = threading.Lock()

    def score(self, grid: Grid, n_folds: int | None = None) -> GridScores:
        """Score the grid on every fold, or on the first `n_folds`."""
        target = self._runner.dataset.target
        n_folds = n_folds or len(self._runner.folds)
        distinct, distinct_of_cell = _distinct_cells(grid, target)

        tasks = []
        for family in families(distinct, target):
            tasks += [FoldTask(fold=fold, cells=distinct, family=family) for fold in range(n_folds)]
        results = self._run(tasks)
        largest_tree = max(tree.n_splits for by_tree in results for tree in by_tree)

        pools = []
        pooled_cells = []
        while results:
            for by_fold in zip(*results[:n_folds], strict=True):
                pools.append(PooledAnswers.of_folds(by_fold, self._runner.folds.are_periods))
                pooled_cells += by_fold[0].cells
            del results[:n_folds]  # A family's answers are let go as soon as they are pooled.

        return GridScores(
            pools=pools,
            places=np.argsort(pooled_cells)[distinct_of_cell],
            scoring=self._scoring,
            cost=target.cost_matrix(grid.base),
            largest_tree=largest_tree,
        )

    def _run(self, tasks: list[FoldTask]) -> list[list[FoldAnswers]]:
        self._n_planned += len(tasks)
        self._report(newly_done=0)
        return self._runner.run(tasks, on_done=lambda: self._report(newly_done=1))

    def _report(self, newly_done: int) -> None:
        with self._lock:
            self._n_done += newly_done
            if self._progress:
                self._progress(self._n_done, self._n_planned)


def _distinct_cells(grid: Grid, target: Target) -> tuple[list[Settings], list[int]]:
    """Return the cells whose trees differ, and the place among them of each cell of the grid."""
    place_of: dict[Settings, int] = {}
    places = []
    for cell in grid.cells:
        same = same_trees(cell, target)
        places.append(place_of.setdefault(same, len(place_of)))
    return list(place_of), places
