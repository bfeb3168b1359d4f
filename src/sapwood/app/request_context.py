"""What a page's handler is given."""

from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any, BinaryIO

from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from sapwood.app.problems import NotFound
from sapwood.app.rendering import render_template
from sapwood.app.storage import Storage
from sapwood.app.stored import Form, StoredRun, StoredTable
from sapwood.app.worker import Worker
from sapwood.errors import SapwoodError
from sapwood.language import Language
from sapwood.model.file.reading import load_model
from sapwood.model.model import Model
from sapwood.workflow import run_folder

_LONGEST_NAME = 150


@dataclass(frozen=True, kw_only=True)
class AppState:
    """What all requests share."""

    storage: Storage
    worker: Worker
    most_upload_bytes: int


@dataclass(frozen=True)
class Upload:
    name: str
    """To show, and to put in a script. It never names anything on this disk."""
    content: BinaryIO


@dataclass(frozen=True, kw_only=True)
class RequestContext:
    state: AppState
    request: Request
    form: Form
    file: UploadFile | None

    @property
    def lang(self) -> Language:
        return self.request.state.lang

    @property
    def storage(self) -> Storage:
        return self.state.storage

    @property
    def worker(self) -> Worker:
        return self.state.worker

    def path_part(self, name: str) -> str:
        return self.request.path_params[name]

    def table(self) -> StoredTable:
        return self.storage.table(self.path_part("table"))

    def run(self) -> StoredRun:
        return self.storage.run(self.path_part("run"))

    def finished_run(self) -> StoredRun:
        run = self.run()
        if not run.outcome:
            raise NotFound
        return run

    def model(self, run: StoredRun) -> Model:
        return load_model(self.storage.folder(run) / run_folder.MODEL)

    def upload(self) -> Upload:
        if self.file is None:
            raise SapwoodError("app.no_file")
        return Upload(_plain_name(self.file.filename or ""), self.file.file)

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        html = render_template(
            template,
            self.lang,
            most_bytes=self.state.most_upload_bytes,
            storage=self.storage,
            worker=self.worker,
            **values,
        )
        return HTMLResponse(html, status)


def _plain_name(uploaded: str) -> str:
    name = PureWindowsPath(uploaded).name
    letters = [letter if letter.isprintable() or letter == "\u3000" else "_" for letter in name]
    return "".join(letters[-_LONGEST_NAME:]) or "table"
