"""What C4.5 does to a grown tree: it collapses splits that mend no error, then prunes by estimated errors."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.codes import MERGED, PRUNED
from sapwood.kernels.prune.estimated_errors import PRUNING, TRIAL, VISIT, prune_by_errors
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
    errors = tree.node_weights - class_statistics(tree.statistics).weights.max(axis=1)
    # It is cost-complexity pruning of the training errors, at an alpha of 0.
    _, reasons = cut_back(
        tree,
        ranks=np.zeros(len(tree), np.int64),
        mergeable=np.zeros(len(tree), np.bool_),
        risks=errors,
        held_risks=np.zeros(len(tree)),
        sizes=np.array([UNLIMITED]),
        alphas=np.zeros(1),
        tolerance=_COLLAPSE_SLACK,
    )

    nodes = grown.nodes.copy()
    nodes["reason"][origins[reasons == PRUNED]] = MERGED
    nodes["low"][origins] = tree.nodes["cut"]
    nodes["cut"][origins] = tree.routes["cut"]
    return replace(grown, nodes=nodes)


def prune(collapsed: Grown, plan: Plan, settings: Settings) -> tuple[Tree, Array]:
    """Return the pruned tree, and for each node the grown record whose test it holds."""
    if settings.confidence is None:
        return build_tree(collapsed, plan, cuts_placed=True)

    pruning = np.zeros(1, PRUNING)
    pruning["confidence"] = settings.confidence
    pruning["z"] = NormalDist().inv_cdf(1 - settings.confidence)
    pruning["quantum"] = plan.weighting.quantum
    pruning["raising"] = settings.subtree_raising

    # Every node on a path keeps its rows at once, and how many that makes is known only by trying.
    room = 16 * len(plan.weighting.rows)
    while True:
        pruned = _prune_within(room, collapsed, plan, pruning)
        if pruned is not None:
            return pruned
        room *= 4


def _prune_within(room: int, collapsed: Grown, plan: Plan, pruning: Array) -> tuple[Tree, Array] | None:
    """Return what `prune` does, or None if it needs more than `room` entries of rows."""
    nodes = collapsed.nodes.copy()
    totals = np.zeros((len(nodes) + 1, *collapsed.totals.shape[1:]))
    visits = np.zeros(len(nodes), VISIT)
    visits["origin"] = np.arange(len(nodes))
    stack = np.empty(len(nodes), np.int64)
    trials = np.empty(len(nodes), TRIAL)
    rows = workspace.make_rows(plan, workspace.extended(plan.weighting.rows, room), len(plan.weighting.rows))

    had_room = prune_by_errors(
        nodes,
        totals,
        visits,
        stack,
        trials,
        collapsed.level_values,
        collapsed.level_branches,
        pruning,
        plan.table,
        rows,
    )
    if not had_room:
        return None
    tree, places = build_tree(replace(collapsed, nodes=nodes, totals=totals), plan, cuts_placed=True)
    return tree, visits["origin"][places]
