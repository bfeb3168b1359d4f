"""The first page, and a table's page: how it was read, and what to train on it."""

from starlette.responses import Response

from sapwood.app import choices, preview
from sapwood.app.records import Table
from sapwood.app.request_context import Visit, go_to
from sapwood.app.storage import plain_name
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.options.algorithms import ALGORITHMS
from sapwood.validate.scores import offered_scores

EXAMPLES = ("iris", "lenses")
_MOST_COLUMNS_SHOWN = 300


def home(visit: Visit) -> Response:
    return visit.page("home.html", examples=EXAMPLES, tables=visit.storage.tables(), runs=visit.storage.runs())


def add(visit: Visit) -> Response:
    storage, example = visit.storage, visit.form.get("example")
    if example in EXAMPLES:
        known = (table for table in storage.tables() if table.example and table.name == example)
        table = next(known, None) or storage.add_table(example, None)
    elif visit.upload:
        table = storage.add_table(plain_name(visit.upload.filename or "") or "table", visit.upload.file)
    else:
        raise SapwoodError("app.no_file")
    return go_to(f"/tables/{table.id}")


def show(visit: Visit) -> Response:
    return _page(visit, visit.table())


def choose(visit: Visit) -> Response:
    return _page(visit, _remember_choices(visit))


def train(visit: Visit) -> Response:
    table = _remember_choices(visit)
    seen = preview.look_at(table, visit.storage.source(table))
    try:
        job = choices.make_job(seen, table.form, visit.lang)
    except SapwoodError as error:
        return _page(visit, table, error.message)
    run = visit.storage.add_run(table, visit.lang)
    visit.worker.start(run, job, seen)
    return go_to(f"/runs/{run.number}")


def delete(visit: Visit) -> Response:
    table = visit.table()
    unfinished = [run for run in visit.storage.runs() if run.table.id == table.id and not run.outcome]
    for run in unfinished:
        visit.worker.cancel(run)
    for run in unfinished:
        visit.worker.wait_for(run)
    visit.storage.delete(table)
    preview.forget()
    return go_to("/")


def _remember_choices(visit: Visit) -> Table:
    table = visit.table()
    table.form = {name: value for name, value in visit.form.items() if value}
    visit.storage.save(table)
    return table


def _page(visit: Visit, table: Table, mistake: Message | None = None) -> Response:
    seen = preview.look_at(table, visit.storage.source(table))
    columns = list(enumerate(seen.reading.columns if seen.reading else ()))
    return visit.page(
        "table.html",
        400 if mistake else 200,
        table=table,
        form=table.form,
        preview=seen,
        columns=sorted(columns, key=lambda pair: pair[1].role != "target")[:_MOST_COLUMNS_SHOWN],
        mistake=None if mistake == seen.fault else mistake,
        runs=[run for run in visit.storage.runs() if run.table.id == table.id],
        choices=choices,
        algorithms=ALGORITHMS,
        scores=[score.name for score in offered_scores()],
        uses=("feature", "ignored", *preview.SINGLE_USES),
    )
