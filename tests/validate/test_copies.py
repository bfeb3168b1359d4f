import itertools

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import KFold

from sapwood import TreeSearchCV, read_table
from sapwood.model.values import Values
from sapwood.validate.copies import find_copies
from tests.search.helpers import noise


def copies_in(table, y=None):
    """Unless they are given, the labels are a coin toss for each row."""
    if y is None:
        y = np.random.default_rng(1).integers(2, size=len(table))
    return find_copies(Values(table), y)


def test_copies_can_be_parted_on_request_and_given_folds_are_taken_as_given():
    X, y = noise(0)
    for options in ({"keep_copies_together": False}, {"cv": KFold(5, shuffle=True, random_state=0)}):
        assert TreeSearchCV(**options).fit(np.tile(X, (3, 1)), np.tile(y, 3)).expected_score_.value > 0.85


def test_what_counts_as_copies():
    rng = np.random.default_rng(0)
    iris = load_iris().data
    fine = rng.normal(size=(500, 4)).round(2)
    correlated = (rng.random((400, 1)) < 0.5) ^ (rng.random((400, 16)) < 0.08)
    natural = [
        iris,
        rng.integers(3, size=(2000, 5)),
        correlated,
        rng.integers(50, size=(900, 1)),
        np.eye(12).repeat(9, axis=0),
    ]
    copied = [np.tile(iris, (2, 1)), np.vstack((fine, fine[:25])), np.tile(rng.integers(2, size=(200, 40)), (2, 1))]
    copied += [np.tile(rng.normal(size=(100, 1)), (2, 1)), np.tile(np.c_[rng.random(99), np.arange(99) % 2], (4, 1))]
    assert [copies_in(table) is None for table in natural + copied] == [True] * 5 + [False] * 5


@pytest.mark.parametrize("name", ["letter.csv", "arff/vote.arff", "arff/soybean.arff", "arff/breast-cancer.arff"])
def test_coarse_public_tables_have_no_copies(public_data, name):
    table = read_table(public_data / name)
    assert TreeSearchCV(max_splits=1).fit(table[:, :-1], table[:, -1]).search_.folds.units is None


def test_copies_are_found_in_sparse_tables_but_not_among_a_few_products_sold_many_times():
    rng = np.random.default_rng(0)
    assert copies_in(np.tile(rng.random((300, 100)) < 0.1, (2, 1))) is not None
    assert copies_in(rng.random((30, 3))[rng.integers(30, size=2000)]) is None


@pytest.mark.parametrize("n_people", [12, 60])
def test_people_copied_twenty_times_and_more_are_found_by_their_labels(n_people):
    rng = np.random.default_rng(0)
    people = np.arange(n_people).repeat(rng.integers(20, 31, n_people))
    copies = copies_in(rng.normal(size=(n_people, 3)).round(1)[people], rng.integers(2, size=n_people)[people])
    assert (copies.originals == people).all()


@pytest.mark.parametrize("n_levels", [3, 5])
def test_only_the_rows_of_an_oversampled_class_are_gathered(n_levels):
    rng = np.random.default_rng(0)
    X = rng.integers(n_levels, size=(600, 6))
    y = (np.arange(600) < 60).astype(int)
    rows = np.r_[:600, rng.integers(60, size=480)]
    copies = copies_in(X[rows], y[rows])
    assert copies.oversampled == [1]
    assert (copies.originals == copies.originals[rows]).all()
    assert len(set(copies.originals[60:600])) == 540

    search = TreeSearchCV().fit(X[rows], y[rows])
    assert search.expected_score_.value < 0.6
    assert "oversampling" in search.notes_[0]


@pytest.mark.parametrize("times", [2, 3])
def test_a_coarse_table_that_was_pasted_in_again_gets_its_own_rows_back(times):
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(300, 4))
    y = rng.integers(2, size=300)
    copies = copies_in(np.tile(X, (times, 1)), np.tile(y, times))
    assert np.bincount(copies.originals).tolist() == [times] * 300


def test_a_replicated_design_and_kinds_that_follow_a_rule_are_no_copies():
    design = np.array(list(itertools.product([0, 1], repeat=5))).repeat(10, axis=0)
    assert copies_in(design, design.sum(axis=1) % 2) is None

    codes = np.random.default_rng(0).integers(3, size=(900, 3))
    one_hot = np.hstack([np.eye(3)[column] for column in codes.T])
    assert copies_in(one_hot, codes.sum(axis=1) % 2) is None


@pytest.mark.parametrize("name", ["arff/vote.arff", "arff/soybean.arff"])
def test_a_doubled_public_table_scores_as_it_does_once(public_data, name):
    table = read_table(public_data / name)
    once = TreeSearchCV().fit(table[:, :-1], table[:, -1])
    doubled = table.vstack(table)
    twice = TreeSearchCV().fit(doubled[:, :-1], doubled[:, -1])
    assert twice.search_.folds.units is not None
    assert twice.expected_score_.value == pytest.approx(once.expected_score_.value, abs=0.02)


def oversampled_survey(n_rare):
    rng = np.random.default_rng(0)
    rows = np.r_[:300, rng.integers(n_rare, size=300 - 2 * n_rare)]
    return rng.integers(5, size=(300, 4))[rows], (rows < n_rare).astype(int)


@pytest.mark.parametrize("times_pasted", [1, 2])
@pytest.mark.parametrize("n_rare", [4, 7, 40])
def test_however_few_rows_were_oversampled_each_stays_whole(n_rare, times_pasted):
    X, y = oversampled_survey(n_rare)
    X = np.tile(X, (times_pasted, 1))
    y = np.tile(y, times_pasted)
    assert len(set(copies_in(X, y).originals[y == 1])) == len(np.unique(X[y == 1], axis=0))


@pytest.mark.parametrize("n_columns", [3, 5])
def test_many_copies_are_found_in_a_coarse_table_and_despite_a_few_stray_labels(n_columns):
    rng = np.random.default_rng(0)
    people = np.arange(60).repeat(rng.integers(20, 31, 60))
    y = rng.integers(2, size=60)[people] ^ (rng.random(len(people)) < 0.01)
    copies = copies_in(rng.integers(5, size=(60, n_columns))[people], y)
    assert len(set(zip(people, copies.originals, strict=True))) == 60
