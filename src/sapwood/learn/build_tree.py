"""Turns the kernel's records into a `Tree`."""

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.grow.growth import list_breadth_first
from sapwood.kernels.records import SPLIT
from sapwood.learn.cuts import observed_cuts, place_cut
from sapwood.learn.grower import Grown
from sapwood.learn.plan import Plan
from sapwood.model.prediction import first_best
from sapwood.model.tree import CUT, NODE, Tree, make_leaves

_COPIED = ("test", "column", "branches", "missing", "level_count", "reason", "saw_missing")


def harvest(grown: Grown, plan: Plan, cuts_placed: bool = False) -> tuple[Tree, Array]:
    """Return the tree, and for each of its nodes the place of its record in `grown`."""
    origins = np.empty(len(grown.nodes), np.int64)
    origins = origins[: list_breadth_first(grown.nodes, origins)]
    records, totals = grown.nodes, grown.totals.take(origins, axis=0)
    nodes = np.zeros(len(origins), NODE)
    for name in _COPIED:
        nodes[name] = records[name][origins]
    make_leaves(nodes, nodes["reason"] != SPLIT)
    is_cut = nodes["test"] == CUT
    columns, lows, highs = (records[name][origins[is_cut]] for name in ("column", "low", "cut"))
    nodes["cut"][is_cut] = lows if cuts_placed else place_cuts(columns, lows, highs, plan)

    level_count = nodes["level_count"]
    levels = np.arange(level_count.sum())
    if len(levels):
        levels += (records["level_start"][origins] - (level_count.cumsum() - level_count)).repeat(level_count)
    counts, scale = np.ascontiguousarray(totals[:, -1]), plan.weighting.scale
    weights = counts if scale is None else totals[:, 0] * scale
    nodes["label"] = _labels(weights, nodes["branches"], plan)
    values, branches, recipe = grown.level_values[levels], grown.level_branches[levels], plan.recipe
    tree = Tree(
        nodes, values, branches, counts, weights, recipe.gain_ratio, recipe.unseen_stops, plan.dataset.tie_order
    )
    return tree, origins


def place_cuts(columns: Array, lows: Array, highs: Array, plan: Plan) -> Array:
    """Return the cut for each gap in one of the plan's columns."""
    dataset = plan.dataset
    if not plan.recipe.gain_ratio:
        kinds = [dataset.columns[j].kind for j in columns.tolist()]
        return np.array(list(map(place_cut, lows.tolist(), highs.tolist(), kinds)))
    cuts = np.empty(len(columns))
    for j in np.unique(columns):
        own, column = columns == j, np.sort(dataset.values.column(j)[plan.weighting.rows]).astype(np.float64)
        cuts[own] = observed_cuts(lows[own], highs[own], column)
    return cuts


def _labels(weights: Array, branches: Array, plan: Plan) -> Array:
    """Answer the class of least expected cost. A leaf that no row reached answers as its parent does."""
    merit = weights if plan.settings.cost is None else -(weights @ np.array(plan.settings.cost))
    totals = np.abs(merit.sum(axis=1, keepdims=True))
    labels = first_best(merit / np.where(totals > 0, totals, 1), plan.dataset.tie_order)
    if plan.declared_levels:
        empty = np.flatnonzero(~weights.any(axis=1))
        labels[empty] = labels[np.arange(len(branches)).repeat(branches)[empty - 1]]
    return labels
