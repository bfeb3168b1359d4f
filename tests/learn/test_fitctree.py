"""MATLAB's published answers: from its documentation, and as measured on R2024a by GNU Octave's statistics package."""

import numpy as np
import pytest
from sklearn.datasets import load_iris

from sapwood import TreeClassifier, TreeSearchCV, read_table
from sapwood.model.risk import impurity_risks

X, Y = load_iris(return_X_y=True)
C1 = [[0, 1, 10], [1, 0, 1], [10, 1, 0]]


def fitctree(table=X, weights=None, **options):
    return TreeClassifier(algorithm="fitctree", **options).fit(table, Y, weights)


def sizes(tree):
    return tree.model_.tree.statistics.rows.tolist()


def node_risks(tree):
    return np.multiply(*impurity_risks(tree.model_.tree, tree.model_.settings))


def without(column, rows):
    table = X.copy()
    table[rows, column] = np.nan
    return table


def near(values, digits=6):
    return pytest.approx(values, abs=0.6 * 10**-digits)


def test_the_default_tree():
    tree = fitctree()
    assert sizes(tree) == [150, 50, 100, 54, 46, 48, 6, 47, 1]
    assert 1 - tree.score(X, Y) == near(0.02)
    assert tree.predictor_importance() == near([0, 0, 0.0907, 0.0682], 4)
    assert tree.pruning_path().levels.tolist() == [4, 0, 3, 2, 0, 1, 0, 0, 0]
    assert tree.pruning_path().ccp_alphas * 150 == near([0, 1, 2, 44, 50])


def test_an_earlier_column_wins_a_tie():
    assert fitctree(X[:, [3, 0, 2, 1]]).predictor_importance() == near([0.1515, 0, 0.0074, 0], 4)


def test_unmerged_leaves_add_no_pruning_level():
    tree = fitctree(merge_leaves=False)
    assert sizes(tree) == [150, 50, 100, 54, 46, 48, 6, 3, 43, 47, 1]
    assert tree.pruning_path().ccp_alphas * 150 == near([0, 1, 2, 44, 50])


def test_parents_of_two_rows():
    tree = fitctree(min_samples_split=2)
    assert len(sizes(tree)) == 17
    assert tree.pruning_path().ccp_alphas * 150 == near([0, 0.5, 1, 2, 44, 50])
    assert tree.predictor_importance() == near([0.002222, 0, 0.045894, 0.035218])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_samples_split": 3, "min_samples_leaf": 2}, [150, 50, 100, 54, 46, 48, 6, 3, 3]),
        ({"max_splits": 2}, [150, 50, 100, 54, 46]),
        ({"min_samples_leaf": 20}, [150, 50, 100, 54, 46]),
        ({"criterion": "deviance", "max_splits": 4, "min_samples_split": 2}, [150, 50, 100, 54, 46, 48, 6]),
    ],
)
def test_limits(options, expected):
    assert sizes(fitctree(**options)) == expected


def test_deviance():
    tree = fitctree(criterion="deviance")
    assert (tree.model_.tree.nodes["cut"] == fitctree().model_.tree.nodes["cut"]).all()
    assert node_risks(tree)[0] == near(0.792481)
    assert node_risks(tree)[3] == near(0.0801, 4)


def test_a_budget_is_spent_layer_by_layer():
    tree = fitctree(X[:, :2], max_splits=7)
    assert sizes(tree) == [150, 52, 98, 7, 45, 43, 55, 38, 5, 43, 12, 2, 41]
    splits = tree.model_.tree.nodes[~tree.model_.tree.is_leaf]
    assert splits[["column", "cut"]].tolist() == [(0, 5.45), (1, 2.8), (0, 6.15), (1, 3.45), (0, 7.05), (1, 2.4)]
    weights = np.append(np.full(50, 5), np.arange(1, 101) / 20)
    assert sizes(fitctree(X[:, :2], weights, max_splits=6)) == [150, 59, 91, 12, 47, 36, 55, 3, 9, 33, 3, 2, 53]


