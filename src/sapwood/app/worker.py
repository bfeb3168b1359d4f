"""Runs searches in the background, one at a time."""

import logging
import math
import queue
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

from sapwood.app import artifacts
from sapwood.app.preview import Preview, known_as
from sapwood.app.records import Run, said
from sapwood.app.storage import Gone, Storage
from sapwood.errors import SapwoodError
from sapwood.kernels.runtime import compile_listeners, interpreted, is_warm
from sapwood.language import Message
from sapwood.threads import Abandoned, abandoned_when
from sapwood.workflow.jobs import Listener, TuneJob
from sapwood.workflow.tuning import tune

_SECONDS_TO_STOP = 3


@dataclass
class Work:
    """A run that is waiting or under way."""

    run: Run
    job: TuneJob
    preview: Preview
    stage: Message = field(default_factory=lambda: Message("app.waiting"))
    trees: tuple[int, int] = (0, 0)
    """Done and planned."""
    compiling: bool = False
    cancelled: threading.Event = field(default_factory=threading.Event)
    decided: threading.Event = field(default_factory=threading.Event)
    """Set once the run's record says how it went."""
    over: threading.Event = field(default_factory=threading.Event)
    """Set once nothing more will be written."""


def explained(error: Exception) -> Message:
    if isinstance(error, SapwoodError):
        return error.message
    if isinstance(error, MemoryError):
        return Message("cli.out_of_memory")
    if isinstance(error, OSError):
        return Message("cli.system_error", reason=error.strerror or str(error))
    return Message("app.our_fault", reason=type(error).__name__)


class Worker:
    def __init__(self, storage: Storage, threads: int) -> None:
        self.storage, self.threads = storage, threads
        self._queue: queue.SimpleQueue[Work | None] = queue.SimpleQueue()
        self._works: dict[int, Work] = {}
        self._current: Work | None = None
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        compile_listeners.append(self._note_compiling)

    def start(self, run: Run, job: TuneJob, preview: Preview) -> None:
        work = Work(run, job, preview)
        if self._works.setdefault(run.number, work) is work:
            self._queue.put(work)

    def work_on(self, run: Run) -> Work | None:
        return self._works.get(run.number)

    def cancel(self, run: Run) -> None:
        with self._lock:
            if work := self.work_on(run):
                work.cancelled.set()
                if work is not self._current:
                    self._end(work)

    def wait_for(self, run: Run) -> None:
        if work := self.work_on(run):
            work.over.wait()

    def close(self) -> None:
        compile_listeners.remove(self._note_compiling)
        for work in list(self._works.values()):
            self.cancel(work.run)
        self._queue.put(None)
        self._thread.join(_SECONDS_TO_STOP)

    def _serve(self) -> None:
        while work := self._queue.get():
            with self._lock:
                if work.over.is_set():
                    continue
                self._current = work
            try:
                self._tune(work)
            except Abandoned:
                pass
            except BaseException as error:  # A panic in Polars is no `Exception`, and must not end this thread.
                self._record_failure(work.run, error if isinstance(error, Exception) else RuntimeError(error))
            with self._lock:
                self._current = None
                self._end(work)

    def _record_failure(self, run: Run, error: Exception) -> None:
        if not isinstance(error, SapwoodError | MemoryError | OSError):
            logging.getLogger(__name__).error("Run %d failed", run.number, exc_info=error)
        if not run.outcome:
            run.failure = said(explained(error))
            with suppress(SapwoodError, Gone):
                self.storage.save(run)

    def _end(self, work: Work) -> None:
        del self._works[work.run.number]
        work.decided.set()
        work.over.set()

    def _tune(self, work: Work) -> None:
        run, notes = work.run, list[Message]()
        with ExitStack() as stack:

            def report(stage: Message, trees: tuple[int, int] = (0, 0)) -> None:
                if work.cancelled.is_set():
                    raise Abandoned
                work.stage, work.trees, work.compiling = stage, trees, False

            def begin(stage: Message) -> None:
                report(stage)
                if stage.key == "cli.writing":
                    stack.enter_context(artifacts.DRAWING)

            stack.enter_context(abandoned_when(work.cancelled))
            stack.enter_context(known_as(run.table.name, work.job.data.path))
            listener = Listener(notes.append, begin, lambda *trees: report(work.stage, trees))
            search = tune(work.job, self.storage.folder(run), self.threads, listener).search
        # A search that did without the compiler must not start it now.
        with interpreted(0 if is_warm() else math.inf):
            run.outcome = artifacts.outcome(search, notes)
            self.storage.save(run)
            work.decided.set()
            artifacts.save(search, work.job, work.preview, self.storage.extras(run))

    def _note_compiling(self) -> None:
        if work := self._current:
            work.compiling = True
