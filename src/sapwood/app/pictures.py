"""Keeps a search's pictures as scenes, so that they can be had later in either language and any format."""

import threading
from pathlib import Path
from typing import Any

import msgspec

from sapwood import disk
from sapwood.app.problems import NotFound
from sapwood.language import Language
from sapwood.plot.catalogue import pictures_for
from sapwood.plot.painting.draw import draw
from sapwood.plot.painting.files import Format, render
from sapwood.plot.scene import Box, Label, Line, Scene, Shape
from sapwood.search.result import Search

MATPLOTLIB_LOCK = threading.Lock()
"""Held by whoever uses matplotlib, which is not safe on two threads."""

_SHOWN_FIRST = "tree"
_SHAPES: dict[str, type[Shape]] = {"Box": Box, "Line": Line, "Label": Label}
"""A shape is stored as one of these names and then its fields, in order."""
_SHAPE_NAMES = {kind: name for name, kind in _SHAPES.items()}


def save_scenes(search: Search, folder: Path, lang: Language) -> None:
    pictures = sorted(pictures_for(search.dataset.target), key=lambda picture: picture.name != _SHOWN_FIRST)
    stored = {}
    for picture in pictures:
        scene = picture.titled_scene(picture.subject.of(search), lang)
        stored[picture.name] = _as_lists(scene)

    encoded = msgspec.json.encode(stored, enc_hook=lambda numpy_scalar: numpy_scalar.item())
    disk.write_bytes(_scenes_path(folder, lang), encoded)


def load_scenes(folder: Path, lang: Language) -> dict[str, Scene]:
    """There are none if the app was closed before it had saved them."""
    try:
        stored = msgspec.json.decode(_scenes_path(folder, lang).read_bytes())
    except FileNotFoundError:
        return {}
    return {name: _from_lists(lists) for name, lists in stored.items()}


def picture_bytes(folder: Path, lang: Language, name: str, format: Format) -> bytes:
    scene = load_scenes(folder, lang).get(name)
    if scene is None:
        raise NotFound
    with MATPLOTLIB_LOCK:
        return render(draw(scene, None), format)


def _scenes_path(folder: Path, lang: Language) -> Path:
    return folder / f"pictures-{lang}.json"


def _as_lists(scene: Scene) -> list[Any]:
    shapes = [[_SHAPE_NAMES[type(shape)], *shape] for shape in scene.shapes]
    return [scene.width, scene.height, shapes]


def _from_lists(lists: list[Any]) -> Scene:
    width, height, shapes = lists
    return Scene(width, height, [_SHAPES[name](*fields) for name, *fields in shapes])
