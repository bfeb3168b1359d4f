"""Connects to a Dask scheduler."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from sapwood.errors import SapwoodError
from sapwood.version import __version__

_SECONDS_TO_WAIT = 4


@contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise SapwoodError("cli.needs_extra", extra="cluster") from None

    try:
        client = Client(address, timeout=_SECONDS_TO_WAIT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SapwoodError("cli.no_scheduler", address=address) from error

    with client:
        _check_workers(client, address)
        yield client


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_TO_WAIT)
    except TimeoutError:
        raise SapwoodError("cli.no_workers", address=address) from None

    versions = client.run(version, "sapwood", on_error="return")
    unfit = [worker for worker, found in versions.items() if found != __version__]
    if unfit:
        raise SapwoodError("cli.unfit_workers", workers=unfit, version=__version__)
