"""The responses that are not a handler's own page."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from sapwood.app.problems import NotFound, error_message
from sapwood.app.rendering import render_template
from sapwood.app.stored import StoredRun
from sapwood.errors import SapwoodError
from sapwood.language import Language, Message

DOWNLOAD_TYPE = "application/octet-stream"


def redirect(address: str) -> Response:
    return RedirectResponse(address, 303)


def redirect_to_run(run: StoredRun) -> Response:
    return redirect(f"/runs/{run.number}")


def attachment(content: str | bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=DOWNLOAD_TYPE)


def problem_page(request: Request, error: Exception) -> Response:
    status = _status(error)
    problem = Message("app.gone") if status in (404, 405) else error_message(error)
    lang: Language = getattr(request.state, "lang", "en")
    return HTMLResponse(render_template("problem.html", lang, problem=problem), status)


def _status(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.status_code
    if isinstance(error, NotFound):
        return 404
    if isinstance(error, SapwoodError):
        return 400
    return 500
