import numpy as np
import polars as pl
import pytest

from sapwood.data.frames.features import encode_new
from sapwood.describe import explanations as explaining
from sapwood.describe.detours import note_column
from sapwood.describe.explanations import explain
from tests.describe.test_rules import holds, messy_table
from tests.export import cases


def notes(model, table, lang="en"):
    column, messages = note_column(model, encode_new(table, model), table, lang)
    return column.to_list(), [message.text(lang) for message in messages]


def test_a_row_gets_its_reason_leaf_and_counts():
    X, y = cases.lenses()
    assert explain(cases.fit(X, y, algorithm="id3"), X, "en").row(0, named=True) == {
        "prediction": "no lenses",
        "reason": "because tearRate = reduced",
        "leaf": 2,
        "training_rows": 12,
        "training_counts": "no lenses 12",
    }


@pytest.mark.parametrize("blanks", [0, 0.15])
@pytest.mark.parametrize("algorithm", cases.ALGORITHMS)
def test_every_reason_is_true_of_its_row(algorithm, blanks):
    table, y = messy_table(3, blanks)
    model = cases.fit(table, y, algorithm=algorithm, max_depth=6)
    case = cases.make_case(model, cases.probes(model, table, np.random.default_rng(0)))
    found, seen = explain(model, case.rows, "en"), set(table["colour"])
    assert (found["prediction"].to_list(), found["leaf"].to_list()) == (case.labels, case.ends)
    for row, reason, end in zip(case.rows.to_dicts(), found["reason"], case.ends, strict=True):
        conditions, _, consequence = reason.removeprefix("because ").partition(", so ")
        assert bool(consequence) != model.tree.is_leaf[end]
        assert all("fits no branch" in each or holds(each.strip("()"), row, seen) for each in conditions.split(" and "))


def test_a_leaf_is_worded_once_however_many_rows_and_batches(monkeypatch):
    X, y = cases.lenses()
    model, calls, word = cases.fit(X, y, algorithm="id3"), [], explaining._reason
    monkeypatch.setattr(explaining, "_reason", lambda *arguments: calls.append(arguments[1]) or word(*arguments))
    for _ in range(2):
        explain(model, pl.concat([X] * 50), "zh")
    assert sorted(calls) == model.tree.is_leaf.nonzero()[0].tolist()


def test_notes_name_the_column_and_the_value():
    X, y = cases.lenses()
    model = cases.fit(X, y, algorithm="id3")
    new = X.head(4).with_columns(tearRate=pl.Series(["{dry}", "reduced", None, "normal"]), astigmatic=pl.lit("?"))
    stopped = "stopped and took that node's answer."
    assert notes(model, new) == (
        [
            f"tearRate is '{{dry}}', which node 0 never saw in training, so the row {stopped}",
            None,
            f"tearRate is missing, so at node 0 the row {stopped}",
            f"astigmatic is '?', which node 1 never saw in training, so the row {stopped}",
        ],
        [
            "In 1 row, column 'astigmatic' holds a value for which the tree has no branch: '?'.",
            "In 1 row, column 'tearRate' holds a value for which the tree has no branch: '{dry}'.",
            "Column 'tearRate' is missing in 1 row where the tree asks for it.",
        ],
    )
    assert "“{dry}”" in notes(model, new, "zh")[0][0]


@pytest.mark.parametrize("n_rows", [0, 3])
def test_complete_rows_have_no_notes(n_rows):
    X, y = cases.lenses()
    assert notes(cases.fit(X, y), X.head(n_rows)) == ([None] * n_rows, [])
