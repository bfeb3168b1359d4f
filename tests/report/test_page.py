import re
from dataclasses import replace
from xml.etree import ElementTree

import polars as pl
import pytest

from sapwood import TreeSearchCV, read_table
from sapwood.data.files import ReadOptions, Roles, read_training
from sapwood.plot.colours import ACCENT
from sapwood.report import Provenance, build_report, conclusion, tree_svg
from tests.plot.samples import example, iris_search, lenses_model, mixed_table


def test_the_conclusion_states_the_searchs_own_figures():
    search = iris_search()
    value, low, high = search.expected_score
    first, baseline, size, choice, micro = conclusion(search, "en").lines
    assert first == f"The expected accuracy on new rows is {value:.1%} (95% interval: {low:.1%} to {high:.1%})."
    assert "33.3%" in baseline and f"{search.model.tree.n_leaves} leaves" in size
    assert "Of 90 settings tried by 5-fold cross-validation" in choice and "micro-F1" in micro
    assert f"{value:.1%}" in conclusion(search, "zh").lines[0]


def test_a_loss_is_told_as_a_loss():
    search = TreeSearchCV(cost={"grade 0": 5}, max_splits=[1, 2]).fit(*mixed_table()).search_
    value, low, high = search.expected_score
    first, baseline, *_ = conclusion(search, "en").lines
    assert f"mean cost on new rows is {-value:.3f} (95% interval: {-high:.3f} to {-low:.3f})" in first
    assert "lower is better" in baseline


def test_a_rerun_gives_the_same_bytes():
    again = TreeSearchCV().fit(*example("iris")).search_
    assert build_report(again, Provenance("run"), "zh") == build_report(iris_search(), Provenance("run"), "zh")


def test_a_cell_picked_by_hand_becomes_the_subject():
    search = iris_search()
    html = build_report(replace(search, select="named", named_cell=65), Provenance(), "en")
    assert "(entropy, at most 6 splits) was picked by hand" in html
    assert html.count('data-test="rule"') == search.refit(65).tree.n_leaves


def test_no_row_and_no_value_of_a_column_left_out_is_in_the_page(tmp_path):
    table, y = mixed_table()
    numbers = pl.int_range(len(y))
    table.with_columns(
        patient=pl.format("机密-{}", numbers),
        ward=pl.format("机密病房{}", numbers % 3),
        dose=numbers % 50 + 0.123457,
        y=y,
    ).write_csv(tmp_path / "utf8.csv")
    (tmp_path / "t.csv").write_bytes((tmp_path / "utf8.csv").read_text("utf-8").encode("gbk"))
    read = read_training(tmp_path / "t.csv", ReadOptions(), Roles(ignore=["ward"]))
    search = TreeSearchCV(max_splits=[1, 30]).fit(read.features, read.target).search_
    html = build_report(search, Provenance("", "t.csv", read.reading, read.notes), "en")
    assert "patient" in html and "ward" in html
    assert "机密" not in html and ".123457" not in html


@pytest.mark.parametrize(
    ("options", "n_classes"),
    [
        ({"max_splits": range(1, 1500), "cv": 2}, 100),
        ({"max_splits": range(1, 60), "min_samples_leaf": range(1, 9), "criterion": "entropy", "cv": 2}, 30),
        ({"max_splits": 1, "criterion": "gini"}, 2),
        ({"max_splits": [1, 2], "scoring": "roc_auc"}, 1),
    ],
)
def test_awkward_searches_stay_under_three_megabytes(options, n_classes):
    table, y = mixed_table(600, n_classes)
    table = table.with_columns(pl.col("kind") + "很长的名字" * 40).rename({"age": "年龄" * 200})
    html = build_report(TreeSearchCV(**options).fit(table, y).search_, Provenance(), "zh")
    assert len(html.encode()) < 3_000_000
    assert not re.search(r"\bnan\b", html)


def test_adults_report_is_under_three_megabytes(public_data):
    table = read_table(public_data / "adult_train.csv")
    search = TreeSearchCV().fit(table[:, :-1], table[:, -1]).search_
    html = build_report(search, Provenance(), "en")
    assert len(html.encode()) < 3_000_000 and html.count('data-test="cell"') == len(search.scores)


def test_a_tree_stands_alone_as_svg_with_its_path_marked():
    model = lenses_model()
    last = len(model.tree) - 1
    root = ElementTree.fromstring(tree_svg(model, "en", highlight=last))
    assert "tearRate" in list(root.itertext())
    assert sum(each.get("stroke") == ACCENT for each in root.findall("{*}path")) == model.tree.depth[last]
