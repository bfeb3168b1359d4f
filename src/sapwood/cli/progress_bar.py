"""A progress bar on standard error, which appears only if a job takes long. Rich is not loaded until then."""

import threading
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BEFORE_SHOWING = 1.0


class ProgressBar:
    """Any thread may use it."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        """Hold it while printing, so that the bar does not appear in the middle of a line."""
        self._timer = threading.Timer(_SECONDS_BEFORE_SHOWING, self._show)
        self._timer.daemon = True
        self._display: Progress | None = None
        self._description = ""
        self._done = 0
        self._total: int | None = None

    def show_soon(self) -> None:
        has_started = self._timer.ident is not None
        if not has_started:
            self._timer.start()

    def update(self, description: str, done: int = 0, total: int | None = None) -> None:
        """Without a `total`, the bar shows only that work goes on."""
        with self.lock:
            self._description = description
            self._done = done
            self._total = total
            if self._display:
                [task] = self._display.tasks
                task.total = total  # `update` would take None as "unchanged".
                self._display.update(task.id, description=description, completed=done, total=total)

    def close(self) -> None:
        with self.lock:
            self._timer.cancel()
            if self._display:
                self._display.stop()
                self._display = None

    def _show(self) -> None:
        display = _new_display()
        with self.lock:
            was_closed = self._timer.finished.is_set()
            if not was_closed:
                self._display = display
                display.add_task(self._description, completed=self._done, total=self._total)
                display.start()


def _new_display() -> "Progress":
    from rich import console, progress

    return progress.Progress(
        progress.SpinnerColumn("line"),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
