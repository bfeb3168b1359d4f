import numpy as np
import pytest

from sapwood import TreeClassifier


@pytest.mark.parametrize("options", [{}, {"class_weight": {"b": 3}}, {"cost": {"c": 4}}])
def test_a_summary_tells_of_the_rows_that_reach_its_node(options):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 2))
    y = np.array(list("abc"))[np.digitize(X[:, 0] + rng.normal(size=200), [0, 1])]
    tree = TreeClassifier(max_splits=6, **options).fit(X, y)

    leaves = tree.apply(X)
    for leaf in np.unique(leaves).tolist():
        here = leaves == leaf
        summary = tree.model_.summary(leaf)
        assert summary.rows == here.sum()
        assert summary.coverage == pytest.approx(here.mean())
        assert summary.counts.tolist() == [np.sum(y[here] == name) for name in "abc"]
        assert summary.answer == tree.predict(X[here])[0]
        assert summary.accuracy == pytest.approx(np.mean(y[here] == summary.answer))
        assert summary.probabilities == pytest.approx(tree.predict_proba(X[here])[0])
        assert (summary.caveat("en") is None) == (summary.n_right == summary.counts.max())


def test_a_typed_tree_has_answers_but_no_rows():
    summary = TreeClassifier.from_dict({"sky": {"clear": "walk", "rain": "stay"}}).model_.summary(1)
    assert (summary.answer, summary.rows, summary.coverage, summary.accuracy) == ("walk", 0, None, None)
