"""Everything that can be taken away from a run."""

from starlette.responses import FileResponse, Response

from sapwood.app import artifacts
from sapwood.app.pages.runs import report_file
from sapwood.app.request_context import Visit
from sapwood.app.storage import Gone
from sapwood.data.files import write_table
from sapwood.describe.rules import rules_frame
from sapwood.errors import SapwoodError
from sapwood.export import DIALECTS, FORMATS, export
from sapwood.language import Message
from sapwood.model.model import Model
from sapwood.plot.painting import files as picture_files
from sapwood.report.svg import scene_svg

FILES = ("report.html", "model.json", "train.py", "grid.csv", "result.json")
_CHOOSY_FORMATS = ("dict", "view")


def show(visit: Visit) -> Response:
    run = visit.finished_run()
    visit.worker.wait_for(run)
    scenes = artifacts.scenes(visit.storage.extras(run), visit.lang)
    pictures = {name: scene_svg(scene, name) for name, scene in scenes.items()}
    return visit.page(
        "downloads.html",
        run=run,
        files=FILES,
        pictures=pictures,
        picture_formats=picture_files.FORMATS,
        exports=FORMATS,
        dialects=DIALECTS,
        refusals=_refusals(visit.model(run)),
    )


def saved_file(visit: Visit) -> Response:
    run = visit.finished_run()
    paths = {name: visit.storage.folder(run) / name for name in FILES}
    name = visit.request.path_params["name"]
    path = report_file(visit, run) if name == "report.html" else paths.get(name)
    if not path or not path.is_file():
        raise Gone
    return FileResponse(path, filename=name, media_type="application/octet-stream")


def picture(visit: Visit) -> Response:
    run, name, format = visit.finished_run(), visit.request.path_params["name"], visit.request.path_params["format"]
    if format not in picture_files.FORMATS:
        raise Gone
    visit.worker.wait_for(run)
    return _attachment(artifacts.picture(visit.storage.extras(run), visit.lang, name, format), f"{name}.{format}")


def exported(visit: Visit) -> Response:
    run, format = visit.finished_run(), visit.request.path_params["format"]
    if format == "xlsx":
        with visit.storage.borrowed(run, ".xlsx") as path:
            write_table(rules_frame(visit.model(run), visit.lang), path)
            return _attachment(path.read_bytes(), "rules.xlsx")
    if format not in FORMATS:
        raise Gone
    options = {name: visit.request.query_params.get(name) or None for name in ("dialect", "table")}
    text = export(visit.model(run), format, visit.lang, **options)
    stem = format if FORMATS[format] == ".txt" else "predict_tree"
    return _attachment(text.encode(), stem + FORMATS[format])


def _refusals(model: Model) -> dict[str, Message]:
    """Return why a format cannot hold this tree, so that the page need not offer it."""
    refusals = {}
    for format in _CHOOSY_FORMATS:
        try:
            export(model, format)
        except SapwoodError as error:
            refusals[format] = error.message
    return refusals


def _attachment(content: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type="application/octet-stream")
