import ast
import math

import polars as pl
import pytest

from sapwood import TreeClassifier
from sapwood.errors import SapwoodError
from sapwood.export import export
from sapwood.export.dict import to_dict
from tests.export import cases


def test_the_fish_tree_prints_as_in_the_book():
    fish = pl.DataFrame({"no surfacing": [1, 1, 1, 0, 0], "flippers": [1, 1, 0, 1, 1]})
    model = cases.fit(fish, ["yes", "yes", "no", "no", "no"], algorithm="id3")
    assert export(model, "dict") == "{'no surfacing': {0: 'no', 1: {'flippers': {0: 'no', 1: 'yes'}}}}\n"


@pytest.mark.parametrize("name", ["id3", "id3-blanks", "typed"])
def test_the_printed_dictionary_reads_back_as_the_same_tree(name):
    case = cases.case(name)
    nested = ast.literal_eval(export(case.model, "dict"))
    again = cases.make_case(TreeClassifier.from_dict(nested).model_, case.rows)
    assert nested == to_dict(case.model) == to_dict(again.model)
    assert again.ends == case.ends
    at_leaves = case.model.tree.is_leaf[case.ends].nonzero()[0]
    assert [again.labels[i] for i in at_leaves] == [case.labels[i] for i in at_leaves]


def test_infinity_can_be_read_back():
    model = cases.fit(pl.DataFrame({"x": [-math.inf, math.inf]}), [0, 1], algorithm="id3")
    assert ast.literal_eval(export(model, "dict")) == {"x": {-math.inf: 0, math.inf: 1}}


def test_printing_stops_at_the_depth_that_python_can_read():
    assert ast.literal_eval(export(cases.chain(99, "id3"), "dict")) == to_dict(cases.chain(99, "id3"))
    with pytest.raises(SapwoodError, match="1200 levels"):
        export(cases.chain(1200, "id3"), "dict")
    assert TreeClassifier.from_dict(to_dict(cases.chain(1200, "id3"))).get_depth() == 1200


def test_what_a_dictionary_cannot_say_is_refused():
    with pytest.raises(SapwoodError, match="this cart tree"):
        to_dict(cases.case("cart").model)
    with pytest.raises(SapwoodError, match="read back as a test"):
        to_dict(cases.fit(pl.DataFrame({"age": ["< 30", ">= 30"]}), [0, 1], algorithm="id3"))
