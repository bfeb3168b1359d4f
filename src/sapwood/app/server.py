"""Joins the pages to their addresses, and serves them on this machine only."""

import errno
import secrets
import socket
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Route

from sapwood.app.guard import Guard
from sapwood.app.pages import downloads, predictions, runs, tables
from sapwood.app.request_context import Site, endpoint, show_problem
from sapwood.app.storage import Storage
from sapwood.app.worker import Worker
from sapwood.errors import SapwoodError
from sapwood.language import Language
from sapwood.report import BASE_CSS

MOST_UPLOAD_BYTES = 512 * 1024**2
_LOOPBACK = "127.0.0.1"
_STATIC = Path(__file__).parent / "static"
# Windows takes media types from its registry, where other programs leave wrong ones.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PAGES = (
    ("GET", "/", tables.home),
    ("POST", "/", tables.add),
    ("GET", "/tables/{table}", tables.show),
    ("POST", "/tables/{table}", tables.train),
    ("POST", "/tables/{table}/choices", tables.choose),
    ("POST", "/tables/{table}/delete", tables.delete),
    ("GET", "/runs", runs.compare),
    ("GET", "/runs/{run}", runs.show),
    ("GET", "/runs/{run}/progress", runs.progress),
    ("GET", "/runs/{run}/report", runs.report),
    ("POST", "/runs/{run}/cancel", runs.cancel),
    ("POST", "/runs/{run}/again", runs.again),
    ("POST", "/runs/{run}/adopt", runs.adopt),
    ("POST", "/runs/{run}/revise", runs.revise),
    ("POST", "/runs/{run}/delete", runs.delete),
    ("GET", "/runs/{run}/predict", predictions.show),
    ("POST", "/runs/{run}/predict/row", predictions.one_row),
    ("POST", "/runs/{run}/predict/file", predictions.whole_file),
    ("GET", "/runs/{run}/predictions/{name}", predictions.download),
    ("GET", "/runs/{run}/downloads", downloads.show),
    ("GET", "/runs/{run}/files/{name}", downloads.saved_file),
    ("GET", "/runs/{run}/pictures/{name}.{format}", downloads.picture),
    ("GET", "/runs/{run}/exports/{format}", downloads.exported),
)


class Server:
    """Holds its port from the start, so that `link` may be opened at once. Port 0 stands for any free one."""

    def __init__(
        self, folder: Path, port: int, threads: int, lang: Language, most_bytes: int = MOST_UPLOAD_BYTES
    ) -> None:
        storage = Storage(folder)
        self._socket = _listen(port)
        port, token, ticket = self._socket.getsockname()[1], secrets.token_urlsafe(32), secrets.token_urlsafe(32)
        # Other users can read a browser's arguments in the process list, so it is started on a link that works once.
        self.link, self.opening_link = (f"http://{_LOOPBACK}:{port}/?token={secret}" for secret in (token, ticket))
        self.site = Site(storage, Worker(storage, threads), most_bytes)
        application = Starlette(
            routes=[
                *(Route(path, endpoint(self.site, page), methods=[verb]) for verb, path, page in _PAGES),
                *_assets(),
            ],
            middleware=[Middleware(Guard, token=token, ticket=ticket, port=port, lang=lang)],
            exception_handlers={404: show_problem, 405: show_problem, 500: show_problem},
            max_body_size=most_bytes,
        )
        # An access log would hold the token.
        config = uvicorn.Config(
            application,
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws="none",
            lifespan="off",
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        try:
            self._server.run([self._socket])
        finally:
            self.site.worker.close()

    def stop(self) -> None:
        self._server.should_exit = True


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


def _assets() -> list[BaseRoute]:
    def route(path: Path) -> Route:
        return Route(f"/static/{path.name}", lambda _: FileResponse(path, media_type=_MEDIA_TYPES[path.suffix]))

    return [route(path) for path in (BASE_CSS, *_STATIC.iterdir())]
