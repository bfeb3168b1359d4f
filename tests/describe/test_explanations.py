import numpy as np
import polars as pl
import pytest

from sapwood.describe import explanations as explaining
from sapwood.describe.explanations import explain
from tests.describe.test_rules import holds, messy_table
from tests.export import cases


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
    found = explain(model, case.rows, "en")
    seen = set(table["colour"])
    assert (found["prediction"].to_list(), found["leaf"].to_list()) == (case.labels, case.ends)
    for row, reason, end in zip(case.rows.to_dicts(), found["reason"], case.ends, strict=True):
        conditions, _, consequence = reason.removeprefix("because ").partition(", so ")
        assert bool(consequence) != model.tree.is_leaf[end]
        assert all("fits no branch" in each or holds(each.strip("()"), row, seen) for each in conditions.split(" and "))


def test_a_leaf_is_worded_once_however_many_rows_and_batches(monkeypatch):
    X, y = cases.lenses()
    model = cases.fit(X, y, algorithm="id3")
    calls = []
    word = explaining._reason
    monkeypatch.setattr(explaining, "_reason", lambda *arguments: calls.append(arguments[1]) or word(*arguments))
    for _ in range(2):
        explain(model, pl.concat([X] * 50), "zh")
    assert sorted(calls) == model.tree.is_leaf.nonzero()[0].tolist()
