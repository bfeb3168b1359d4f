"""Cuts a grown tree back to a size, by cost-complexity, and by merging leaves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sapwood.arrays import Array
from sapwood.kernels.codes import TIE
from sapwood.kernels.prune import cost_complexity
from sapwood.learn.grower import UNLIMITED
from sapwood.model.risk import pruning_risks
from sapwood.model.tree import Tree
from sapwood.options.table import Settings

_NO_PRUNING = -1.0


def stand_ins(tree: Tree, ranks: Array, cells: Sequence[Settings]) -> tuple[Array, Array]:
    """Return for each cell the node that answers for every node of `tree`, and the last cell's reasons.

    The cells differ only in `max_splits` and `ccp_alpha`. `ranks` gives each split's place in the order of growth.
    """
    settings = cells[0]
    sizes = np.array([UNLIMITED if cell.max_splits is None else cell.max_splits for cell in cells])
    # As in scikit-learn, an alpha of 0 prunes nothing, not even splits that gain nothing.
    alphas = np.array([cell.ccp_alpha or _NO_PRUNING for cell in cells])
    by_risk = settings.recipe.risks_are_costs
    risks = held = np.zeros(len(tree))
    if by_risk or alphas.max() > 0:
        risks, held = pruning_risks(tree, settings)
    tolerance = TIE * risks[0]
    if not settings.merge_leaves:
        mergeable = np.zeros(len(tree), np.bool_)
    elif by_risk:
        mergeable = tree.sum_children(risks) + held >= risks - tolerance
    else:
        labels = tree.statistics.answers
        mergeable = tree.sum_children(labels != labels[tree.parent]) == 0
    return cut_back(tree, ranks, mergeable, (risks, held), sizes, alphas, tolerance)


def cut_back(
    tree: Tree, ranks: Array, mergeable: Array, risks: tuple[Array, Array], sizes: Array, alphas: Array, slack: float
) -> tuple[Array, Array]:
    answering, fates = np.empty((len(sizes), len(tree)), np.int32), np.empty(len(tree), np.int32)
    cost_complexity.cut_back(
        tree.routes, ranks, mergeable, *risks, sizes, alphas, slack, answering, fates, np.empty(len(tree))
    )
    return answering, fates


def prune(tree: Tree, settings: Settings) -> tuple[Tree, Array]:
    """Apply `ccp_alpha` and `merge_leaves`. Return the tree that is left, and which of the old nodes it kept."""
    if not (settings.ccp_alpha or settings.merge_leaves):
        return tree, np.arange(len(tree))
    answering, fates = stand_ins(tree, np.full(len(tree), -1), [settings])
    kept = answering[0] == np.arange(len(tree))
    return tree.cut_back(kept, fates), np.flatnonzero(kept)


@dataclass(frozen=True)
class PruningPath:
    """The ever smaller trees that cost-complexity pruning passes through. Level 0 is the whole tree, at alpha 0."""

    ccp_alphas: Array
    impurities: Array
    """By level, the total risk of the leaves: impurity under `cart`, expected cost under `fitctree`."""
    leaves: Array
    levels: Array
    """By node, the level at which it stops being a split; 0 for leaves. MATLAB's `PruneList`."""


def pruning_path(tree: Tree, settings: Settings) -> PruningPath:
    risks, held = pruning_risks(tree, settings)
    tolerance, node_alphas = TIE * risks[0], np.empty(len(tree))
    cost_complexity.weakest_links(
        tree.routes, tree.parent, risks, held, tolerance, node_alphas, *np.empty((3, len(tree)))
    )
    layer_starts = np.flatnonzero(np.diff(tree.depth)) + 1
    for layer in np.split(np.arange(len(tree)), layer_starts)[1:]:
        node_alphas[layer] = np.minimum(node_alphas[layer], node_alphas[tree.parent[layer]])

    splits = np.flatnonzero(~tree.is_leaf)
    ascending = np.concatenate(([0.0], np.sort(node_alphas[splits])))
    alphas = ascending[np.concatenate(([True], np.diff(ascending) > tolerance))]
    levels = np.zeros(len(tree), np.int64)
    levels[splits] = np.maximum(np.searchsorted(alphas, node_alphas[splits], side="right") - 1, 0)
    # Links that save nothing get no level of their own, and go with the first that does.
    goes_at = np.maximum(levels[splits], 1)
    added_risk = np.bincount(goes_at, (risks - held - tree.sum_children(risks))[splits], len(alphas))
    lost_leaves = np.bincount(goes_at, tree.nodes["branches"][splits] - 1, len(alphas)).astype(np.int64)
    whole = risks[tree.is_leaf].sum() + held[splits].sum()
    n_levels = len(alphas)
    return PruningPath(
        alphas, whole + added_risk.cumsum()[:n_levels], tree.n_leaves - lost_leaves.cumsum()[:n_levels], levels
    )