def test_row_weights():
    weights = np.arange(1, 151)
    tree = fitctree(weights=weights)
    assert sizes(tree) == [150, 95, 55, 50, 45, 44, 1]
    assert 1 - tree.score(X, Y, weights) == near(0.038499)
    assert tree.pruning_path().ccp_alphas == near([0, 0.009448, 0.112583, 0.285386])


def test_costs():
    tree = fitctree(cost=C1)
    assert sizes(tree) == [150, 50, 100, 45, 55, 44, 1, 9, 46]
    assert tree.model_.tree.statistics.answers[0] == 1
    assert node_risks(tree)[0] == near(0.572917)
    assert tree.pruning_path().ccp_alphas * 150 == near([0, 1, 43, 50])
    uneven = fitctree(cost=[[0, 2, 8], [3, 0, 1], [5, 4, 0]])
    assert sizes(uneven) == [150, 50, 100, 45, 55, 44, 1]
    assert uneven.pruning_path().ccp_alphas == near([0, 0.0267, 0.2667, 1.6667], 4)


def test_rows_that_lack_a_value_stop_at_the_node():
    table = without(3, slice(50, 70))
    tree = fitctree(table)
    assert sizes(tree) == [150, 50, 100, 45, 55, 25, 1, 8, 46]
    assert 1 - tree.score(table, Y) == near(0.04)
    assert tree.predictor_importance() == near([0, 0, 0.145589, 0.009450])
    assert tree.pruning_path().ccp_alphas == near([0, 0.003852, 0.005939, 0.286667, 0.333333])


def test_missing_values_with_costs():
    tree = fitctree(without(2, slice(50, 80)), cost=C1)
    assert sizes(tree) == [150, 50, 70, 15, 55, 5, 50]
    assert tree.predictor_importance() == near([0, 0, 0.177744, 0])
    assert tree.pruning_path().ccp_alphas == near([0, 0.02, 0.1, 0.4])


def test_ionosphere(public_data):
    *columns, y = read_table(public_data / "arff" / "ionosphere.arff")
    table = np.column_stack(columns)

    def errors(**options):
        return int(
            (TreeClassifier(**{"algorithm": "fitctree"} | options).fit(table, y).predict(table) != y.to_numpy()).sum()
        )

    assert errors() == 4
    # Not published by MathWorks: these come from a separate implementation of the same rules.
    assert (
        errors(max_splits=7),
        errors(max_splits=4),
        errors(algorithm="cart", max_splits=7, min_samples_split=10),
    ) == (25, 29, 18)


def test_the_iris_grid_agrees_with_a_separate_implementation():
    search = TreeSearchCV(algorithm="fitctree", max_splits=range(1, 31), select="best", random_state=520).fit(X, Y)
    by_gini = [100, 141, 142] + [141] * 27
    assert search.cv_results_["pooled_test_score"] * 150 == near([*by_gini, *by_gini, 100] + [141] * 29)
    assert search.best_params_ == {"criterion": "gini", "max_splits": 3}


def test_a_prior_is_the_same_as_rescaling_each_class():
    weights = np.array([0.2, 0.1, 0.7])[Y]
    with_prior = fitctree(prior={0: 0.2, 1: 0.1, 2: 0.7})
    weighted = fitctree(weights=weights)
    assert sizes(with_prior) == sizes(weighted) != sizes(fitctree())
    assert with_prior.predict_proba(X) == pytest.approx(weighted.predict_proba(X))


def test_a_level_that_the_node_never_saw_stops_there():
    tree = TreeClassifier(algorithm="fitctree").fit([["red"]] * 6 + [["blue"]] * 9, ["a"] * 6 + ["b"] * 9)
    assert tree.apply([["green"], [None]]).tolist() == [0, 0]
    assert tree.predict_proba([["green"]])[0] == pytest.approx([0.4, 0.6])


def test_class_order_settles_a_tied_leaf():
    assert fitctree(max_splits=1).predict(X[-1:]) == [1]
    assert fitctree(max_splits=1, class_order=[2, 1, 0]).predict(X[-1:]) == [2]
