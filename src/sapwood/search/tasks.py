"""The search's unit of work, one family of cells on one fold, and running many of them on threads or on Dask."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sapwood.arrays import Array
from sapwood.data.dataset import Dataset
from sapwood.errors import SapwoodError
from sapwood.model.prediction import predict
from sapwood.options.table import Settings
from sapwood.search.shared_growth import record
from sapwood.threads import run_all, stop_if_abandoned
from sapwood.validate.folds import Folds
from sapwood.validate.held_out import Grouped, group_answers


@dataclass(frozen=True)
class Task:
    fold: int
    cells: Sequence[Settings]
    family: list[int]


@dataclass(frozen=True)
class Outcome:
    """One recorded tree's answers for its fold's held-out rows."""

    cells: list[int]
    answers: Grouped
    leaves: Array
    n_splits: int


def run_task(shared: tuple[Dataset, Folds], task: Task) -> list[Outcome]:
    dataset, folds = shared
    held_out = folds.tests[task.fold]
    classes, weights = dataset.y[held_out], None if dataset.weights is None else dataset.weights[held_out]
    outcomes = []
    for recorded in record(dataset, task.cells, task.family, folds.train(task.fold, dataset.n_rows)):
        stop_if_abandoned()
        answers = group_answers(
            predict(recorded.tree, dataset.values, held_out), classes, weights, recorded.answering_nodes
        )
        outcomes.append(Outcome(recorded.cells, answers, recorded.count_leaves(), recorded.tree.n_splits))
    return outcomes


class Runner:
    """Runs tasks on this machine's threads or, given a Dask `client`, on its workers."""

    def __init__(self, dataset: Dataset, folds: Folds, threads: int, client: Any = None) -> None:
        dataset.bins(threads)
        self.shared, self.threads, self.client = (dataset, folds), threads, client
        # Every worker gets the table once, so the loss of a worker loses nothing.
        self.scattered = client.scatter([self.shared], broadcast=True, hash=False)[0] if client else None

    def run(self, tasks: Sequence[Task], on_done: Callable[[], None]) -> list[list[Outcome]]:
        if self.client:
            return self._run_on_cluster(tasks, on_done)

        def run_one(task: Task) -> list[Outcome]:
            outcomes = run_task(self.shared, task)
            on_done()
            return outcomes

        return run_all(run_one, tasks, self.threads, work=self.shared[0].n_cells * len(tasks))

    def _run_on_cluster(self, tasks: Sequence[Task], on_done: Callable[[], None]) -> list[list[Outcome]]:
        from distributed import KilledWorker, as_completed

        futures = [self.client.submit(run_task, self.scattered, task, pure=False) for task in tasks]
        results = {}
        try:
            for future, outcomes in as_completed(futures, with_results=True, loop=self.client.loop):
                results[future.key] = outcomes
                on_done()
        except (CancelledError, KilledWorker, OSError) as error:
            raise SapwoodError("search.cluster_lost", reason=type(error).__name__) from error
        finally:
            with suppress(CancelledError, OSError, RuntimeError):
                self.client.cancel(futures)
        return [results[future.key] for future in futures]
