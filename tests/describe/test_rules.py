"""The printed rules are read back by a small interpreter of their English, and must answer as the model does."""

import operator
import re

import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest

from sapwood.describe.rules import closing_lines, leaf_rules, rules_frame
from sapwood.export import export
from tests.export import cases

SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def messy_table(seed, blanks):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 40, 150) / 4
    z = rng.integers(0, 4, 150)
    colour = rng.integers(0, 14, 150)
    y = ((x > 3) * 1 + (x > 7) + (colour % 5 == 0) * 2 + (z == 1) + (rng.random(150) < 0.2)) % 3
    table = pl.DataFrame({"x": x, "z": z * 1.0, "colour": [f"c{each}" for each in colour]})
    hidden = {name: pl.Series(rng.random(150) < blanks) for name in table.columns}
    return table.with_columns(pl.when(~hidden[name]).then(table[name]).alias(name) for name in hidden), y


def holds(text, row, seen):
    name = re.search(r"\b(x|z|colour)\b", text)[0]
    value = row[name]
    if value is None or value != value:
        return text.endswith(("or missing", "is missing", "missing or unseen"))
    text = re.sub(r",? or (is )?missing$", "", text) if re.search("[<>]|is no", text) else text
    if found := re.fullmatch(rf"(?:(\S+) (<=?) )?{name} ([<>]=?) (\S+)", text):
        return SIGNS[found[3]](value, float(found[4])) and (not found[1] or SIGNS[found[2]](float(found[1]), value))
    verb, words = re.fullmatch(rf"{name} (=|is not|is none of|is) (.*)", text).groups()
    words = re.split(", | or ", words)
    word = value if name == "colour" else f"{value:.17g}"
    if verb in ("is not", "is none of"):
        return word not in words
    return word in words or ("unseen" in words and value not in seen)


def meets(line, also, row, seen):
    if line.startswith(("OTHERWISE", "ALWAYS")):
        return True
    excused = set()
    for names, kind in re.findall(r"when (.+?) is (missing or unseen|missing|unseen)", also or ""):
        for name in re.split(", | or ", names):
            blank = row[name] is None or row[name] != row[name]
            if ("missing" in kind and blank) or ("unseen" in kind and not blank and row[name] not in seen):
                excused.add(name)
    conditions = [each.strip("()") for each in line[3:].split(" THEN ")[0].split(" AND ")]
    return all(holds(each, row, seen) or excused & set(each.split()) for each in conditions)


@pytest.mark.parametrize("blanks", [0, 0.15])
@pytest.mark.parametrize("algorithm", cases.ALGORITHMS)
def test_each_row_meets_the_rule_of_its_leaf_and_no_other(algorithm, blanks):
    table, y = messy_table(1, blanks)
    model = cases.fit(table, y, algorithm=algorithm, max_depth=6)
    case = cases.make_case(model, cases.probes(model, table, np.random.default_rng(0)))
    rules = leaf_rules(model, "en")
    closing = closing_lines(model, "en")
    seen = set(table["colour"])
    for row, end, label in zip(case.rows.to_dicts(), case.ends, case.labels, strict=True):
        met = [rule for rule in rules if meets(rule.text, rule.also, row, seen)]
        assert [rule.node for rule in met] == ([end] if model.tree.is_leaf[end] else [])
        if met or algorithm != "c45":
            line = met[0].text if met else next(line for line in closing[1:] if meets(line, None, row, seen))
            assert line.endswith(f" = {label}")
        else:
            assert "shared" in closing[0]


def test_conditions_on_one_column_are_merged():
    model = cases.fit(pl.DataFrame({"length": [1.9, 3.0, 4.9, 5.0]}), [*"abbc"])
    assert leaf_rules(model, "en")[1].text == "IF 2.45 <= length < 4.95 THEN class = b"
    assert "如果 2.45 <= length < 4.95，那么 class = b" in export(model, "rules", "zh")


def test_the_figures_count_the_training_rows():
    table, y = messy_table(2, 0)
    model = cases.fit(table, y, max_splits=4, class_weight={0: 3})
    ends = np.array(cases.make_case(model, table).ends)
    for line in rules_frame(model, "en").to_dicts():
        right = y[ends == line["leaf"]] == line["prediction"]
        interval = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
        expected = [len(right), len(right) / len(y), right.mean(), *interval]
        assert [line[name] for name in ("rows", "coverage", "accuracy", "low", "high")] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "why"),
    [
        (
            {"cost": {"bad": 5}},
            "70% of the rows here are good, but answering bad costs less: 0.7 a row on average, against 1.5.",
        ),
        ({"class_weight": {"bad": 7}}, "70% of the rows here are good, but bad carries 75% of the weight."),
        ({}, None),
    ],
)
def test_a_leaf_that_overrules_its_majority_says_why(options, why):
    model = cases.fit(pl.DataFrame({"x": [1] * 10}), ["good"] * 7 + ["bad"] * 3, **options)
    assert leaf_rules(model, "en")[0].why == why
    assert why is None or all(why in export(model, to) for to in ("text", "rules"))


def test_a_typed_tree_claims_no_figures():
    model = cases.case("typed").model
    assert {rule.figures["accuracy"] for rule in leaf_rules(model, "en")} == {None}
    assert "%" not in export(model, "rules")
