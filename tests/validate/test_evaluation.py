import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_classification

from sapwood import TreeClassifier


def test_the_evaluation_agrees_with_scikit_learn():
    X, y = make_classification(900, 8, n_informative=5, n_classes=3, random_state=0)
    tree = TreeClassifier(max_splits=12).fit(X[:500], y[:500])
    X = X[500:]
    y = y[500:]
    evaluation = tree.evaluate(X, y)
    predicted = tree.predict(X)
    shares = tree.predict_proba(X)
    assert (evaluation.confusion == metrics.confusion_matrix(y, predicted)).all()
    for name, peer in (
        ("precision", metrics.precision_score),
        ("sensitivity", metrics.recall_score),
        ("f_measure", metrics.f1_score),
    ):
        by_class, macro, micro = (peer(y, predicted, average=average) for average in (None, "macro", "micro"))
        assert evaluation.measures[name] == pytest.approx([*by_class, macro, micro])
    (rejections, alarms), (misses, hits) = metrics.multilabel_confusion_matrix(y, predicted).transpose(1, 2, 0)
    for name, counts in zip(evaluation.measures, (hits, alarms, misses, rejections), strict=False):
        assert evaluation.measures[name] == pytest.approx([*counts, counts.mean(), counts.mean()])
    assert evaluation.measures["specificity"][:3] == pytest.approx(rejections / (rejections + alarms))
    assert evaluation.measures["accuracy"] == pytest.approx([np.mean(predicted == y)] * 5)
    for curve in evaluation.roc:
        expected = metrics.roc_curve(y == curve.label, shares[:, curve.label], drop_intermediate=False)
        found = [curve.false_positive_rate, curve.true_positive_rate, curve.thresholds]
        assert np.array(found) == pytest.approx(np.array(expected))
        assert curve.auc == pytest.approx(metrics.roc_auc_score(y == curve.label, shares[:, curve.label]))


def test_a_class_never_predicted_has_undefined_precision_and_an_unknown_one_is_an_error():
    evaluation = TreeClassifier().fit([[0], [1]], ["a", "b"]).evaluate([[0], [1], [1]], ["a", "b", "new"])
    assert evaluation.classes == ("a", "b", "new")
    assert evaluation.measures_frame().row(4) == ("precision", 1, 0.5, None, None, pytest.approx(2 / 3))
    assert evaluation.measures["f_measure"][2] == 0
