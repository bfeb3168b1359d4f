"""A run that is waiting or under way: how far it has got, and doing it."""

import math
import threading
from contextlib import ExitStack
from dataclasses import dataclass, field

from sapwood.app import artifacts
from sapwood.app.forms.preview import Preview
from sapwood.app.pictures import MATPLOTLIB_LOCK
from sapwood.app.storage import Storage
from sapwood.app.stored import StoredRun
from sapwood.kernels.runtime import interpreted, is_warm
from sapwood.language import Message
from sapwood.search.result import Search
from sapwood.threads import Abandoned, abandoned_when
from sapwood.workflow.event_messages import event_message
from sapwood.workflow.events import Event, GlyphsMissing, Phase, Writing
from sapwood.workflow.file_names import errors_with_file_name
from sapwood.workflow.jobs import TuneJob
from sapwood.workflow.tuning import tune


@dataclass
class ActiveRun:
    run: StoredRun
    job: TuneJob
    preview: Preview
    phase: Phase | None = None
    """None while it waits for its turn."""
    is_compiling: bool = False
    picture_notes: list[Message] = field(default_factory=list)
    cancelled: threading.Event = field(default_factory=threading.Event)
    decided: threading.Event = field(default_factory=threading.Event)
    """Set once the run's record says how it went."""
    over: threading.Event = field(default_factory=threading.Event)
    """Set once nothing more will be written."""

    @property
    def phase_message(self) -> Message:
        if self.phase is None:
            return Message("app.waiting")
        return event_message(self.phase)

    def execute(self, storage: Storage, threads: int) -> None:
        """Raises `Abandoned` if the run is cancelled."""
        search = self._tune(storage, threads)

        # A search that did without the compiler must not start it now.
        with interpreted(0 if is_warm() else math.inf):
            self.run.outcome = artifacts.run_summary(search, self.picture_notes)
            storage.save(self.run)
            self.decided.set()
            artifacts.save_in_every_language(search, self.job, self.preview, storage.app_folder(self.run))

    def _tune(self, storage: Storage, threads: int) -> Search:
        held_locks = ExitStack()

        def listen(event: Event) -> None:
            if isinstance(event, Phase):
                self._enter(event)
            if isinstance(event, Writing):
                held_locks.enter_context(MATPLOTLIB_LOCK)
            if isinstance(event, GlyphsMissing):
                self.picture_notes.append(event.message)

        with abandoned_when(self.cancelled), errors_with_file_name(self.job.data.path, self.run.table.name), held_locks:
            return tune(self.job, storage.folder(self.run), threads, listen).search

    def _enter(self, phase: Phase) -> None:
        if self.cancelled.is_set():
            raise Abandoned
        self.phase = phase
        self.is_compiling = False
