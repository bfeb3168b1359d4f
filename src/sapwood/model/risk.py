"""What a node risks as a leaf, as a share of all training weight. Pruning and column importance both rest on it."""

import numpy as np

from sapwood.arrays import Array
from sapwood.model.tree import Tree
from sapwood.options.table import Settings


def impurity(class_weights: Array, criterion: str) -> Array:
    """Return entropy in bits or the Gini index, along the last axis. Twoing has no impurity, and takes Gini's."""
    totals = class_weights.sum(axis=-1, keepdims=True)
    shares = class_weights / np.where(totals > 0, totals, 1)
    if criterion == "entropy":
        return 0.0 - (shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)
    return (shares * (1 - shares)).sum(axis=-1)


def cost_factors(settings: Settings, n_classes: int) -> Array:
    """A class counts in the search for splits by what it costs to miss, as in MATLAB and rpart."""
    if settings.cost is None or n_classes == 1:
        return np.ones(n_classes)
    return np.sum(settings.cost, axis=1) / (n_classes - 1)


def impurity_risks(tree: Tree, settings: Settings) -> tuple[Array, Array]:
    """Return each node's share of the weight that splits were chosen by, and its impurity under that weight."""
    weights = tree.weights if settings.cost is None else tree.weights * cost_factors(settings, tree.weights.shape[1])
    totals = weights.sum(axis=1)
    if not settings.weighs_errors or settings.criterion == "gini":
        return totals / totals[0], impurity(weights, settings.criterion)
    # MATLAB reports deviance as half the entropy, and for twoing the error rate.
    by_matlab = (
        impurity(weights, "entropy") / 2 if settings.criterion == "entropy" else 1 - weights.max(axis=1) / totals
    )
    return totals / totals[0], by_matlab


def pruning_risks(tree: Tree, settings: Settings) -> tuple[Array, Array]:
    """Return each node's risk, and the part of it that belongs to rows which stop at the node."""
    if settings.weighs_errors:
        labels = tree.nodes["label"]
        cost = 1 - np.eye(tree.weights.shape[1]) if settings.cost is None else np.array(settings.cost)
        risks = (tree.weights * cost.T[labels]).sum(axis=1) / tree.node_weights[0]
    else:
        risks = np.multiply(*impurity_risks(tree, settings))
    return risks, risks * np.maximum(1 - sum_children(tree, tree.shares), 0)


def sum_children(tree: Tree, amounts: Array) -> Array:
    return np.bincount(tree.parent[1:], amounts[1:], len(tree))


def column_importance(tree: Tree, settings: Settings, n_columns: int) -> Array:
    """MATLAB's `predictorImportance`. Scaled to sum to 1, it is scikit-learn's `feature_importances_`."""
    shares, impurities = impurity_risks(tree, settings)
    falls = sum_children(tree, shares) * impurities - sum_children(tree, shares * impurities)
    by_column = np.bincount(tree.nodes["column"], falls, n_columns)
    # Where rows stop at a node, or by rounding, a fall can be a little below zero.
    return np.maximum(by_column, 0) / max(tree.n_splits, 1)
