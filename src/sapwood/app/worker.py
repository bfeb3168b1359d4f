"""Runs searches in the background, one at a time."""

import logging
import queue
import threading
from contextlib import suppress

from sapwood.app.active_run import ActiveRun
from sapwood.app.forms.preview import Preview
from sapwood.app.problems import EXPECTED_ERRORS, NotFound, error_message
from sapwood.app.storage import Storage
from sapwood.app.stored import StoredRun, translations
from sapwood.errors import SapwoodError
from sapwood.kernels.runtime import compile_listeners
from sapwood.threads import Abandoned
from sapwood.workflow.jobs import TuneJob

_SECONDS_TO_STOP = 3


class Worker:
    def __init__(self, storage: Storage, threads: int) -> None:
        self.threads = threads
        self._storage = storage
        self._queue: queue.SimpleQueue[ActiveRun | None] = queue.SimpleQueue()
        """None ends the thread."""
        self._active_by_number: dict[int, ActiveRun] = {}
        self._current: ActiveRun | None = None
        self._lock = threading.Lock()

        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        compile_listeners.append(self._note_compiling)

    def start(self, run: StoredRun, job: TuneJob, preview: Preview) -> None:
        """Queue a run, unless another request has just done so."""
        active = ActiveRun(run, job, preview)
        if self._active_by_number.setdefault(run.number, active) is active:
            self._queue.put(active)

    def active(self, run: StoredRun) -> ActiveRun | None:
        return self._active_by_number.get(run.number)

    def cancel(self, run: StoredRun) -> None:
        with self._lock:
            active = self.active(run)
            if active is None:
                return
            active.cancelled.set()
            if active is not self._current:
                self._end(active)

    def wait_for(self, run: StoredRun) -> None:
        active = self.active(run)
        if active is not None:
            active.over.wait()

    def close(self) -> None:
        compile_listeners.remove(self._note_compiling)
        for active in list(self._active_by_number.values()):
            self.cancel(active.run)
        self._queue.put(None)
        self._thread.join(_SECONDS_TO_STOP)

    def _serve(self) -> None:
        while active := self._queue.get():
            with self._lock:
                if active.over.is_set():  # It was cancelled while it waited.
                    continue
                self._current = active

            self._execute(active)
            with self._lock:
                self._current = None
                self._end(active)

    def _execute(self, active: ActiveRun) -> None:
        try:
            active.execute(self._storage, self.threads)
        except Abandoned:
            pass
        except Exception as error:
            self._record_failure(active.run, error)
        except BaseException as panic:  # A panic in Polars is no `Exception`, and must not end this thread.
            self._record_failure(active.run, RuntimeError(panic))

    def _record_failure(self, run: StoredRun, error: Exception) -> None:
        if not isinstance(error, EXPECTED_ERRORS):
            logging.getLogger(__name__).error("Run %d failed", run.number, exc_info=error)
        if not run.outcome:
            run.failure = translations(error_message(error))
            with suppress(SapwoodError, NotFound):
                self._storage.save(run)

    def _end(self, active: ActiveRun) -> None:
        del self._active_by_number[active.run.number]
        active.decided.set()
        active.over.set()

    def _note_compiling(self) -> None:
        current = self._current
        if current is not None:
            current.is_compiling = True
