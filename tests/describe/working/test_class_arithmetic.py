"""A criterion that the working has never heard of. Each borrows Gini's kernel, and differs in what its row says."""

from dataclasses import replace

import msgspec
import pytest

from sapwood.describe.working.nodes import node_workings
from sapwood.describe.working.text import working_text
from sapwood.kernels.split.criteria import CRITERIA, GINI_INDEX, Impurity
from sapwood.language import entries
from tests.export import cases


@pytest.fixture
def under_new_criterion(monkeypatch):
    monkeypatch.setitem(entries("working"), "about_novel", {"en": "About novel.", "zh": "新准则。"})
    monkeypatch.setitem(entries("working"), "disorder", {"en": "disorder", "zh": "混乱度"})

    def relabel(model, **row):
        monkeypatch.setitem(CRITERIA, "novel", replace(CRITERIA["gini"], name="novel", **row))
        return replace(model, settings=msgspec.structs.replace(model.settings, criterion="novel"))

    return relabel


@pytest.fixture(scope="module")
def with_blanks():
    return cases.fit(*cases.awkward_table(True, 120), algorithm="fitctree", max_depth=3)


def test_an_impurity_without_a_formula_is_a_figure_and_its_fall_is_still_worked(under_new_criterion, with_blanks):
    model = under_new_criterion(with_blanks, impurity=Impurity("disorder", GINI_INDEX.of))
    root = node_workings(model, "en")[0]
    assert root.opening[-1] == f"disorder = {root.impurity:.{root.digits}f}"
    assert root.steps[-1] == node_workings(with_blanks, "en")[0].steps[-1]

    text = working_text(model, "en")
    assert text.startswith("About novel.")
    assert "^2" not in text
    assert "Gini" not in text


@pytest.mark.parametrize(
    "row",
    [
        {"gain_is_fall_in_impurity": False},
        {"impurity": Impurity("disorder", lambda weights: 2 * GINI_INDEX.of(weights))},
    ],
    ids=["a gain of its own", "a gain that the impurity does not explain"],
)
def test_a_gain_without_a_formula_is_a_figure(under_new_criterion, with_blanks, row):
    workings = [work for work in node_workings(under_new_criterion(with_blanks, **row), "en") if work.branches]
    assert workings
    for work in workings:
        gain = next(candidate.gain for candidate in work.candidates if candidate.winner)
        assert work.steps == (f"gain = {gain:.{work.digits}f}",)
