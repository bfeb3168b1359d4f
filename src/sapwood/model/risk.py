"""What a node risks as a leaf, as a share of all training weight. Pruning and column importance both rest on it."""

import numpy as np

from sapwood.arrays import Array
from sapwood.model.tree import Tree
from sapwood.options.table import Settings


def impurity_risks(tree: Tree, settings: Settings) -> tuple[Array, Array]:
    """Return each node's share of the weight that splits were chosen by, and its impurity under that weight."""
    weights, impurities = tree.statistics.impurities(settings)
    return weights / weights[0], impurities


def pruning_risks(tree: Tree, settings: Settings) -> tuple[Array, Array]:
    """Return each node's risk, and the part of it that belongs to rows which stop at the node."""
    if settings.recipe.risks_are_costs:
        risks = tree.statistics.losses(settings) / tree.node_weights[0]
    else:
        shares, impurities = impurity_risks(tree, settings)
        risks = shares * impurities
    stopping_share = np.maximum(1 - tree.sum_children(tree.shares), 0)
    return risks, risks * stopping_share


def column_importance(tree: Tree, settings: Settings, n_columns: int) -> Array:
    """MATLAB's `predictorImportance`. Scaled to sum to 1, it is scikit-learn's `feature_importances_`."""
    shares, impurities = impurity_risks(tree, settings)
    falls = tree.sum_children(shares) * impurities - tree.sum_children(shares * impurities)
    by_column = np.bincount(tree.nodes["column"], falls, n_columns)
    # Where rows stop at a node, or by rounding, a fall can be a little below zero.
    return np.maximum(by_column, 0) / max(tree.n_splits, 1)
