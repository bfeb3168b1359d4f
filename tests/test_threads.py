import threading

import pytest

from sapwood.threads import Abandoned, abandoned_when, run_all, stop_if_abandoned

HEAVY = 10**9


def test_results_keep_the_order_of_the_tasks():
    assert run_all(lambda task: task * task, range(500), 3, HEAVY) == [task * task for task in range(500)]


def test_a_failure_stops_the_other_tasks_and_reaches_the_caller():
    def task(fails):
        while not fails:
            stop_if_abandoned()
        raise KeyError

    with pytest.raises(KeyError):
        run_all(task, [False, True], 2, HEAVY)


def test_cancelling_reaches_the_threads():
    flag = threading.Event()
    with abandoned_when(flag), pytest.raises(Abandoned):
        run_all(lambda _: flag.set(), range(10), 2, HEAVY)
