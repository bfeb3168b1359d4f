"""Scores that a tree could earn without knowing anything of the rows."""

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, TimeSeriesSplit

from sapwood import TreeSearchCV


def rising_base_rate(n_rows=1200):
    rng = np.random.default_rng(0)
    return rng.normal(size=(n_rows, 2)), rng.random(n_rows) < np.linspace(0.2, 1.2, n_rows).clip(max=0.95)


@pytest.mark.parametrize(
    ("scoring", "chance"), [("roc_auc", 0.5), ("balanced_accuracy", 0.5), ("mcc", 0), ("kappa", 0)]
)
@pytest.mark.parametrize("cv", [5, TimeSeriesSplit(5)])
def test_one_leaf_that_follows_a_drift_scores_exactly_chance(scoring, chance, cv):
    X, y = rising_base_rate()
    time = np.arange(len(y)) if cv == 5 else None
    search = TreeSearchCV(criterion="gini", max_splits=0, scoring=scoring, cv=cv).fit(X, y, time=time)
    assert search.out_of_fold()["prediction"].n_unique() == 2
    assert search.best_score_ == pytest.approx(chance, abs=1e-9)
    assert search.evaluation_.macro_auc == pytest.approx(0.5)
    for curve in search.evaluation_.roc:
        assert curve.true_positive_rate == pytest.approx(curve.false_positive_rate)


def test_leave_one_out_still_has_an_auc():
    X = np.arange(30.0)[:, None]
    assert TreeSearchCV(max_splits=1, scoring="roc_auc", cv=LeaveOneOut()).fit(X, X[:, 0] > 14).best_score_ > 0.9


@pytest.mark.parametrize("folds", [{}, {"holdout": 0.25}, {"repeats": 2}])
@pytest.mark.parametrize("counts", [(198, 2), (199, 1), (100, 97, 2, 1)])
def test_a_class_that_is_never_found_counts_against_a_macro_score(folds, counts):
    y = np.arange(len(counts)).repeat(counts)
    search = TreeSearchCV(criterion="gini", max_splits=0, scoring="balanced_accuracy", **folds)
    search.fit(np.zeros((len(y), 1)), y)
    assert search.expected_score_.value == pytest.approx(1 / len(counts))
    assert search.baseline_ == pytest.approx(1 / len(counts))


def test_a_few_rare_rows_that_are_all_found_leave_much_doubt():
    y = np.arange(400) < 5
    X = y[:, None] + np.random.default_rng(0).normal(0, 0.01, (400, 1))
    assert TreeSearchCV(scoring="accuracy").fit(X, y).expected_score_.low > 0.99
    assert TreeSearchCV(scoring="balanced_accuracy").fit(X, y).expected_score_.low < 0.8
