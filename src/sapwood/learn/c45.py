"""What C4.5 does to a grown tree: it collapses splits that mend no error, then prunes by estimated errors."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.codes import MERGED, PRUNED
from sapwood.kernels.prune.estimated_errors import PRUNING, VISIT, prune_by_errors
from sapwood.learn import workspace
from sapwood.learn.build_tree import build_tree
from sapwood.learn.grower import UNLIMITED, Grown
from sapwood.learn.plan import Plan
from sapwood.learn.pruning import cut_back
from sapwood.model.tree import Tree
from sapwood.options.table import Settings
from sapwood.targets.classes.statistics import class_statistics

_COLLAPSE_SLACK = 1e-3


def collapse(grown: Grown, plan: Plan) -> Grown:
    """Return the records with useless subtrees cut off, and each cut in `low`. They serve for any confidence."""
    tree, origins = build_tree(grown, plan)
    errors, none = tree.node_weights - class_statistics(tree.statistics).weights.max(axis=1), np.zeros(len(tree))
    at_no_cost = np.array([UNLIMITED]), np.zeros(1)
    _, fates = cut_back(tree, none.astype(np.int64), none > 0, (errors, none), *at_no_cost, _COLLAPSE_SLACK)
    nodes = grown.nodes.copy()
    nodes["reason"][origins[fates == PRUNED]] = MERGED
    nodes["low"][origins], nodes["cut"][origins] = tree.nodes["cut"], tree.routes["cut"]
    return replace(grown, nodes=nodes)


def prune(collapsed: Grown, plan: Plan, settings: Settings) -> tuple[Tree, Array]:
    """Return the pruned tree, and for each node the grown record whose test it holds."""
    if settings.confidence is None:
        return build_tree(collapsed, plan, cuts_placed=True)
    z = NormalDist().inv_cdf(1 - settings.confidence)
    pruning = np.array([(settings.confidence, z, plan.weighting.quantum, settings.subtree_raising)], PRUNING)
    rows, levels = plan.weighting.rows, (collapsed.level_values, collapsed.level_branches)
    room = 16 * len(rows)
    while True:
        nodes, visits = collapsed.nodes.copy(), np.zeros(len(collapsed.nodes), VISIT)
        visits["origin"] = np.arange(len(nodes))
        totals = np.zeros((len(nodes) + 1, *collapsed.totals.shape[1:]))
        space = workspace.make_rows(plan, workspace.extended(rows, room), len(rows))
        if prune_by_errors(nodes, totals, visits, *levels, pruning, plan.table, space):
            tree, places = build_tree(replace(collapsed, nodes=nodes, totals=totals), plan, cuts_placed=True)
            return tree, visits["origin"][places]
        room *= 4
