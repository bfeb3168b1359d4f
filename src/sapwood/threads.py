"""Runs independent tasks on threads. Results keep the tasks' order, so the number of threads changes nothing."""

import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral
from typing import Any, TypeVar

from sapwood.errors import SapwoodError
from sapwood.kernels.runtime import is_interpreting

Task = TypeVar("Task")
Result = TypeVar("Result")

_WORTH_A_THREAD = 30_000
"""Cells of a table; below this, starting threads costs more than they save."""
_LONG = 5_000_000
"""Cells; from here one kernel call may outlast a user's patience with Ctrl-C."""
_local = threading.local()


class Abandoned(BaseException):
    """Ends a task whose caller has failed or been interrupted."""


def count_threads(n_jobs: int | None) -> int:
    """Return how many threads `n_jobs` stands for: None and -1 mean every core, -2 all but one."""
    if n_jobs == 0 or not (n_jobs is None or isinstance(n_jobs, Integral)):
        raise SapwoodError("settings.bad_jobs", value=repr(n_jobs))
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    return max(1, _count_cores() + 1 + (n_jobs or -1))


def _count_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def abandoned_when(flag: threading.Event) -> Iterator[None]:
    """Make this thread's work, and all that it hands to other threads, raise `Abandoned` soon after `flag` is set."""
    outer = getattr(_local, "flags", ())
    _local.flags = (*outer, flag)
    try:
        yield
    finally:
        _local.flags = outer


def stop_if_abandoned() -> None:
    """Long tasks call this between kernels."""
    if any(flag.is_set() for flag in getattr(_local, "flags", ())):
        raise Abandoned


def run_all(function: Callable[[Task], Result], tasks: Sequence[Task], threads: int, work: int) -> list[Result]:
    """Return `function` of each task. `work` is roughly the number of table cells that they read in all."""
    worth_a_thread = _WORTH_A_THREAD if threads > 1 else _LONG
    if is_interpreting() or work < worth_a_thread:
        return [function(task) for task in tasks]

    results: list[Any] = [None] * len(tasks)
    failures: list[BaseException] = []
    abandoned = threading.Event()
    flags = (*getattr(_local, "flags", ()), abandoned)
    queue = iter(list(enumerate(tasks)))

    def serve() -> None:
        _local.flags = flags
        try:
            for place, task in queue:
                stop_if_abandoned()
                results[place] = function(task)
        except BaseException as failure:
            failures.append(failure)
            abandoned.set()

    # Not a ThreadPoolExecutor: Python joins those at exit, so Ctrl-C would wait for the running kernel.
    workers = [threading.Thread(target=serve, daemon=True) for _ in range(min(threads, len(tasks)))]
    try:
        for worker in workers:
            worker.start()
        for worker in workers:
            while worker.is_alive():
                worker.join(0.1)  # Windows does not interrupt a wait that has no timeout.
    finally:
        abandoned.set()
    if failures:
        raise failures[0]
    return results


def run_one(function: Callable[[], Result], threads: int, work: int) -> Result:
    """Return what `function` does. If it may take long, this thread only waits, and so can answer Ctrl-C."""
    return run_all(lambda _: function(), [None], threads, work)[0]


def spans(length: int, pieces: int) -> list[slice]:
    """Cut `range(length)` into at most `pieces` slices of about one size."""
    size = max(1, math.ceil(length / pieces))
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
