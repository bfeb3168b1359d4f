"""What the command sets for its whole process: streams, signals, threads and memory."""

import ctypes
import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_USUAL_THRESHOLDS = gc.get_threshold()
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_interrupted = threading.Event()


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # A console's code page may lack the user's letters.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, _interrupt)
    _return_freed_memory()
    # A small job is mostly imports, whose objects all live on. Looking among them for garbage took 5% of its time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def prepare_to_stay() -> None:
    """A process that runs many jobs must not let their garbage pile up."""
    gc.set_threshold(*_USUAL_THRESHOLDS)


@contextmanager
def interruption_kept() -> Iterator[None]:
    """A library that is interrupted inside a call back into Python may raise an error of its own instead."""
    try:
        yield
    except BaseException as error:
        if _interrupted.is_set():
            raise KeyboardInterrupt from error
        raise


def limit_threads(jobs: int | None) -> None:
    """Libraries read these once, on import."""
    if "numpy" not in sys.modules:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if jobs is not None and jobs > 0 and "polars" not in sys.modules:
        os.environ["POLARS_MAX_THREADS"] = str(jobs)


def _interrupt(*_: object) -> NoReturn:
    """Ending by exception lets half-written files be removed."""
    _interrupted.set()
    raise KeyboardInterrupt


def _return_freed_memory() -> None:
    """glibc learns to keep freed blocks of up to 32 MB for each thread, which held 0.8 GB idle on ten million rows."""
    if sys.platform != "linux":
        return
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
    if mallopt:
        mallopt(_M_MMAP_THRESHOLD, 4 * 1024**2)
        mallopt(_M_TRIM_THRESHOLD, 32 * 1024**2)
