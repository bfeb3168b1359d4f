from datetime import date

import polars as pl
import pytest

from sapwood.describe.conditions import branch_label, branch_values, route_notes
from sapwood.language.spelling import either
from tests.export import cases


def labels(values, y, lang="en", with_column=False, **options):
    model = cases.fit(pl.DataFrame({"c": values}), y, **options)
    if with_column:
        return [branch_label(model, child, lang) for child in model.tree.children(0)]
    return [either(branch_values(model, child, lang), lang) for child in model.tree.children(0)]


@pytest.mark.parametrize(
    ("values", "y", "options", "expected"),
    [
        ([1.9, 3.0], "ab", {}, ["< 2.45", ">= 2.45"]),
        ([1.9, 3.0, None], "aba", {}, ["< 2.45 or missing", ">= 2.45"]),
        ([1.0, 1, 2, 2], "aabb", {"algorithm": "c45"}, ["<= 1", "> 1"]),
        ([1.0, 2, None], "aab", {}, ["not missing", "missing"]),
        (["blue", "red", None, "tan"], "aaab", {}, ["blue, red or missing", "tan"]),
        (["a, b", "missing", None], "abc", {"algorithm": "id3"}, ['"a, b"', '"missing"', "missing"]),
        (["a\nb", "\x1b[2J"], "ab", {}, ["\\x1b[2J", "a\\nb"]),
        ([date(2024, 1, 1), date(2024, 1, 5)], "ab", {}, ["< 2024-01-03", ">= 2024-01-03"]),
    ],
)
def test_edges_are_in_the_users_words(values, y, options, expected):
    assert labels(values, list(y), **options) == expected


def test_the_column_can_be_named_in_either_language():
    values = ["红", "蓝", None, "绿"]
    y = [*"aaab"]
    assert labels(values, y, "en", True) == ["c is 红, 蓝 or missing", "c = 绿"]
    assert labels(values, y, "zh", True) == ["c 为 红、蓝 或 缺失", "c = 绿"]


def test_a_route_that_the_note_would_misstate_is_on_its_edge():
    model = cases.fit(pl.DataFrame({"c": [1, 2, 3]}), [*"abb"], class_weight={"a": 9})
    assert branch_values(model, 1, "en") == ["< 1.5", "missing"]
    condition = model.tree.splits[0].condition(0)
    assert (condition.missing, condition.saw_missing) == (True, False)
    assert route_notes(model, "en") == []


@pytest.mark.parametrize("name", ["cart", "cart-blanks", "costs"])
def test_labels_and_the_note_give_every_missing_value_its_branch(name):
    model = cases.case(name).model
    tree = model.tree
    for node in (~tree.is_leaf).nonzero()[0]:
        left, right = tree.children(node)
        said = [child for child in (left, right) if "missing" in branch_values(model, child, "en")]
        by_note = left if tree.statistics.counts[left].sum() > tree.statistics.counts[right].sum() else right
        assert (said or [by_note]) == [left + tree.splits[node].missing]
        assert said or "more rows (the second, on a tie)" in route_notes(model, "en")[0]
