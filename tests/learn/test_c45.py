"""Weka 3.6.14's J48 on its own example tables: leaves, nodes and training rows right."""

import numpy as np
import pytest
from sklearn.datasets import load_iris

from sapwood import TreeClassifier, load, read_table

J48 = {
    "weather.nominal": ((5, 8, 14), (5, 8, 14)),
    "weather.numeric": ((5, 8, 14), (5, 8, 14)),
    "contact-lenses": ((4, 7, 22), (4, 7, 22)),
    "iris": ((5, 9, 147), (5, 9, 147)),
    "labor": ((3, 5, 50), (13, 22, 55)),
    "vote": ((6, 11, 423), (19, 37, 426)),
    "breast-cancer": ((4, 6, 217), (152, 179, 252)),
    "soybean": ((61, 93, 658), (121, 175, 668)),
    "credit-g": ((103, 140, 855), (359, 466, 940)),
    "diabetes": ((20, 39, 646), (22, 43, 648)),
    "glass": ((30, 59, 206), (30, 59, 206)),
    "ionosphere": ((18, 35, 350), (18, 35, 350)),
    "segment-challenge": ((34, 67, 1485), (41, 81, 1490)),
}


@pytest.mark.parametrize("prune", [True, False])
@pytest.mark.parametrize("name", J48)
def test_the_tree_is_j48s(public_data, name, prune):
    table = read_table(public_data / "arff" / f"{name}.arff")
    X = table[:, :-1]
    y = table[:, -1]
    tree = TreeClassifier(algorithm="c45", prune=prune).fit(X, y)
    right = int((tree.predict(X) == y.to_numpy()).sum())
    assert (tree.get_n_leaves(), len(tree.model_.tree), right) == J48[name][not prune]


def test_a_missing_value_blends_the_branches_by_their_training_weight():
    X = [["sun"]] * 6 + [["rain"]] * 3 + [[None]]
    y = ["go"] * 6 + ["stay"] * 4
    tree = TreeClassifier(algorithm="c45").fit(X, y)
    assert tree.model_.tree.statistics.counts[1:] == pytest.approx(np.array([[0, 3 + 1 / 3], [6, 2 / 3]]))
    assert tree.predict_proba([[None], ["snow"]]) == pytest.approx(np.array([[0.6, 0.4]] * 2))


def test_a_cut_is_a_value_of_the_column_and_belongs_to_the_left():
    tree = TreeClassifier(algorithm="c45").fit([[1], [2], [3], [9], [10], [11]], list("aaabbb"))
    assert tree.predict([[3], [3.001]]).tolist() == ["a", "b"]


def test_a_tied_blend_follows_the_order_of_the_classes(tmp_path):
    TreeClassifier(algorithm="c45", class_order=["b", "a"]).fit([[0]] * 5 + [[1]] * 5, list("aaaaabbbbb")).save(
        tmp_path / "m.json"
    )
    tree = load(tmp_path / "m.json")
    assert (tree.predict([[None]]), tree.class_order) == (["b"], ["b", "a"])


def test_weights_that_sum_to_one_give_the_usual_tree():
    X, y = load_iris(return_X_y=True)
    usual, weighted = (TreeClassifier(algorithm="c45").fit(X, y, weights) for weights in (None, np.full(150, 1 / 150)))
    assert (usual.apply(X) == weighted.apply(X)).all()
