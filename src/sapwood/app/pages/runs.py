"""The list of runs, and one run: its progress, its report, and what may be done with it."""

from pathlib import Path
from typing import Any

import msgspec
from starlette.responses import FileResponse, JSONResponse, Response

from sapwood.app import artifacts
from sapwood.app.choices import make_job
from sapwood.app.preview import Preview, look_at
from sapwood.app.records import Run, Table
from sapwood.app.request_context import Visit, go_to
from sapwood.app.storage import Gone
from sapwood.errors import SapwoodError
from sapwood.language import Message, say

_SECONDS_BETWEEN_NEWS = 0.25
# The report's own policy, which a browser applies as well, admits only its one script.
_REPORT_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)


def compare(visit: Visit) -> Response:
    return visit.page("runs.html", runs=visit.storage.runs())


def show(visit: Visit) -> Response:
    # In this order, a run that ends in between is not taken for one that was stopped.
    work, run = visit.worker.work_on(visit.run()), visit.run()
    if not run.outcome:
        return visit.page("progress.html", run=run, work=work)
    return visit.page("report.html", run=run)


def progress(visit: Visit) -> Response:
    work = visit.worker.work_on(visit.run())
    if not work or work.decided.wait(_SECONDS_BETWEEN_NEWS):
        return JSONResponse({"over": True})
    done, planned = work.trees
    stage = Message("app.cancelling") if work.cancelled.is_set() else work.stage
    detail = say("app.trees_done", visit.lang, done=done, planned=planned) if planned else ""
    detail = say("cli.compiling", visit.lang) if work.compiling else detail
    return JSONResponse({"stage": stage.text(visit.lang), "detail": detail, "done": done, "planned": planned})


def report(visit: Visit) -> Response:
    headers = {"Content-Security-Policy": _REPORT_POLICY}
    return FileResponse(report_file(visit, visit.finished_run()), headers=headers, media_type="text/html")


def report_file(visit: Visit, run: Run) -> Path:
    """Return the report in the page's language."""
    if visit.lang != run.lang:
        visit.worker.wait_for(run)
    for path in (
        artifacts.report_path(visit.storage.extras(run), visit.lang),
        visit.storage.folder(run) / "report.html",
    ):
        if path.is_file():
            return path
    raise Gone


def cancel(visit: Visit) -> Response:
    run = visit.run()
    if not run.outcome:
        visit.worker.cancel(run)
    return go_to(f"/runs/{run.number}")


def again(visit: Visit) -> Response:
    run = visit.run()
    if not run.outcome and not visit.worker.work_on(run):
        preview = _preview(visit, run.table)
        job = make_job(preview, run.table.form, visit.lang, run.cell)
        run.failure, run.lang = None, visit.lang
        visit.storage.save(run)
        visit.worker.start(run, job, preview)
    return go_to(f"/runs/{run.number}")


def adopt(visit: Visit) -> Response:
    """Repeat the search with one cell named, so that the model, its report and its script all agree."""
    earlier = visit.finished_run()
    grid = msgspec.json.decode((visit.storage.folder(earlier) / "result.json").read_bytes())["grid"]
    cell, preview = _place_on_axes(grid, visit.form.get("cell", "")), _preview(visit, earlier.table)
    job = make_job(preview, earlier.table.form, visit.lang, cell)
    run = visit.storage.add_run(earlier.table, visit.lang, cell)
    visit.worker.start(run, job, preview)
    return go_to(f"/runs/{run.number}")


def revise(visit: Visit) -> Response:
    """Go back to the table, with this run's choices filled in."""
    table = _still_held(visit, visit.run().table)
    visit.storage.save(table)
    return go_to(f"/tables/{table.id}#settings")


def delete(visit: Visit) -> Response:
    run = visit.run()
    visit.worker.cancel(run)
    visit.worker.wait_for(run)
    visit.storage.delete(run)
    return go_to("/runs")


def _still_held(visit: Visit, table: Table) -> Table:
    if not visit.storage.holds(table):
        raise SapwoodError("app.table_deleted", name=table.name)
    return table


def _preview(visit: Visit, table: Table) -> Preview:
    return look_at(_still_held(visit, table), visit.storage.source(table))


def _place_on_axes(grid: list[dict[str, Any]], number: str) -> dict[str, Any]:
    """`result.json` lists `max_splits` even where it is no axis. It is then null throughout."""
    cell = {str(place): each for place, each in enumerate(grid)}.get(number)
    if cell is None:
        raise Gone
    return {name: value for name, value in cell.items() if name != "score" and any(e[name] is not None for e in grid)}
