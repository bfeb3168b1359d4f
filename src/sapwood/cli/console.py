"""Results go to standard output; notes and progress go to standard error."""

import sys
import threading
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from sapwood.kernels.runtime import compile_listeners
from sapwood.language import Language, Message

if TYPE_CHECKING:
    from sapwood.workflow.jobs import Listener

_SECONDS_BEFORE_PROGRESS = 1.0
# A cell of the user's table must not be able to steer the terminal.
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


class Console:
    def __init__(self, lang: Language) -> None:
        self.lang: Language = lang
        self.quiet = self.json = False
        self.notes: list[str] = []
        self._lock = threading.RLock()
        self._timer = threading.Timer(_SECONDS_BEFORE_PROGRESS, self._show_progress)
        self._bar: Any = None
        self._state: dict[str, Any] = {}
        self._said_compiling = False

    def __enter__(self) -> Self:
        compile_listeners.append(self._compiling)
        return self

    def __exit__(self, *_: object) -> None:
        compile_listeners.remove(self._compiling)
        self.end_progress()

    def result(self, text: str, data: dict[str, Any]) -> None:
        """Print `text` for a person or, under --json, `data` for a program."""
        self.end_progress()
        if self.json:
            import msgspec

            self.verbatim(msgspec.json.format(msgspec.json.encode({"notes": self.notes} | data)).decode() + "\n")
        elif text:
            print(text.rstrip("\n").translate(_CONTROLS))

    def verbatim(self, text: str) -> None:
        """Print UTF-8, whatever the console's code page."""
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())

    def say(self, key: str, /, **values: Any) -> str:
        return Message(key, **values).text(self.lang)

    def note(self, message: Message) -> None:
        self.notes.append(message.text(self.lang))
        self._tell(self.notes[-1])

    def error(self, message: Message) -> None:
        print(f"sapwood: {message.text(self.lang)}".translate(_CONTROLS), file=sys.stderr)

    def listener(self) -> "Listener":
        """Return what a job reports to. A progress bar appears if the job takes long."""
        from sapwood.workflow.jobs import Listener

        if not self.quiet and sys.stderr.isatty() and self._timer.ident is None:
            self._timer.daemon = True
            self._timer.start()
        return Listener(
            note=self.note,
            stage=lambda message: self._update(description=message.text(self.lang), total=None, completed=0),
            progress=lambda done, planned: self._update(completed=done, total=planned),
        )

    def end_progress(self) -> None:
        with self._lock:
            self._timer.cancel()
            if self._bar:
                self._bar.stop()
                self._bar = None

    def _tell(self, text: str) -> None:
        if not self.quiet:
            with self._lock:
                print(text.translate(_CONTROLS), file=sys.stderr, flush=True)

    def _compiling(self) -> None:
        if not self._said_compiling:
            self._said_compiling = True
            self._tell(self.say("cli.compiling"))

    def _update(self, **state: Any) -> None:
        with self._lock:
            self._state |= state
            if self._bar:
                task = self._bar.tasks[0]
                task.total = self._state["total"]  # `update` would take None as "unchanged".
                self._bar.update(task.id, **self._state)

    def _show_progress(self) -> None:
        from rich import console, progress

        text = progress.TextColumn("{task.description}", markup=False)
        columns = (
            progress.SpinnerColumn("line"),
            text,
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
        )
        with self._lock:
            if not self._timer.finished.is_set():
                self._bar = progress.Progress(
                    *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
                )
                self._bar.add_task(**{"description": "", "total": None} | self._state)
                self._bar.start()


def aligned(rows: Sequence[Sequence[str]], numeric_from: int = 1) -> str:
    """Lay out a table: columns from `numeric_from` on to the right. A Chinese character is two cells wide."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [
            gap + cell if j >= numeric_from else cell + gap for j, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        ]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(letter) in "WF" else not unicodedata.combining(letter) for letter in text
    )
