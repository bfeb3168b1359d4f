"""Serves the app, on this machine only."""

import errno
import secrets
import socket
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware

from sapwood.app.guard import Guard
from sapwood.app.request_context import AppState
from sapwood.app.responses import problem_page
from sapwood.app.routes import make_routes
from sapwood.app.storage import Storage
from sapwood.app.worker import Worker
from sapwood.errors import SapwoodError
from sapwood.language import Language

MOST_UPLOAD_BYTES = 512 * 1024**2
_LOOPBACK = "127.0.0.1"


class Server:
    """Holds its port from the start, so that `link` may be opened at once. Port 0 stands for any free one."""

    def __init__(
        self, folder: Path, port: int, threads: int, lang: Language, most_bytes: int = MOST_UPLOAD_BYTES
    ) -> None:
        storage = Storage(folder)
        self._socket = _listen(port)
        _, port = self._socket.getsockname()

        token = secrets.token_urlsafe(32)
        self.link = _link(port, token)
        # Other users can read a browser's arguments in the process list, so it is started on a link that works once.
        ticket = secrets.token_urlsafe(32)
        self.opening_link = _link(port, ticket)

        self._worker = Worker(storage, threads)
        state = AppState(storage=storage, worker=self._worker, most_upload_bytes=most_bytes)
        application = Starlette(
            routes=make_routes(state),
            middleware=[Middleware(Guard, token=token, ticket=ticket, port=port, lang=lang)],
            exception_handlers={404: problem_page, 405: problem_page, 500: problem_page},
            max_body_size=most_bytes,
        )
        self._server = uvicorn.Server(_uvicorn_config(application))

    def run(self) -> None:
        try:
            self._server.run([self._socket])
        finally:
            self._worker.close()

    def stop(self) -> None:
        self._server.should_exit = True


def _link(port: int, secret: str) -> str:
    return f"http://{_LOOPBACK}:{port}/?token={secret}"


def _uvicorn_config(application: Starlette) -> uvicorn.Config:
    return uvicorn.Config(
        application,
        log_config=None,
        access_log=False,  # It would hold the token.
        proxy_headers=False,
        server_header=False,
        ws="none",
        lifespan="off",
        timeout_graceful_shutdown=1,
    )


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= 65_535:
        raise SapwoodError("app.bad_port", port=port)
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SapwoodError("app.port_busy", port=port) from None
        raise SapwoodError("app.port_refused", port=port, reason=error.strerror) from None

    # asyncio sets this only on sockets that it made. Without it, every answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
