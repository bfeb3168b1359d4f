"""What a page's handler is given, and how its answer or its failure becomes a response."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from sapwood.app.records import Form, Run, Table
from sapwood.app.rendering import fill
from sapwood.app.storage import Gone, Storage
from sapwood.app.worker import Worker, explained
from sapwood.errors import SapwoodError
from sapwood.language import Language, Message
from sapwood.model.file.reading import load_model
from sapwood.model.model import Model

_MOST_FIELDS = 20_000


@dataclass(frozen=True)
class Site:
    storage: Storage
    worker: Worker
    most_bytes: int


@dataclass(frozen=True)
class Visit:
    site: Site
    request: Request
    form: Form
    upload: UploadFile | None

    @property
    def lang(self) -> Language:
        return self.request.state.lang

    @property
    def storage(self) -> Storage:
        return self.site.storage

    @property
    def worker(self) -> Worker:
        return self.site.worker

    def table(self) -> Table:
        return self.storage.table(self.request.path_params["table"])

    def run(self) -> Run:
        return self.storage.run(self.request.path_params["run"])

    def finished_run(self) -> Run:
        run = self.run()
        if not run.outcome:
            raise Gone
        return run

    def model(self, run: Run) -> Model:
        return load_model(self.storage.folder(run) / "model.json")

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        common = {"most_bytes": self.site.most_bytes, "storage": self.storage, "work_on": self.worker.work_on}
        return HTMLResponse(fill(template, self.lang, **common, **values), status)


def go_to(address: str) -> Response:
    return RedirectResponse(address, 303)


def endpoint(site: Site, handler: Callable[[Visit], Response]) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        async with request.form(max_files=1, max_fields=_MOST_FIELDS) as fields:
            form = {name: value for name, value in fields.items() if isinstance(value, str)}
            upload = next((value for value in fields.values() if not isinstance(value, str) and value.filename), None)
            try:
                return await run_in_threadpool(handler, Visit(site, request, form, upload))
            except (Gone, SapwoodError, MemoryError, OSError) as error:
                return show_problem(request, error)

    return respond


def show_problem(request: Request, error: Exception) -> Response:
    status = 404 if isinstance(error, Gone) else 400 if isinstance(error, SapwoodError) else 500
    status = getattr(error, "status_code", status)
    problem = Message("app.gone") if status in (404, 405) else explained(error)
    return HTMLResponse(fill("problem.html", getattr(request.state, "lang", "en"), problem=problem), status)
