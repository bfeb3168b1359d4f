"""What is kept of a search, so that its report and pictures can be had later in either language and any format."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from sapwood import disk
from sapwood.app.preview import Preview
from sapwood.app.records import Outcome, said
from sapwood.app.storage import Gone
from sapwood.language import LANGUAGES, Language, Message
from sapwood.plot.catalogue import pictures_for
from sapwood.plot.painting.draw import draw
from sapwood.plot.painting.files import Format, render
from sapwood.plot.scene import Box, Label, Line, Scene
from sapwood.report import Provenance, build_report
from sapwood.report.sentences import cell_text, spell_interval, spell_score
from sapwood.search.result import Search
from sapwood.workflow.jobs import TuneJob
from sapwood.workflow.reproduce import as_command

DRAWING = threading.Lock()
"""Held by whoever uses matplotlib, which is not safe on two threads."""
_SHAPES = {kind.__name__: kind for kind in (Box, Line, Label)}


def outcome(search: Search, notes: Sequence[Message]) -> Outcome:
    return Outcome(
        target=search.dataset.target.name,
        scoring=search.scoring.name,
        expected=spell_score(search, search.expected_score.value),
        interval=spell_interval(search),
        baseline=spell_score(search, search.baseline),
        leaves=search.model.tree.n_leaves,
        settings={lang: cell_text(search, search.chosen, lang) for lang in LANGUAGES},
        validation=said(search.folds.description),
        notes=[said(note) for note in notes if note.key == "plot.missing_glyphs"],
    )


def save(search: Search, job: TuneJob, preview: Preview, folder: Path) -> None:
    provenance = Provenance(as_command(job), job.data.name or job.data.path, preview.reading, preview.notes)
    for lang in LANGUAGES:
        if lang != job.lang:
            disk.write_text(report_path(folder, lang), build_report(search, provenance, lang))
        pictures = {name: _plain(scene) for name, scene in _scenes(search, lang).items()}
        disk.write_bytes(folder / f"pictures-{lang}.json", msgspec.json.encode(pictures, enc_hook=lambda n: n.item()))


def report_path(folder: Path, lang: Language) -> Path:
    return folder / f"report-{lang}.html"


def scenes(folder: Path, lang: Language) -> dict[str, Scene]:
    try:
        pictures = msgspec.json.decode((folder / f"pictures-{lang}.json").read_bytes())
    except FileNotFoundError:
        return {}
    return {
        name: Scene(width, height, [_SHAPES[kind](*fields) for kind, *fields in shapes])
        for name, (width, height, shapes) in pictures.items()
    }


def picture(folder: Path, lang: Language, name: str, format: Format) -> bytes:
    if not (scene := scenes(folder, lang).get(name)):
        raise Gone
    with DRAWING:
        return render(draw(scene, None), format)


def _scenes(search: Search, lang: Language) -> dict[str, Scene]:
    tree_first = sorted(pictures_for(search.dataset.target), key=lambda each: each.name != "tree")
    return {each.name: each.titled_scene(each.subject.of(search), lang) for each in tree_first}


def _plain(scene: Scene) -> list[Any]:
    return [scene.width, scene.height, [[type(shape).__name__, *shape] for shape in scene.shapes]]
