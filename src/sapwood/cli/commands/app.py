"""`sapwood app`."""

import sys
import threading
import webbrowser
from argparse import Namespace
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from sapwood.cli import process
from sapwood.cli.console import Console
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.threads import count_threads

_EXTRA_PACKAGES = ("starlette", "uvicorn", "python_multipart")


def run(arguments: Namespace, console: Console) -> None:
    process.prepare_to_stay()
    if not all(find_spec(package) for package in _EXTRA_PACKAGES):
        raise SapwoodError("cli.needs_extra", extra="app")
    from sapwood.app.server import Server
    from sapwood.app.warm_up import warming_up

    folder = Path(arguments.out or "sapwood-runs").absolute()
    server = Server(folder, port=arguments.port or 0, threads=count_threads(arguments.jobs), lang=console.lang)

    # Ctrl-C is this command's ordinary end.
    with suppress(KeyboardInterrupt), warming_up():
        console.result(server.link, {"link": server.link})
        sys.stdout.flush()
        console.note(Message("app.serving", folder=str(folder)))
        if not arguments.no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[server.opening_link], daemon=True).start()
        server.run()
