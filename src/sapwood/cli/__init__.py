"""The `sapwood` command. Each command's module only adapts its arguments, and loads only when it is run."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import NoReturn

from sapwood.cli.console import Console
from sapwood.cli.parser import language_of, parse
from sapwood.errors import SapwoodError
from sapwood.language import Message

_MISTAKE, _INTERRUPTED, _BROKEN_PIPE = 2, 130, 141
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_interrupted = threading.Event()


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # A console's code page may lack the user's letters.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, _interrupt)
    _return_freed_memory()
    status = run(sys.argv[1:])
    # Python's own exit would tear down every library first, and wait for a kernel that Ctrl-C left running.
    sys.stderr.flush()
    os._exit(status)


def run(words: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    console = Console(language_of(words))
    try:
        try:
            arguments = parse(words, console.lang)
        except SystemExit:  # Help or the version has been printed.
            sys.stdout.flush()
            return 0
        console.quiet, console.json = arguments.quiet, arguments.json
        _limit_threads(getattr(arguments, "jobs", None))
        with _interruption_kept(), console:
            import_module(f"sapwood.cli.{arguments.command}").run(arguments, console)
        sys.stdout.flush()
    except SapwoodError as error:
        console.error(error.message)
        return _MISTAKE
    except MemoryError:
        console.error(Message("cli.out_of_memory"))
        return _MISTAKE
    except KeyboardInterrupt:
        console.error(Message("cli.interrupted"))
        return _INTERRUPTED
    except BrokenPipeError:
        return _BROKEN_PIPE
    except OSError as error:
        console.error(Message("cli.system_error", reason=str(error)))
        return _MISTAKE
    return 0


def _interrupt(*_: object) -> NoReturn:
    """Ending by exception lets half-written files be removed."""
    _interrupted.set()
    raise KeyboardInterrupt


@contextmanager
def _interruption_kept() -> Iterator[None]:
    """A library that is interrupted inside a call back into Python may raise an error of its own instead."""
    try:
        yield
    except BaseException as error:
        if _interrupted.is_set():
            raise KeyboardInterrupt from error
        raise


def _limit_threads(jobs: int | None) -> None:
    """Libraries read these once, on import."""
    if "numpy" not in sys.modules:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if jobs is not None and jobs > 0 and "polars" not in sys.modules:
        os.environ["POLARS_MAX_THREADS"] = str(jobs)


def _return_freed_memory() -> None:
    """glibc learns to keep freed blocks of up to 32 MB for each thread, which held 0.8 GB idle on ten million rows."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 4 * 1024**2)
        mallopt(_M_TRIM_THRESHOLD, 32 * 1024**2)
