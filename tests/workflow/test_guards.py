import json
import re
import runpy
import shlex
from pathlib import Path

import polars as pl
import pytest

from tests import leaky
from tests.cli.running import succeed


def tune(table, *options):
    table.write_csv("table.csv")
    return json.loads(succeed("tune", "table.csv", "--out", "run", "--json", *options).out)


@pytest.mark.parametrize(
    ("table", "role", "column"), [(leaky.visits(), "group", "patient_id"), (leaky.runs(), "time", "day")]
)
def test_a_leak_is_closed_unasked_and_the_script_repeats_that(table, role, column):
    result = tune(table, "--repeats", 2)
    assert result[role] == column
    assert column not in result["features"]
    assert result["expected_score"]["value"] < 0.62

    search = runpy.run_path("run/train.py")["search"]
    assert search.expected_score_._asdict() == result["expected_score"]

    assert tune(table, f"--no-guess-{role}")["expected_score"]["value"] > 0.8


def test_fit_leaves_out_an_identifier_and_keeps_a_date():
    for table, features in ((leaky.visits(), ["build"]), (leaky.runs(), ["day", "noise"])):
        table.write_csv("table.csv")
        assert json.loads(succeed("fit", "table.csv", "--out", "m.json", "--json").out)["features"] == features


def test_the_option_beside_a_giveaway_gives_the_score_beside_it():
    giveaway = tune(leaky.giveaway())["giveaway"]
    assert giveaway["columns"] == ["size code"]

    headline, without, *_ = succeed("tune", "table.csv").out.strip().splitlines()
    assert "100.0%" in headline
    assert f"{giveaway['expected_score']['value']:.1%}" in without
    option = shlex.split(re.search("--ignore.*", without)[0])
    assert tune(leaky.giveaway(), *option)["expected_score"] == giveaway["expected_score"]
    assert tune(leaky.giveaway(), "--no-check-giveaways")["giveaway"] is None


def test_a_target_that_the_new_file_settled_is_in_the_first_line_and_in_the_command():
    table = leaky.giveaway().select("size", "girth", pl.col("size code").reverse())
    table.write_csv("table.csv")
    table.drop("size").write_csv("new.csv")
    first_line = succeed("tune", "table.csv", "--predict", "new.csv", "--out", "run").err.splitlines()[0]
    assert "'size', the only column that the new file lacks" in first_line
    assert "--target size" in Path("run/report.html").read_text("utf-8")


@pytest.mark.parametrize(("options", "classes"), [((), ["0", "1"]), (("--categorical", "y"), ["0", "1", "NA"])])
def test_na_among_numeric_classes_is_read_alike_by_tune_its_script_and_evaluate(options, classes):
    table = pl.DataFrame({"x": [number % 3 + number / 100 for number in range(60)], "y": ["0", "1", "NA"] * 20})
    assert tune(table, *options)["classes"] == classes
    assert runpy.run_path("run/train.py")["search"].classes_.tolist() == classes
    assert json.loads(succeed("evaluate", "run/model.json", "table.csv", "--json").out)["classes"] == classes
