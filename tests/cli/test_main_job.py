import csv
import json
import re
import runpy
import shlex
from html import unescape

import numpy as np
import openpyxl
import polars as pl
import pytest

from sapwood import load, read_table
from sapwood.workflow import tuning
from tests.cli.running import sapwood, succeed

FILES = {"model.json", "result.json", "grid.csv", "heatmap.png", "tree.png", "report.html", "train.py"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shop(tmp_path):
    """A table with awkward names, blanks, an identifier, unlabelled rows and a column for every role."""
    rng = np.random.default_rng(0)
    size, colour = rng.normal(5, 2, 240).round(1), rng.choice(["红", "it's", "a,b"], 240)
    label = np.where((size > 5) ^ (colour == "红") ^ (rng.random(240) < 0.1), ">50K", "<=50K")
    table = {
        "customer": [f"secret{i:04}" for i in rng.permutation(240)],
        "size, cm": [None if i % 17 == 0 else value for i, value in enumerate(size.tolist())],
        '颜色 "x"': colour,
        "zone": rng.integers(1, 5, 240),
        "day": np.datetime64("2024-01-01") + rng.integers(90, size=240),
        "w": rng.integers(0, 4, 240),
        "branch": rng.choice(list("ABCDEFGH"), 240),
        "income": [None if i % 40 == 7 else value for i, value in enumerate(label.tolist())],
    }
    pl.DataFrame(table).write_csv(tmp_path / "my shop.csv")
    return "my shop.csv"


def test_tune_scores_ninety_cells_writes_its_files_and_classifies(public_data, tmp_path):
    new = public_data / "iris_zh_new.csv"
    run = succeed(
        "tune", public_data / "iris_zh.csv", "--max-splits", "1:30", "--select", "best", "--predict", new, "--json"
    )
    result, folder = json.loads(run.out), tmp_path / "sapwood-run"
    assert {path.name for path in folder.iterdir()} == FILES | {"predictions.xlsx"}
    assert result == json.loads((folder / "result.json").read_text("utf-8"))
    assert len(result["grid"]) == read_table(folder / "grid.csv").height == 90
    assert result["best"]["score"] == result["chosen"]["score"] == max(cell["score"] for cell in result["grid"])
    assert (
        result["baseline"]
        < result["expected_score"]["low"]
        < result["expected_score"]["value"]
        < result["best"]["score"]
    )
    header, *rows = openpyxl.load_workbook(folder / "predictions.xlsx").active.values
    assert [row[header.index("prediction")] for row in rows] == ["山鸢尾", "变色鸢尾", "维吉尼亚鸢尾"] * 2


def test_a_second_run_gets_a_new_folder_and_the_same_bytes(tmp_path):
    first, second = succeed("tune"), succeed("tune", "--jobs", 1)
    assert "micro-F1" in first.out
    assert "sapwood-run-2" in second.out
    for name in FILES:
        assert (tmp_path / "sapwood-run" / name).read_bytes() == (tmp_path / "sapwood-run-2" / name).read_bytes(), name


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--weight w --group branch --categorical zone --repeats 2 --seed 7 --scoring f1_macro --select best",
        "--algorithm fitctree --cost '>50K=3' --max-splits 2:2:12 --time day --ignore w,branch --class-order '>50K'",
        "--algorithm c45 --no-prune --holdout 0.3 --features '\"size, cm\",zone' --missing 5.0",
        "--algorithm id3 --class-weight balanced --folds 3 --select criterion=entropy,max_splits=4",
        "--ccp-alpha path --criterion gdi --cost '>50K-><=50K=2' --no-merge-leaves --max-depth 3,none",
    ],
)
def test_the_script_and_the_reports_command_repeat_the_run(shop, options, tmp_path):
    succeed("tune", shop, "--out", "first", *shlex.split(options))
    model, report = (
        json.loads((tmp_path / "first/model.json").read_bytes()),
        (tmp_path / "first/report.html").read_text("utf-8"),
    )
    search = runpy.run_path("first/train.py")["search"]
    assert json.loads((tmp_path / "retrained.json").read_bytes()) == model | {"source": {}}
    assert (
        search.expected_score_._asdict() == json.loads((tmp_path / "first/result.json").read_bytes())["expected_score"]
    )
    succeed(*shlex.split(unescape(re.search(r">sapwood (tune [^<]*)", report)[1])), "--out", "second")
    assert json.loads((tmp_path / "second/model.json").read_bytes()) == model
    assert "secret0" not in report
    assert str(tmp_path) not in report


