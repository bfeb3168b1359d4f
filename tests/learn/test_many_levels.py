import numpy as np
import pytest

from sapwood import TreeClassifier, TreeSearchCV
from tests.reference import Reference

CRITERIA = ["gini", "twoing", "entropy"]


def levels_and_labels(n_levels, n_classes, seed=0, n_rows=600):
    rng = np.random.default_rng(seed)
    levels = rng.permutation(n_rows) % n_levels
    own_class = rng.permutation(n_levels) % n_classes
    y = np.where(rng.random(n_rows) < 0.7, own_class[levels], rng.integers(n_classes, size=n_rows))
    return levels[:, None].astype(float), y


def root_candidate(X, y, weights=None, **options):
    tree = TreeClassifier(max_depth=1, categorical_features=[0], **options).fit(X, y, weights)
    return tree.model_.working[0].candidates[0]


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("n_levels", [7, 8, 10])
def test_the_gain_is_that_of_exhaustive_search_less_the_documented_charge(criterion, n_classes, n_levels):
    X, y = levels_and_labels(n_levels, n_classes)
    shares = np.bincount(y) / len(y)
    widest = 0.5 if criterion == "twoing" and n_classes > 2 else shares.max()
    per_level = 1 if criterion == "entropy" else min(1 - shares @ shares, 2 * np.log(2) * widest)
    distances = ((np.eye(n_classes)[y] - shares) ** 2).sum(axis=1)
    mixedness = np.mean([distances[X[:, 0] == level].mean() for level in range(n_levels)]) / distances.mean()
    charge = (n_levels - 7 + n_levels**3 / len(y) ** 2) * per_level * max(1, mixedness) if n_levels > 7 else 0

    best = Reference(X, y, np.ones(len(y)), criterion, categorical=(0,)).column_best(0, np.arange(len(y)))
    candidate = root_candidate(X, y, criterion=criterion)
    assert candidate.penalty * len(y) == pytest.approx(charge)
    assert candidate.gain * len(y) == pytest.approx(best.gain - charge)


def test_the_charge_ignores_the_scale_of_the_weights_and_grows_with_their_spread():
    X, y = levels_and_labels(30, 2)
    plain = root_candidate(X, y).penalty
    assert root_candidate(X, y, np.full(len(y), 250.0)).penalty == pytest.approx(plain)

    uneven = np.random.default_rng(0).lognormal(size=len(y))
    design_effect = len(y) * (uneven @ uneven) / uneven.sum() ** 2
    assert root_candidate(X, y, uneven).penalty == pytest.approx(plain * design_effect, rel=0.1)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("n_levels", [12, 60, 5000])
def test_random_levels_win_no_more_often_than_random_numbers(criterion, n_levels):
    wins = 0
    for seed in range(60):
        rng = np.random.default_rng(seed)
        X = np.column_stack((rng.normal(size=400), rng.integers(n_levels, size=400)))
        tree = TreeClassifier(criterion=criterion, max_splits=1, categorical_features=[1])
        wins += tree.fit(X, rng.integers(3, size=400)).model_.tested_columns == (1,)
    assert wins <= 30


@pytest.mark.parametrize("n_levels", [30, 500])
def test_levels_that_matter_are_still_used(n_levels):
    X, y = levels_and_labels(n_levels, 2, n_rows=5000)
    X = np.column_stack((X, np.random.default_rng(1).normal(size=len(y))))
    assert TreeSearchCV(categorical_features=[0]).fit(X, y).expected_score_.value > 0.82


@pytest.mark.parametrize("algorithm", ["fitctree", "id3", "c45"])
def test_the_published_algorithms_make_no_charge_and_say_so(algorithm):
    X, y = levels_and_labels(30, 2)
    assert root_candidate(X, y, algorithm=algorithm).penalty == 0

    search = TreeSearchCV(algorithm=algorithm, categorical_features=[0])
    [note] = search.fit(X, y, feature_names=["shop"]).notes_
    assert "'shop' (30 values)" in note
    assert "cart" in note
    assert not search.fit(*levels_and_labels(7, 2)).notes_


def test_levels_that_few_rows_fill_do_not_ride_on_the_missing_values():
    """As with cabin numbers: having one tells much, and which one tells nothing."""
    rng = np.random.default_rng(0)
    has_level = np.arange(1000) < 200
    X = np.where(has_level, rng.integers(100, size=1000), np.nan)[:, None]
    y = rng.random(1000) < np.where(has_level, 0.5, 0.05)
    assert root_candidate(X, y).test == "is_missing"


def test_a_node_of_few_levels_pays_nothing_though_the_node_above_it_did():
    X, y = levels_and_labels(12, 3)
    model = TreeClassifier(categorical_features=[0]).fit(X, y).model_
    charged = {len(split.values) > 7 for split in model.tree.splits.values()}
    assert charged == {True, False}
    for node, split in model.tree.splits.items():
        assert (model.working[node].candidates[0].penalty > 0) == (len(split.values) > 7)
