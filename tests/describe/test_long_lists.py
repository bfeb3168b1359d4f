import re

import numpy as np
import polars as pl
import pytest

from sapwood import TreeClassifier
from sapwood.describe.text import tree_text
from sapwood.describe.working.text import working_text

SHOPS = [f"s{number:03}" for number in range(100)]


def fitted(n_first, rows_of_first=5):
    """The first shops are of one class, and the rest of the other."""
    counts = np.where(np.arange(100) < n_first, rows_of_first, 5)
    X = pl.DataFrame({"shop": np.repeat(SHOPS, counts)})
    return TreeClassifier().fit(X, np.where(X["shop"] < SHOPS[n_first], "first", "rest")), X


def test_the_terminal_and_reasons_are_short_and_exports_are_whole():
    tree, X = fitted(40)
    short = tree_text(tree.model_, "en", abridge=True)
    assert "[1] shop in {s000, s001, s002, s003, s004, s005, … 34 more} → first" in short
    assert "[2] shop not in {s000, s001, s002, s003, s004, s005, … 34 more} → rest" in short
    assert tree.explain(X, "en")["reason"].str.len_chars().max() < 100

    for to in ("text", "dot", "python", "sql", "matlab"):
        assert set(SHOPS[:40]) <= set(re.findall(r"s\d{3}", tree.export(to))), to


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_rules_are_short_and_give_their_lists_once_at_the_end(lang):
    tree, _ = fitted(40)
    text = tree.export("rules", lang)
    assert max(map(len, text.splitlines())) < 120
    assert set(re.findall(r"s\d{3}", text)) == set(SHOPS[:40])

    rules = tree.rules(lang)
    assert "s039" not in rules["rule"][0]
    assert "s039" in rules["whole_rule"][0]


def test_a_list_that_takes_no_unseen_value_says_so_when_it_is_turned_round():
    tree, _ = fitted(3, rows_of_first=500)
    assert tree.predict(pl.DataFrame({"shop": ["new"]})) == ["first"]
    assert "IF shop not in {s000, s001, s002, unseen} THEN class = rest" in tree.export("rules", "en")


def test_the_working_shows_the_charge():
    text = working_text(fitted(40)[0].model_, "en")
    assert "charge for the choice among 100 values = (100 - 7) × 0.501/500 = 0.093" in text
    assert "- 0.093 = 0.387" in text
