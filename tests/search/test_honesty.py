import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import load_iris, make_classification
from sklearn.model_selection import GroupKFold, KFold

from sapwood import SapwoodError, TreeClassifier, TreeSearchCV, read_table
from sapwood.model.values import Values
from sapwood.validate.copies import find_copies


def noise(seed, n_rows=100, n_columns=10):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n_rows, n_columns)), rng.permutation(n_rows) % 2


def fold_of_rows(search):
    return search.out_of_fold()["fold"].to_numpy()


@pytest.mark.parametrize(("scoring", "chance"), [("f1_micro", 0.5), ("roc_auc", 0.5), ("matthews_corrcoef", 0)])
def test_on_noise_the_expected_score_is_chance_though_the_best_cell_is_not(scoring, chance):
    searches = [TreeSearchCV(scoring=scoring, select="best").fit(*noise(seed)) for seed in range(60)]
    assert np.mean([search.expected_score_.value for search in searches]) == pytest.approx(chance, abs=0.03)
    assert np.mean([search.top_score_ for search in searches]) > chance + 0.04


def test_copied_noise_is_still_chance():
    searches = [TreeSearchCV().fit(np.tile(X, (3, 1)), np.tile(y, 3)) for X, y in map(noise, range(30))]
    assert np.mean([search.expected_score_.value for search in searches]) == pytest.approx(0.5, abs=0.03)
    assert "200 rows are copies" in searches[0].notes_[0]


def test_copies_can_be_parted_on_request_and_given_folds_are_taken_as_given():
    X, y = noise(0)
    for options in ({"keep_copies_together": False}, {"cv": KFold(5, shuffle=True, random_state=0)}):
        assert TreeSearchCV(**options).fit(np.tile(X, (3, 1)), np.tile(y, 3)).expected_score_.value > 0.85


def test_what_counts_as_copies():
    rng, iris = np.random.default_rng(0), load_iris().data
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


def test_folds_are_stratified_and_follow_the_seed():
    X, y = load_iris(return_X_y=True)
    first, again, other = (fold_of_rows(TreeSearchCV(random_state=seed).fit(X, y)) for seed in (1, 1, 2))
    assert np.bincount(first * 3 + y).tolist() == [10] * 15
    assert (first == again).all()
    assert (first != other).any()


def test_a_group_stays_in_one_fold_and_so_do_copies_across_groups():
    X, y = noise(0, 200)
    X[100:140], groups = X[:40], np.arange(200) // 4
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


def test_the_notes_say_when_a_tree_is_useless_or_never_gives_a_class():
    X = noise(0, 400)[0].round().clip(-1, 1)[:, :2]
    notes = " ".join(TreeSearchCV().fit(X, ["common"] * 380 + ["rare"] * 20).notes_)
    assert "no better than always answering 'common'" in notes
    assert "never answers: rare" in notes
    assert TreeSearchCV().fit(*load_iris(return_X_y=True)).notes_ == []


def test_a_perfect_small_table_still_leaves_doubt():
    expected = TreeSearchCV().fit([[0], [1]] * 10, [0, 1] * 10).expected_score_
    assert expected.low < 0.9 < expected.value == expected.high == 1


def test_the_evaluation_agrees_with_scikit_learn():
    X, y = make_classification(900, 8, n_informative=5, n_classes=3, random_state=0)
    tree = TreeClassifier(max_splits=12).fit(X[:500], y[:500])
    X, y = X[500:], y[500:]
    evaluation, predicted, shares = tree.evaluate(X, y), tree.predict(X), tree.predict_proba(X)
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
        assert np.array([curve.false_positive_rate, curve.true_positive_rate, curve.thresholds]) == pytest.approx(
            np.array(expected)
        )
        assert curve.auc == pytest.approx(metrics.roc_auc_score(y == curve.label, shares[:, curve.label]))


def test_a_class_never_predicted_has_undefined_precision_and_an_unknown_one_is_an_error():
    evaluation = TreeClassifier().fit([[0], [1]], ["a", "b"]).evaluate([[0], [1], [1]], ["a", "b", "new"])
    assert evaluation.classes == ("a", "b", "new")
    assert evaluation.measures_frame().row(4) == ("precision", 1, 0.5, None, None, pytest.approx(2 / 3))
    assert evaluation.measures["f_measure"][2] == 0


def test_out_of_fold_answers_are_those_of_separate_fits():
    X, y = make_classification(400, 6, random_state=0)
    search = TreeSearchCV().fit(X, y)
    answers = search.out_of_fold()
    for fold in range(5):
        held = answers["fold"].to_numpy() == fold
        tree = TreeClassifier(**search.best_estimator_.get_params()).fit(X[~held], y[~held])
        assert (tree.predict(X[held]) == answers["prediction"].to_numpy()[held]).all()
        assert tree.predict_proba(X[held])[:, 1] == pytest.approx(answers["probability_1"].to_numpy()[held])


@pytest.mark.parametrize("scoring", ["f1_macro", "f1_weighted", "precision_macro", "f1", "recall"])
def test_noise_is_called_out_under_scores_that_reward_guessing(scoring):
    notes = [" ".join(TreeSearchCV(scoring=scoring).fit(*noise(seed, 300)).notes_) for seed in range(10)]
    assert sum("no better than" in each for each in notes) >= 9


def test_copies_are_found_in_sparse_tables_but_not_among_a_few_products_sold_many_times():
    rng = np.random.default_rng(0)
    assert find_copies(Values(np.tile(rng.random((300, 100)) < 0.1, (2, 1)))) is not None
    assert find_copies(Values(rng.random((30, 3))[rng.integers(30, size=2000)])) is None
