"""The part of the report that answers clicks: the heatmap, and each cell's tree and held-out answers."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from sapwood.describe.working.nodes import CandidateLine, node_workings
from sapwood.language import Language, say
from sapwood.model.model import Model
from sapwood.plot.charts.heatmap import heatmap_scene
from sapwood.plot.scene import Scene
from sapwood.plot.tree.cards import CardMaker
from sapwood.plot.tree.visible import VisibleTree, visible_tree
from sapwood.report.cell_trees import CellTrees, draw_cell_trees
from sapwood.report.rendering import fill
from sapwood.report.sentences import cell_caption
from sapwood.report.svg import box_attributes, scene_svg
from sapwood.report.targets.parts import HeldOutPanel, TargetParts
from sapwood.report.tree_markup import MOST_ENDS, TreeView, card_svg, tree_view

if TYPE_CHECKING:
    from sapwood.search.result import Search

_MOST_CANDIDATES = 10
_SCRIPT_WORDS = ("fold", "unfold")


@dataclass(frozen=True, kw_only=True)
class Explorer:
    heatmap: Markup
    tree: TreeView
    """The chosen cell's. Its cards are in place, so that it shows without a script."""
    caption: str
    workings: list[Markup]
    """Of the chosen tree's nodes, from the root down."""
    cell_trees: CellTrees
    """Of the other cells."""
    held_out: HeldOutPanel
    script_data: dict[str, Any]


def make_explorer(search: "Search", parts: TargetParts, most_bytes: int, lang: Language) -> Explorer:
    """The other cells' trees get about 3/5 of `most_bytes`, and their held-out answers and the working 1/5 each."""
    heatmap = heatmap_scene(search, lang)
    cells = list(heatmap.click_areas)

    model = search.model
    shown = visible_tree(model.tree, MOST_ENDS)
    tree = tree_view(shown, CardMaker(model, lang), partial(card_svg, parts=parts, numbered=True))

    cell_trees = draw_cell_trees(search, set(cells) - {search.chosen}, parts, most_bytes * 3 // 5, lang)
    held_out = parts.held_out_panel(cells, most_bytes // 5)
    script_data = {
        "chosen": search.chosen,
        **_cell_data(search, cells, tree, cell_trees, held_out, lang),
        **parts.script_data(),
        "words": {name: say(f"report.{name}", lang) for name in _SCRIPT_WORDS + parts.script_words},
    }
    return Explorer(
        heatmap=_clickable(heatmap, lang),
        tree=tree,
        caption=cell_caption(search, search.chosen, tree.n_leaves, lang),
        workings=_workings(model, shown, most_bytes // 5, lang),
        cell_trees=cell_trees,
        held_out=held_out,
        script_data=script_data,
    )


def _clickable(heatmap: Scene, lang: Language) -> Markup:
    areas = "".join(
        f'<rect {box_attributes(box)} data-cell="{cell}" data-test="cell"/>'
        for cell, box in heatmap.click_areas.items()
    )
    overlay = f'<g class="spots" fill="transparent">{areas}</g>'
    return scene_svg(heatmap, say("report.search", lang), overlay)


def _cell_data(
    search: "Search",
    cells: list[int],
    chosen_tree: TreeView,
    cell_trees: CellTrees,
    held_out: HeldOutPanel,
    lang: Language,
) -> dict[str, Any]:
    """Return what the script shows for each cell. The notes on reading a tree are long and few, so cells share them."""
    by_cell = {}
    place_of_notes: dict[str, int] = {}
    for cell in cells:
        place = cell_trees.view_of_cell.get(cell)
        view = chosen_tree if place is None else cell_trees.views[place]
        by_cell[cell] = {
            "tree": place,
            "key": place_of_notes.setdefault(view.reading_notes, len(place_of_notes)),
            "note": view.depth_note,
            "caption": cell_caption(search, cell, view.n_leaves, lang),
            **held_out.by_cell[cell],
        }
    return {"cells": by_cell, "keys": list(place_of_notes)}


def _workings(model: Model, shown: VisibleTree, most_bytes: int, lang: Language) -> list[Markup]:
    """Return the working of each visible node that there is still room for."""
    nodes = [visible.node for visible in shown.nodes if not visible.n_bundled]
    by_ratio = model.settings.recipe.ranks_by_gain_ratio

    workings = []
    bytes_left = most_bytes
    for work in node_workings(model, lang, nodes):
        candidates = sorted(work.candidates, key=_winner_then_strongest)[:_MOST_CANDIDATES]
        markup = fill("working.html", lang, work=work, candidates=candidates, by_ratio=by_ratio)
        size = len(markup.encode())
        if size <= bytes_left:
            workings.append(Markup(markup))
            bytes_left -= size
    return workings


def _winner_then_strongest(candidate: CandidateLine) -> tuple[bool, float]:
    strength = candidate.gain_ratio or candidate.gain
    return not candidate.winner, -strength
