import json
import pickle

import numpy as np
import pytest
from sklearn.datasets import load_iris

from sapwood import SapwoodError, TreeSearchCV
from sapwood.language import LANGUAGES, entries
from sapwood.validate.classes.scores import ClassScore
from sapwood.validate.scores import SCORES, offered_scores
from sapwood.validate.terms import RowTerm
from tests.cli.running import sapwood
from tests.reference import random_table
from tests.search.helpers import SCORERS, assert_cells_equal_refits


@pytest.mark.parametrize("scoring", SCORERS)
@pytest.mark.parametrize("n_classes", [2, 4])
def test_every_score_is_scikit_learns(scoring, n_classes):
    X, y, weights = random_table(12, 300, n_classes, weighted=n_classes == 4)
    axes = {"criterion": "gini", "max_splits": [0, 1, 6, 40]}
    assert_cells_equal_refits(X, y, weights + 0.1, scoring, {"merge_leaves": False}, axes)


@pytest.mark.parametrize("score", SCORES.values(), ids=list(SCORES))
def test_every_score_has_its_sentences_and_survives_a_pickle(score):
    for lang in LANGUAGES:
        assert score.title.text(lang)
        assert score.plain_title.text(lang)
    assert pickle.loads(pickle.dumps(score)).name == score.name


def test_no_two_scores_answer_to_one_name():
    names = [name for score in SCORES.values() for name in (score.name, *score.aliases)]
    assert len(names) == len(set(names))


def test_each_kind_of_target_has_one_default():
    tasks = {score.task for score in SCORES.values()}
    assert sorted(score.task for score in SCORES.values() if score.is_default) == sorted(tasks)


@pytest.mark.parametrize(
    ("options", "name"),
    [({}, "f1_micro"), ({"cost": {0: 2}}, "neg_mean_cost"), ({"scoring": "mcc", "cost": {0: 2}}, "matthews_corrcoef")],
)
def test_a_score_is_chosen_by_alias_or_by_default(options, name):
    search = TreeSearchCV(max_splits=1, **options).fit(*load_iris(return_X_y=True))
    assert search.search_.scoring.name == name
    assert ("neg_mean_cost" in search.evaluation_.scores) == ("cost" in options)


def test_a_score_of_two_classes_refuses_three():
    with pytest.raises(SapwoodError, match="needs two classes, and there are 3"):
        TreeSearchCV(scoring="recall").fit(*load_iris(return_X_y=True))


def negative_doubt(answers, cost):
    return answers.distinct_outputs[answers.index, answers.true] - 1


@pytest.fixture
def new_score(monkeypatch):
    score = ClassScore(
        name="neg_doubt",
        terms=RowTerm(negative_doubt, needs_probabilities=True),
        aliases=("doubt",),
        is_listed=True,
        is_offered=True,
    )
    monkeypatch.setitem(SCORES, score.name, score)
    monkeypatch.setitem(entries("scores"), score.name, {"en": "mean doubt", "zh": "平均疑虑"})
    return score


def test_a_new_score_is_one_entry_in_python(new_score):
    X, y = load_iris(return_X_y=True)
    search = TreeSearchCV(scoring="doubt", max_splits=[1, 2, 3]).fit(X, y)
    shares = search.out_of_fold()[:, -3:].to_numpy()
    assert search.best_score_ == pytest.approx(shares[np.arange(150), y].mean() - 1)
    assert search.evaluation_.scores["neg_doubt"] == pytest.approx(search.best_score_)
    assert search.baseline_ == pytest.approx(-2 / 3)
    assert search.expected_score_.low < search.best_score_ < search.expected_score_.high
    assert new_score in offered_scores(None)


def test_a_new_score_is_one_entry_in_the_command(new_score, tmp_path):
    run = sapwood("tune", "--scoring", "doubt", "--max-splits", "1:3", "--out", tmp_path)
    assert "The expected mean doubt on new rows is 0." in run.out
    assert json.loads((tmp_path / "result.json").read_bytes())["scoring"] == "neg_doubt"
    assert "mean doubt" in (tmp_path / "report.html").read_text("utf-8")