@pytest.mark.parametrize("algorithm", ["cart", "fitctree", "id3", "c45"])
def test_every_command_serves_every_algorithm(shop, algorithm, tmp_path):
    fitted = json.loads(
        succeed("fit", shop, "--algorithm", algorithm, "--max-depth", 3, "--out", "m.json", "--json").out
    )
    tree, table = load("m.json"), read_table(shop)
    assert "customer" not in fitted["features"]
    rows = succeed("predict", "m.json", shop, "--proba", "--explain").rows()
    assert [row["prediction"] for row in rows] == tree.predict(table).tolist()
    assert [float(row["probability_>50K"]) for row in rows] == tree.predict_proba(table)[:, 1].tolist()
    assert [row["customer"] for row in rows] == table["customer"].to_list()
    labelled = table.drop_nulls("income")
    evaluation = json.loads(succeed("evaluate", "m.json", shop, "--json", "--out", "scores").out)
    assert evaluation["scores"]["accuracy"] == pytest.approx(tree.score(labelled, labelled["income"]))
    assert {path.name for path in (tmp_path / "scores").iterdir()} == {
        "confusion.csv",
        "measures.csv",
        "confusion.png",
        "roc.png",
    }
    assert "sensitivity" in succeed("evaluate", "m.json", shop).out
    assert succeed("show", "m.json", "--working").out.startswith(tree.export("text"))
    assert succeed("export", "m.json", "--to", "sql").out == tree.export("sql")
    succeed("export", "m.json", "--to", "rules", "--out", "rules.xlsx")
    assert read_table("rules.xlsx").height == fitted["leaves"]
    for name, magic in (("t.png", b"\x89PNG"), ("t.svg", b"<?xml"), ("t.pdf", b"%PDF")):
        succeed("plot", "m.json", "--out", name, "--highlight", shop, "--row", 2)
        assert (tmp_path / name).read_bytes().startswith(magic)


def test_a_cost_matrix_can_come_from_a_file(tmp_path):
    (tmp_path / "costs.csv").write_text("true,soft,hard,no lenses\nhard,2,0,3\nsoft,0,4,5\n")
    succeed("fit", "example:lenses", "--cost", "costs.csv", "--out", "m.json")
    assert load("m.json").model_.settings.cost == ((0, 3, 2), (1, 0, 1), (4, 5, 0))


def test_extra_pictures_and_out_of_fold_answers(shop, tmp_path):
    succeed("tune", shop, "--out", "run", "--pictures", "svg", "--out-of-fold")
    assert len(list((tmp_path / "run").glob("*.svg"))) == 6
    answers, table = read_table("run/out_of_fold.csv"), read_table(shop)
    assert (
        answers["true"].to_list()
        == table["income"].gather(answers["row"] - 1).to_list()
        == table["income"].drop_nulls().to_list()
    )


def test_predictions_too_many_for_a_sheet_go_to_parquet(monkeypatch):
    succeed("tune", "--predict", "example:iris", "--out", "run")
    monkeypatch.setattr(tuning, "fits_a_sheet", lambda rows, columns: rows < 100)
    assert "earlier run's predictions.xlsx" in succeed("tune", "--predict", "example:iris", "--out", "run").err
    assert pl.read_parquet("run/predictions.parquet").height == 150


def test_notes_count_the_rows_of_every_batch(tmp_path):
    (tmp_path / "train.csv").write_text("colour,y\n" + "red,a\nblue,b\n" * 9)
    pl.DataFrame({"colour": ["red", "green"] * 600_000}).write_parquet("new.parquet", row_group_size=100_000)
    succeed("fit", "train.csv", "--out", "m.json")
    assert re.findall(r"[\d,]+(?= rows)", succeed("predict", "m.json", "new.parquet", "--out", "out.parquet").err) == [
        "600,000",
        "1,200,000",
    ]


def test_chinese_everywhere_and_quiet():
    run = succeed("--lang", "zh", "tune")
    assert "准确率" in run.out
    assert "已读取" in run.err
    assert "搜索" in succeed("tune", "--lang=zh", "--help").out
    assert (
        "找不到" in sapwood("tune", "absent.csv", "--lang", "zh").err
        or "不存在" in sapwood("tune", "absent.csv", "--lang", "zh").err
    )
    assert succeed("tune", "--quiet").err == ""


def test_a_cell_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "train.csv").write_text("x,y\n" + "1,\x1b[2Ja\n2,[bold]b\n" * 9)
    for run in (succeed("tune", "train.csv"), succeed("inspect", "train.csv")):
        assert "\x1b" not in run.out + run.err
        assert "[bold]b" in run.out


@pytest.mark.parametrize("names", [("^a$", "*", "^.*$"), ("prediction", "note", "row"), ("a\nb", "{0}", "%s")], ids=str)
def test_no_column_name_is_special(names, tmp_path):
    rows = [("red", 1, "a"), ("blue", 1, "b"), ("red", 2, "b"), (None, None, "c"), ("red", 1, None)] * 12
    with (tmp_path / "train.csv").open("w", newline="") as file:
        csv.writer(file).writerows([names, *rows])
    succeed("tune", "train.csv", "--out", "run", "--predict", "train.csv", "--out-of-fold")
    assert [
        row["prediction"] for row in succeed("predict", "run/model.json", "train.csv", "--explain").rows()[:4]
    ] == list("abbc")
    assert json.loads(succeed("evaluate", "run/model.json", "train.csv", "--json").out)["scores"]["accuracy"] == 1
    assert runpy.run_path("run/train.py")["search"].best_score_ == 1
