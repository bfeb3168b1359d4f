"""Using a run's model: on one typed row, or on a file."""

import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any

import polars as pl
from starlette.responses import FileResponse, Response

from sapwood.app.preview import known_as, read_options
from sapwood.app.records import Predictions, Run, said
from sapwood.app.request_context import Visit
from sapwood.app.storage import Gone, plain_name
from sapwood.data.files import ReadOptions, TableWriter
from sapwood.data.files.values.native import as_text
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.model.model import Model
from sapwood.report import tree_svg
from sapwood.workflow.jobs import Listener
from sapwood.workflow.predicting import Wanted, predict_file
from sapwood.workflow.tuning import renamed

FORMATS = ("xlsx", "csv", "parquet")
_ROWS_SHOWN, _COLUMNS_SHOWN, _CLASSES_SHOWN = 6, 30, 6


def show(visit: Visit) -> Response:
    run = visit.finished_run()
    model = visit.model(run)
    return visit.page("predict.html", run=run, model=model, tree=tree_svg(model, visit.lang))


def one_row(visit: Visit) -> Response:
    """The row goes through a file, so that what is typed is read exactly as a file's cell would be."""
    run = visit.finished_run()
    model = visit.model(run)
    typed = {column.name: [visit.form.get(f"column{j}", "").strip() or None] for j, column in enumerate(model.columns)}
    wanted = Wanted(proba=True, explain=True, lang=visit.lang)
    with visit.storage.borrowed(run) as path, _as_typed():
        pl.DataFrame(typed, dict.fromkeys(typed, pl.String)).write_parquet(path)
        [answered] = predict_file(model, str(path), ReadOptions(), wanted, 1, Listener())
    answer = answered.row(0, named=True)
    tree = tree_svg(model, visit.lang, highlight=answer["leaf"])
    return visit.page("row.html", model=model, answer=answer, shares=_likeliest(model, answer), tree=tree)


def whole_file(visit: Visit) -> Response:
    run = visit.finished_run()
    if not visit.upload:
        raise SapwoodError("app.no_file")
    model, name = visit.model(run), plain_name(visit.upload.filename or "") or "table"
    suffix = next((each for each in FORMATS if each == visit.form.get("format")), FORMATS[0])
    out = visit.storage.extras(run) / f"{secrets.token_hex(8)}.{suffix}"
    with (
        visit.storage.lent(run, visit.upload.file) as path,
        known_as(name, path),
        known_as(f"predictions.{suffix}", out),
    ):
        predictions = _write_predictions(visit, model, path, name, out)
    run = visit.finished_run()
    earlier, run.predictions = run.predictions, predictions
    visit.storage.save(run)
    if earlier:
        _file_of(visit, run, earlier).unlink(missing_ok=True)
    return visit.page("predicted.html", run=run, model=model)


def download(visit: Visit) -> Response:
    run = visit.finished_run()
    if not run.predictions or run.predictions.file != visit.request.path_params["name"]:
        raise Gone
    path = _file_of(visit, run, run.predictions)
    return FileResponse(path, filename=f"{PurePath(run.predictions.source).stem}-predictions{path.suffix}")


@contextmanager
def _as_typed() -> Iterator[None]:
    """The command's remedies are about files and options, and here there are neither."""
    try:
        yield
    except SapwoodError as error:
        found = error.message.values
        if not {"column", "value"} <= found.keys():
            raise
        raise SapwoodError("app.bad_entry_unit" if "unit" in found else "app.bad_entry", **found) from None


def _file_of(visit: Visit, run: Run, predictions: Predictions) -> Path:
    return visit.storage.extras(run) / Path(predictions.file).name


def _write_predictions(visit: Visit, model: Model, path: Path, name: str, out: Path) -> Predictions:
    wanted = Wanted("proba" in visit.form, "explain" in visit.form, visit.lang)
    notes, counts, head = list[Message](), Counter[Any](), None
    batches = predict_file(
        model, str(path), read_options(visit.form), wanted, visit.worker.threads, Listener(notes.append)
    )
    with TableWriter(out) as writer:
        for batch in batches:
            writer.write(batch)
            counts.update(dict(batch["prediction"].value_counts().iter_rows()))
            head = batch.head(_ROWS_SHOWN) if head is None else head
    assert head is not None
    shown = [head["prediction"], *head.drop("prediction").get_columns()[:_COLUMNS_SHOWN]]
    return Predictions(
        source=name,
        file=out.name,
        counts=[counts[each] for each in model.classes],
        header=[column.name for column in shown],
        first_rows=[[cell or "" for cell in row] for row in zip(*map(as_text, shown), strict=True)],
        notes=[said(renamed(note, str(path), name)) for note in notes],
    )


def _likeliest(model: Model, answer: dict[str, Any]) -> list[tuple[int, float]]:
    shares = [(label, answer[f"probability_{name}"]) for label, name in enumerate(model.classes)]
    return sorted(shares, key=lambda pair: -pair[1])[:_CLASSES_SHOWN]
