import re

import polars as pl
import pytest
from sklearn.datasets import load_iris

from sapwood.errors import SapwoodError
from sapwood.export import export
from tests.export import cases


def test_a_small_tree_reads_plainly():
    assert export(cases.fit(*load_iris(return_X_y=True), max_splits=2), "text").splitlines() == [
        "[0] class (150 rows)",
        "├─ [1] x3 < 2.45 → 0 (50 rows)",
        "└─ [2] x3 >= 2.45 (100 rows)",
        "   ├─ [3] x4 < 1.75 → 1 (49 of 54 rows)",
        "   └─ [4] x4 >= 1.75 → 2 (45 of 46 rows)",
        "",
        "A missing value follows the branch with more rows (the second, on a tie).",
    ]


def test_a_deep_tree_shows_every_node_in_short_lines():
    text = export(cases.chain(1200), "text")
    assert sorted(map(int, re.findall(r"─ \[(\d+)]", text))) == list(range(1, 2401))
    assert max(map(len, text.splitlines())) < 130


def test_the_view_of_iris_is_matlabs():
    iris = load_iris()
    assert export(cases.fit(iris.data, iris.target_names[iris.target], algorithm="fitctree"), "view").splitlines() == [
        "Decision tree for classification",
        "1  if x3<2.45 then node 2 elseif x3>=2.45 then node 3 else setosa",
        "2  class = setosa",
        "3  if x4<1.75 then node 4 elseif x4>=1.75 then node 5 else versicolor",
        "4  if x3<4.95 then node 6 elseif x3>=4.95 then node 7 else versicolor",
        "5  class = virginica",
        "6  if x4<1.65 then node 8 elseif x4>=1.65 then node 9 else versicolor",
        "7  class = virginica",
        "8  class = versicolor",
        "9  class = virginica",
    ]


def test_the_view_of_a_cart_tree_sends_the_rest_to_a_node():
    model = cases.fit(pl.DataFrame({"c": ["a", "b c", "d"]}), [0, 0, 1])
    assert "1  if c in {a 'b c'} then node 2 elseif c=d then node 3 else node 2" in export(model, "view")


def test_a_multiway_tree_has_no_view():
    with pytest.raises(SapwoodError, match="a node with 3"):
        export(cases.fit(*cases.lenses(), algorithm="id3"), "view")
