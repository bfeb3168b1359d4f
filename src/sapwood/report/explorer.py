"""The part of the report that answers clicks: the heatmap, and each cell's tree and confusion matrix."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from markupsafe import Markup

from sapwood.describe.conditions import route_notes
from sapwood.describe.worksheet import node_workings
from sapwood.language import Language, say
from sapwood.language.spelling import one_line
from sapwood.model.model import Model
from sapwood.plot.charts.heatmap import heatmap_scene
from sapwood.plot.colours import category_colour
from sapwood.plot.targets.classes.confusion import commonest
from sapwood.plot.text import shorten
from sapwood.plot.tree.picture import class_key
from sapwood.plot.tree.visible import Outline, outline
from sapwood.report.gallery import MOST_TIPS, Exhibit, Gallery, exhibit_model, make_gallery
from sapwood.report.rendering import fill
from sapwood.report.sentences import cell_text, score_name, spell_score
from sapwood.report.svg import bounds, scene_svg
from sapwood.validate.classes.evaluation import class_evaluation

if TYPE_CHECKING:
    from sapwood.search.result import Search

_MOST_CLASSES, _MOST_CANDIDATES, _BYTES_PER_COUNT = 30, 10, 3


@dataclass(frozen=True)
class Explorer:
    heatmap: Markup
    tree: Exhibit
    workings: list[Markup]
    """Of the chosen tree's nodes, from the root down."""
    gallery: Gallery
    key: list[tuple[str, str]]
    routes: list[str]
    classes: list[str]
    """Those of the confusion matrix."""
    confusion: list[tuple[float, list[float]]]
    """By true class: its rows, and how they were answered."""
    caption: str
    data: dict[str, Any]
    """What the script needs."""


def make_explorer(search: "Search", room: int, lang: Language) -> Explorer:
    """The other cells' trees get about 3/5 of `room` bytes, and their matrices and the working 1/5 each."""
    chosen, model = search.chosen, search.model
    scene, shown = heatmap_scene(search, lang), outline(model.tree, MOST_TIPS)
    tree, gallery = (
        exhibit_model(model, shown, lang),
        make_gallery(search, set(scene.spots) - {chosen}, room * 3 // 5, lang),
    )
    most_classes = min(_MOST_CLASSES, math.isqrt(room // 5 // _BYTES_PER_COUNT // len(scene.spots)))
    labels = commonest(search.dataset.totals(), most_classes)
    names = [one_line(shorten(str(name), 1, 60)) for name in model.classes]

    cells, spots, keys = {}, [], dict[str, int]()
    for cell, box in scene.spots.items():
        place = gallery.by_cell.get(cell)
        exhibit = tree if place is None else gallery.exhibits[place]
        caption, confusion = _caption(search, cell, exhibit.n_leaves, lang), _confusion(search, cell, labels)
        key = keys.setdefault(exhibit.key_to_reading, len(keys))
        cells[cell] = {"tree": place, "key": key, "note": exhibit.note, "caption": caption, "confusion": confusion}
        spots.append(f'<rect {bounds(box)} data-cell="{cell}" data-test="cell"/>')
    overlay = f'<g class="spots" fill="transparent">{"".join(spots)}</g>'
    data = {
        "chosen": chosen,
        "cells": cells,
        "keys": list(keys),
        "classes": [(name, category_colour(label)) for label, name in enumerate(names)],
        "words": {name: say(f"report.{name}", lang) for name in ("fold", "unfold", "other_rows")},
    }
    return Explorer(
        heatmap=scene_svg(scene, say("report.search", lang), overlay),
        tree=tree,
        workings=_workings(model, shown, room // 5, lang),
        gallery=gallery,
        key=class_key(model, lang),
        routes=route_notes(model, lang),
        classes=[names[label] for label in labels],
        confusion=_confusion(search, chosen, labels),
        caption=_caption(search, chosen, tree.n_leaves, lang),
        data=data,
    )


def _workings(model: Model, shown: Outline, room: int, lang: Language) -> list[Markup]:
    workings, by_ratio = [], model.settings.algorithm == "c45"
    for work in node_workings(model, lang, [twig.node for twig in shown.twigs if not twig.bundled]):
        ranked = sorted(work.candidates, key=lambda each: (not each.winner, -(each.gain_ratio or each.gain)))
        markup = fill("working.html", lang, work=work, candidates=ranked[:_MOST_CANDIDATES], by_ratio=by_ratio)
        if (size := len(markup.encode())) <= room:
            workings.append(Markup(markup))
            room -= size
    return workings


def _caption(search: "Search", cell: int, n_leaves: int, lang: Language) -> str:
    score = {"score": score_name(search), "value": spell_score(search, search.scores[cell])}
    return say("report.caption", lang, cell=cell_text(search, cell, lang), count=n_leaves, **score)


def _confusion(search: "Search", cell: int, labels: list[int]) -> list[tuple[float, list[float]]]:
    whole = class_evaluation(search.evaluation(cell)).confusion
    table = np.column_stack((whole.sum(axis=1)[labels], whole[np.ix_(labels, labels)]))
    if (table == table.round()).all() and table.max() < 1e15:
        lines = table.astype(np.int64).tolist()
    else:
        lines = [[float(f"{count:.6g}") for count in line] for line in table.tolist()]
    return [(line[0], line[1:]) for line in lines]
