import sys
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sapwood import TreeClassifier, load
from sapwood.learn.cuts import place_cut

ALGORITHMS = ["cart", "fitctree", "id3", "c45"]
FLOATS = st.floats(allow_nan=False)


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [
        (1.9, 3.0, 2.45),
        (0.1, 0.2, 0.15),
        (1 / 3, 2 / 3 + 1e-3, 0.5005),
        (1700000009, 1700000010, 1700000009.5),
        (1e-9, 3e-9, 2e-9),
        (1.2e308, 1.6e308, 1.4e308),
    ],
)
def test_a_cut_is_the_midpoint_in_few_digits(low, high, cut):
    assert place_cut(low, high) == cut


@given(FLOATS, FLOATS)
def test_a_cut_always_parts_its_two_values(low, high):
    low, high = sorted((low, high))
    if low < high:
        assert low < place_cut(low, high) <= high


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    "pair",
    [
        (1e-9, 3e-9),
        (1.2e308, 1.6e308),
        (5, np.inf),
        (-np.inf, 5),
        (-np.inf, np.inf),
        (1.0, np.nextafter(1, 2)),
        (0, 5e-324),
        (-1e308, 1e308),
        (sys.float_info.max, np.inf),
    ],
)
@pytest.mark.parametrize("copies", [12, 700])
def test_any_two_floats_are_told_apart_and_saved(algorithm, pair, copies, tmp_path):
    X = np.array(pair, float).repeat(copies)[:, None]
    y = np.arange(2).repeat(copies)
    TreeClassifier(algorithm=algorithm).fit(X, y).save(tmp_path / "model.json")
    assert (load(tmp_path / "model.json").predict(X) == y).all()


@pytest.mark.parametrize("scale", [1e-200, 1e-9, 1e12, 1e200])
def test_the_unit_of_weight_does_not_matter(scale):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 3))
    y = rng.integers(3, size=500)
    weights = rng.uniform(1, 2, 500)
    for criterion in ("gini", "entropy"):
        usual, scaled = (
            TreeClassifier(criterion=criterion, max_splits=20).fit(X, y, weights * each) for each in (1, scale)
        )
        assert (usual.apply(X) == scaled.apply(X)).all()


def test_xor_is_learnt_though_no_first_split_gains():
    X = [[0, 0], [0, 1], [1, 0], [1, 1]] * 5
    assert TreeClassifier().fit(X, list("abba") * 5).predict(X[:4]).tolist() == list("abba")


def test_a_tree_thousands_of_levels_deep_grows_saves_and_predicts(tmp_path):
    X = np.arange(3000.0)[:, None]
    y = np.arange(3000) % 2
    tree = TreeClassifier().fit(X, y)
    tree.save(tmp_path / "deep.json")
    assert tree.get_depth() == 2999
    assert (load(tmp_path / "deep.json").predict(X) == y).all()
    assert tree.pruning_path().leaves[-1] == 1


def test_a_value_missing_only_in_new_rows_goes_to_the_heavier_side():
    tree = TreeClassifier().fit([[1], [1], [1], [2]], list("aaab"))
    weighted = TreeClassifier().fit([[1], [1], [1], [2]], list("aaab"), [1, 1, 1, 9])
    assert (tree.predict([[None]])[0], weighted.predict([[None]])[0]) == ("a", "b")


def test_a_row_of_no_weight_is_as_if_absent():
    tree = TreeClassifier().fit([[1], [3], [9]], list("acb"), [1, 0, 1])
    assert tree.model_.tree.nodes["cut"][0] == 5


def test_dates_are_cut_at_a_whole_day_and_times_at_a_whole_second():
    days = [[date(2024, 3, 1) + timedelta(days)] for days in (0, 1, 4, 5)]
    times = [[datetime(2024, 3, 1, 12) + timedelta(seconds=seconds)] for seconds in (0, 1, 4, 5)]
    for X, cut in ((days, "2024-03-04"), (times, "2024-03-01 12:00:03")):
        model = TreeClassifier().fit(X, list("aabb")).model_
        assert model.columns[0].spell(model.tree.nodes["cut"][0]) == cut
