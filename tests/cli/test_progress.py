import threading

from sapwood.cli import progress_bar
from sapwood.cli.console import Console
from sapwood.cli.listener import console_listener
from sapwood.workflow.events import Searching, Writing


def test_the_bar_counts_trees_and_then_only_shows_that_work_goes_on(monkeypatch):
    display = progress_bar._new_display()
    started = threading.Event()
    monkeypatch.setattr(display, "start", started.set)
    monkeypatch.setattr(progress_bar, "_new_display", lambda: display)
    monkeypatch.setattr(progress_bar, "_SECONDS_BEFORE_SHOWING", 0)

    with Console("en") as console:
        listener = console_listener(console, with_progress=False)
        listener(Searching(3, 15))
        console.progress.show_soon()
        assert started.wait(60)

        [task] = display.tasks
        assert (task.description, task.completed, task.total) == ("Searching", 3, 15)
        listener(Writing())
        assert (task.description, task.completed, task.total) == ("Drawing and saving", 0, None)
