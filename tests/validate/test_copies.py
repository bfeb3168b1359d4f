import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import KFold

from sapwood import TreeSearchCV, read_table
from sapwood.model.values import Values
from sapwood.validate.copies import find_copies
from tests.search.helpers import noise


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
    assert [find_copies(Values(table)) is None for table in natural + copied] == [True] * 5 + [False] * 5


@pytest.mark.parametrize("name", ["letter.csv", "arff/vote.arff", "arff/soybean.arff", "arff/breast-cancer.arff"])
def test_coarse_public_tables_have_no_copies(public_data, name):
    table = read_table(public_data / name)
    assert TreeSearchCV(max_splits=1).fit(table[:, :-1], table[:, -1]).search_.folds.units is None


def test_copies_are_found_in_sparse_tables_but_not_among_a_few_products_sold_many_times():
    rng = np.random.default_rng(0)
    assert find_copies(Values(np.tile(rng.random((300, 100)) < 0.1, (2, 1)))) is not None
    assert find_copies(Values(rng.random((30, 3))[rng.integers(30, size=2000)])) is None
