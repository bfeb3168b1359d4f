import math
import re

import numpy as np
import polars as pl
import pytest
from rich.cells import cell_len

from sapwood import TreeClassifier
from sapwood.describe.working.frame import working_frame
from sapwood.describe.working.nodes import node_workings
from sapwood.describe.working.text import working_text
from sapwood.model.file.reading import load_model
from sapwood.model.file.writing import save_model
from tests.export import cases


@pytest.fixture(scope="module")
def lenses():
    return cases.fit(*cases.lenses(), algorithm="id3")


def test_the_lenses_root_is_the_textbooks(lenses, tmp_path):
    save_model(lenses, tmp_path / "model.json")
    text = working_text(load_model(tmp_path / "model.json"), "en")
    assert "entropy = -4/24 log2(4/24) - 15/24 log2(15/24) - 5/24 log2(5/24) = 1.326" in text
    assert "gain = 1.326 - (12/24 × 1.555 + 12/24 × 0.000) = 0.549" in text
    root = working_frame(lenses, "en").filter(node=0)
    assert root["gain"].round(3).to_list() == [0.039, 0.040, 0.377, 0.549]
    assert root.filter("winner")["column"].item() == "tearRate"


def calculate(formula):
    formula = re.sub(r"\|(.*?)\|", r"abs(\1)", formula.replace("×", "*").replace("^", "**").replace(" log2", " * log2"))
    return eval(formula, {"log2": math.log2})


@pytest.mark.parametrize("blanks", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "id3"},
        {"algorithm": "c45"},
        {"criterion": "twoing"},
        {"criterion": "entropy", "class_weight": "balanced"},
        {"algorithm": "fitctree", "cost": {"O'K": 3}},
        {"algorithm": "fitctree", "criterion": "twoing"},
    ],
)
def test_every_written_sum_comes_to_its_result(options, blanks):
    model = cases.fit(*cases.awkward_table(blanks, 120), max_depth=4, **options)
    n_checked = 0
    for work in node_workings(model, "en"):
        if model.settings.algorithm != "c45" and work.branches:
            assert work.steps[-1].startswith("gain = ")
        for line in (*work.opening, *work.steps):
            if line.count(" = ") >= 2:
                *_, formula, result = line.split(" = ")
                assert calculate(formula) == pytest.approx(float(result), abs=0.003)
                n_checked += 1
    assert n_checked > 5


def test_a_tie_is_named():
    model = cases.fit(pl.DataFrame({"a": [0, 1], "b": [0, 1]}), [0, 1])
    assert "a ties with b, and wins as the earlier column." in working_text(model, "en")


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({}, "all its rows are of one class"),
        ({"max_depth": 1}, "max_depth = 1"),
        ({"max_splits": 1}, "max_splits = 1"),
        ({"min_samples_split": 9}, "at least 9 rows"),
        ({"ccp_alpha": 0.05}, "ccp_alpha = 0.05"),
        ({"algorithm": "fitctree"}, "at least 10 rows"),
        ({"algorithm": "c45"}, "collapsed"),
    ],
)
def test_a_leaf_says_why_it_stopped(options, why):
    assert why in working_text(cases.fit(*cases.lenses(), **options), "en")


def test_columns_line_up_in_chinese():
    table = pl.DataFrame({"花瓣长度": [1, 2, 3, 4], "w": ["红", "蓝", "红", "蓝"]})
    lines = working_text(cases.fit(table, [*"aabb"]), "zh").splitlines()
    start = next(i for i, line in enumerate(lines) if "最佳划分" in line)
    assert len({cell_len(line.removesuffix("  最佳")) for line in lines[start : start + 3]}) == 1


def test_a_large_tree_states_its_limit():
    rng = np.random.default_rng(0)
    model = TreeClassifier().fit(rng.random((3000, 3)), rng.integers(0, 2, 3000)).model_
    assert f"of its {model.tree.n_splits} splits" in working_text(model, "en")
    assert working_frame(model, "en")["node"].n_unique() == len(model.tree)


def test_a_typed_tree_has_no_working():
    model = cases.case("typed").model
    assert "typed in" in working_text(model, "en")
    assert working_frame(model, "en").is_empty()
