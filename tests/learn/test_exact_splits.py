import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

from sapwood import TreeClassifier
from sapwood.kernels.runtime import interpreted
from sapwood.model.file.writing import encode_model
from tests.reference import Reference, gains, random_table, rows_by_node, splits_of

CRITERIA = ["gini", "twoing", "entropy"]


def assert_same_tree(X, y, weights, algorithm, criterion, max_splits=None, **limits):
    matlab = algorithm == "fitctree"
    limits.setdefault("min_samples_split", 2)
    tree = TreeClassifier(algorithm=algorithm, criterion=criterion, max_splits=max_splits, merge_leaves=False, **limits)
    expected = Reference(X, y, weights, criterion, matlab=matlab, **limits).grow(max_splits or np.inf)
    assert splits_of(tree.fit(X, y, weights), X, np.flatnonzero(weights)) == expected


@pytest.mark.parametrize("algorithm", ["cart", "fitctree"])
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(12))
def test_whole_small_trees_equal_exhaustive_search(algorithm, criterion, seed):
    table = random_table(seed, [12, 40, 90][seed % 3], [2, 3, 7, 25][seed % 4], 0.15 * (seed % 2), weighted=seed > 5)
    assert_same_tree(*table, algorithm, criterion)


@pytest.mark.parametrize("algorithm", ["cart", "fitctree"])
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(8))
def test_trees_grown_through_bins_and_bounds_equal_exhaustive_search(algorithm, criterion, seed):
    table = random_table(100 + seed, 1300, [2, 3, 5, 12][seed % 4], 0.1 * (seed % 3 == 0), weighted=seed > 3)
    assert_same_tree(*table, algorithm, criterion, max_splits=7, min_samples_leaf=[1, 1, 40][seed % 3])


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    "limits",
    [
        {"max_splits": 9},
        {"max_depth": 3},
        {"max_depth": 3, "max_splits": 5},
        {"min_samples_leaf": 7},
        {"min_samples_split": 30},
        {"min_weight_fraction_leaf": 0.0713},
    ],
    ids=str,
)
@pytest.mark.parametrize("algorithm", ["cart", "fitctree"])
def test_limits_equal_exhaustive_search(algorithm, criterion, limits):
    assert_same_tree(*random_table(7, 150, 4, 0.1, weighted=True), algorithm, criterion, **limits)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(6))
def test_no_cut_of_a_large_node_beats_the_chosen_one(criterion, seed):
    X, y, weights = random_table(200 + seed, 60_000, [2, 3, 9][seed % 3], weighted=seed > 2)
    X[::1000, 1] += 0.25  # Values that a sample of the column is likely to miss.
    tree = TreeClassifier(criterion=criterion, max_splits=6).fit(X, y, weights)
    through = rows_by_node(tree, X, np.flatnonzero(weights))
    by_class = np.eye(y.max() + 1)[y] * weights[:, None]
    for node in np.flatnonzero(~tree.model_.tree.is_leaf):
        rows = through[node]
        total = by_class[through[node]].sum(axis=0)
        best = 0
        for column in X[rows].T:
            order = column.argsort()
            left = by_class[rows[order]].cumsum(axis=0)
            best = max(best, gains(left[:-1][np.diff(column[order]) > 0], left[-1], criterion).max(initial=0))
        left = by_class[through[tree.model_.tree.first_child[node]]].sum(axis=0)
        assert gains(left[None], total, criterion)[0] == pytest.approx(best, rel=1e-7)


@pytest.mark.parametrize("algorithm", ["cart", "fitctree"])
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(8))
def test_subsets_of_levels_gain_as_much_as_exhaustive_search(algorithm, criterion, seed):
    n_rows = [60, 700][seed % 2]
    n_classes = [2, 2, 3, 6][seed % 4]
    X, y, weights = random_table(300 + seed, n_rows, n_classes, 0.1 * (seed > 3), weighted=seed % 3 == 0)
    X = np.column_stack((np.round(X[:, 0] * 3) % 7, np.round(X[:, 3] * 2) % 4, X[:, 7]))
    leaf = 4 if seed == 1 and algorithm == "cart" else 1
    options = {"criterion": criterion, "min_samples_leaf": leaf}
    tree = TreeClassifier(algorithm=algorithm, max_splits=8, categorical_features=[0, 1], **options).fit(X, y, weights)
    reference = Reference(X, y, weights, categorical=(0, 1), matlab=algorithm == "fitctree", **options)
    used = np.flatnonzero(weights * (~np.isnan(X).all(axis=1) | (algorithm == "cart")))
    nodes = tree.model_.tree
    through = rows_by_node(tree, X, used)
    for node in np.flatnonzero(~nodes.is_leaf):
        left, right = (reference.by_class[through[child]].sum(axis=0) for child in nodes.children(node))
        assert gains(left[None], left + right, criterion)[0] == pytest.approx(reference.best_split(through[node]).gain)


@pytest.mark.parametrize("n_levels", [40, 3000])
@pytest.mark.parametrize("n_classes", [2, 3, 8])
def test_many_levels_that_decide_the_class_need_one_split_less_than_the_classes(n_levels, n_classes):
    rng = np.random.default_rng(0)
    levels = rng.integers(n_levels, size=12_000)
    y = rng.integers(n_classes, size=n_levels)[levels]
    tree = TreeClassifier(criterion="entropy", categorical_features=[0]).fit(levels[:, None], y)
    assert tree.get_n_leaves() == len(set(y))
    assert (tree.predict(levels[:, None]) == y).all()


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("variant", ["plain", "missing", "weights", "class_weight"])
def test_the_partition_is_scikit_learns(criterion, n_classes, variant):
    X, y = make_classification(20_000, 12, n_informative=8, n_redundant=0, n_classes=n_classes, random_state=1)
    X = X.astype(np.float32)
    rng = np.random.default_rng(0)
    if variant == "missing":
        X[rng.random(X.shape) < 0.1 * (1 + y[:, None] % 2)] = np.nan
    weights = rng.uniform(0.1, 3, len(y)) if variant == "weights" else None
    shared = {"criterion": criterion, "class_weight": {0: 3, 1: 0.5} if variant == "class_weight" else None}
    ours = TreeClassifier(max_splits=30, **shared).fit(X, y, weights)
    theirs = DecisionTreeClassifier(max_leaf_nodes=31, random_state=0, **shared).fit(X, y, weights)
    assert len(set(zip(ours.apply(X), theirs.apply(X), strict=True))) == ours.get_n_leaves() == 31
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


@pytest.mark.parametrize("algorithm", ["cart", "fitctree", "id3", "c45"])
@pytest.mark.parametrize("missing", [0, 0.05])
def test_threads_do_not_change_a_byte(algorithm, missing):
    X, y, weights = random_table(5, 30_000, 3, missing, weighted=bool(missing))
    fits = [
        TreeClassifier(algorithm=algorithm, categorical_features=[1], n_jobs=n).fit(X, y, weights) for n in (1, 2, 5)
    ]
    assert len({encode_model(fit.model_) for fit in fits}) == 1


@pytest.mark.parametrize("algorithm", ["cart", "fitctree", "id3", "c45"])
def test_plain_python_kernels_give_the_same_bytes(algorithm):
    X, y, weights = random_table(2, 400, 3, 0.05, weighted=True)
    tree = TreeClassifier(algorithm=algorithm, max_depth=4, categorical_features=[1])
    compiled = encode_model(tree.fit(X, y, weights).model_)
    probabilities = tree.predict_proba(X)
    with interpreted():
        assert encode_model(tree.fit(X, y, weights).model_) == compiled
        assert (tree.predict_proba(X) == probabilities).all()
