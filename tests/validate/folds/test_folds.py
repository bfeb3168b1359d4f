import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GroupKFold

from sapwood import SapwoodError, TreeSearchCV
from tests.search.helpers import noise


def fold_of_rows(search):
    return search.out_of_fold()["fold"].to_numpy()


def test_folds_are_stratified_and_follow_the_seed():
    X, y = load_iris(return_X_y=True)
    first, again, other = (fold_of_rows(TreeSearchCV(random_state=seed).fit(X, y)) for seed in (1, 1, 2))
    assert np.bincount(first * 3 + y).tolist() == [10] * 15
    assert (first == again).all()
    assert (first != other).any()


def test_a_group_stays_in_one_fold_and_so_do_copies_across_groups():
    X, y = noise(0, 200)
    X[100:140] = X[:40]
    groups = np.arange(200) // 4
    folds = fold_of_rows(TreeSearchCV().fit(X, y, groups=[f"patient {group}" for group in groups]))
    assert len(set(zip(groups, folds, strict=True))) == 50
    assert (folds[100:140] == folds[:40]).all()
    assert TreeSearchCV(cv=GroupKFold(4)).fit(X, y, groups=groups).n_splits_ == 4


def test_repeats_hold_every_row_out_again_but_count_it_once():
    search = TreeSearchCV(repeats=3).fit(*load_iris(return_X_y=True))
    assert np.bincount(search.out_of_fold()["row"]).tolist() == [3] * 150
    assert search.evaluation_.confusion.sum() == pytest.approx(150)
    assert search.expected_score_.high - search.expected_score_.low > 0.06


def test_a_holdout_is_one_stratified_share():
    search = TreeSearchCV(holdout=0.2).fit(*load_iris(return_X_y=True))
    assert np.bincount(search.out_of_fold()["true"]).tolist() == [10, 10, 10]
    assert search.model_.tree.statistics.counts[0].sum() == 150


def test_folds_in_time_never_train_on_the_future():
    X, y = noise(0, 300)
    time = np.random.default_rng(0).integers(40, size=300)
    folds = TreeSearchCV().fit(X, y, time=time).search_.folds
    assert len(folds) == 5
    assert all(time[train].max() < time[test].min() for train, test in zip(folds.trains, folds.tests, strict=True))


@pytest.mark.parametrize("cv", [[([0, 1], [100])], [([0, -1], [2])], [([], [1])], [], 1, "five"], ids=str)
def test_bad_folds_are_refused(cv):
    with pytest.raises(SapwoodError, match=r"cv must|folds must"):
        TreeSearchCV(cv=cv).fit(*noise(0))


@pytest.mark.parametrize("days_between_visits", [1, 60])
def test_folds_in_time_keep_groups_apart(days_between_visits):
    X, y = noise(0, n_rows=600)
    groups = np.arange(600) // 6
    time = 3 * groups + days_between_visits * (np.arange(600) % 6)
    folds = TreeSearchCV(max_splits=1).fit(X, y, groups=groups, time=time).search_.folds
    assert len(folds) == 5
    for train, test in zip(folds.trains, folds.tests, strict=True):
        assert not set(groups[train]) & set(groups[test])
        assert groups[train].max() < groups[test].min()
        assert days_between_visits > 1 or time[train].max() < time[test].min()


def test_groups_that_run_through_the_whole_table_are_parted_in_time_and_the_search_says_so():
    X, y = noise(0, n_rows=600)
    search = TreeSearchCV(max_splits=1).fit(X, y, groups=np.arange(600) % 10, time=np.arange(600) // 10)
    assert "not for new groups" in search.notes_[0]
