"""Sheets as offices keep them, with signatures, remarks and statistics around the table."""

from datetime import date, datetime, time, timedelta

import polars as pl
import pytest

from sapwood import read_table
from tests.cli.running import sapwood, succeed
from tests.data.files.helpers import CLEAN, HEADER, ROWS, as_csv, as_workbook, column_file, refusal, said, train

TABLE = [HEADER, *ROWS]
SURROUNDED = {
    "signatures": [*TABLE, ["制表人：张三", None, "审核人：李四", "日期：2024-01-05"]],
    "signatures in two cells": [*TABLE, ["填表人：", "张三", "审核人：", "李四"]],
    "total with dashes": [*TABLE, ["合  计（30人）", 60000, "—", "—"]],
    "statistics": [*TABLE, ["平均值", 2000], ["最大值", 4002], ["Min", 0], ["标准差", 1414.2]],
    "subtotals": [HEADER, ["合计", 60000], *ROWS[:9], ["小 计", 9000, 3, 4], *ROWS[9:], ["小计", 51000]],
    "count": [*TABLE, ["共30条记录"]],
    "footnote of two lines": [*TABLE, ["注：1.来自体检"], ["2.单位为厘米"]],
    "numbered columns": [HEADER, ["(1)", "(2)", "(3)", "(4)"], *ROWS],
    "underlined header": [HEADER, ["----"] * 4, *ROWS],
    "empty remarks": [[*HEADER, "备注"], *ROWS],
    "a few remarks": [[*HEADER, "Notes"], *[[*row, None if at % 9 else "again"] for at, row in enumerate(ROWS)]],
    "table alongside": [[*HEADER, None, "kind", "n"], [*ROWS[0], None, "a", 15], [*ROWS[1], None, "b", 15], *ROWS[2:]],
}


@pytest.mark.parametrize("way", SURROUNDED)
@pytest.mark.parametrize("write", [as_csv, lambda rows: as_workbook(sheet=rows)], ids=["csv", "xlsx"])
def test_what_surrounds_a_table_is_passed_over_and_named(save, way, write):
    table = train(save(write(SURROUNDED[way])))
    assert table.features.with_columns(table.target).to_dict(as_series=False) == CLEAN
    assert table.rows is None
    assert any(words in said(table.notes) for words in ("passed over", "left out"))


@pytest.mark.parametrize("last", [["Max", "", 1], ["sum", 5, 1], ["Note: late", 5, 1], ["Zoe", "", ""]])
def test_a_last_row_of_data_is_kept(save, last):
    rows = [[f"name {at}", at % 7, at % 2] for at in range(30)]
    assert read_table(save(as_csv([["who", "x", "y"], *rows, last])))["who"][-1] == last[0]


def test_a_first_row_of_minus_signs_is_data_where_they_recur(save):
    rows = [[at or "", "-+"[at % 2], "-+"[at % 3 > 0]] for at in range(30)]
    assert read_table(save(as_csv([["x", "test", "y"], *rows]))).row(0) == (None, "-", "-")


def test_an_empty_class_column_is_not_replaced_by_the_one_before(save):
    assert "'result' is empty" in refusal(train, save(as_csv([[*HEADER, "result"], *ROWS])))


def test_remarks_in_every_row_are_the_class_only_if_named(save):
    path = save(as_csv([[*HEADER[:3], "Remarks"], *ROWS]))
    assert train(path).target.name == HEADER[2]
    assert train(path, target="Remarks").target.name == "Remarks"


@pytest.mark.parametrize("merged", [True, False])
def test_names_that_repeat_take_their_group(save, tmp_path, merged):
    header = [
        ["班级", "语文", "", "数学", "", "结果"],
        ["班级" * merged, "期中", "期末", "期中", "期末", "结果" * merged],
    ]
    path = save(as_csv([*header, *[[i % 3, 60, 70, 80, 50 + i % 2, "否是"[i % 2]] for i in range(30)]]))
    assert read_table(path).columns == ["班级", "语文 期中", "语文 期末", "数学 期中", "数学 期末", "结果"]
    succeed("fit", path, "--out", tmp_path / "model.json")
    assert [row["prediction"] for row in succeed("predict", tmp_path / "model.json", path).rows()] == ["否", "是"] * 15


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("v", ["9:30", "14:15:36", "下午 1:00", "12:30 AM", "NA"], [9.5, 14.26, 13, 0.5, None]),
        ("v", ["59:30", "1:02:10"], None),
        ("v", ["1:10", "1:20"], None),
        ("v", ['="1.5"', "2。5", "\u202d3\u202c", "缺考"], [1.5, 2.5, 3, None]),
        ("v", ['="007"', '="012"'], ["007", "012"]),
        ("v", [" ¥1,200.50 ", " ¥-   "], [1200.5, 0]),
        ("v", ["北京", "北 京", "北京", "上海"], ["北京", "北京", "北京", "上海"]),
        ("v", ["2024年3月21日 星期四", "2024/3/21(周四)", "21-3月-24", "20240321"], [date(2024, 3, 21)] * 4),
        ("v", ["2024年3月21日 13时", "2024/3/21 1:00:00 下午"], [datetime(2024, 3, 21, 13)] * 2),
        ("入院日期", ["20240131", "20231201"], [date(2024, 1, 31), date(2023, 12, 1)]),
        ("sales", ["20240131", "20231201"], [20240131, 20231201]),
        ("day_sales", ["20240131", "20239999"], [20240131, 20239999]),
    ],
)
def test_values_as_offices_write_them(save, name, cells, values):
    assert read_table(save(column_file(cells * 2, name=name)))[name].to_list() == (values or cells) * 2


@pytest.mark.parametrize("word", ["未检出", "<{}.5"])
def test_measurements_do_not_become_categories_among_many_remarks(save, word):
    cells = [word.format(at % 9) if at % 3 else f"{at}.25" for at in range(60)]
    assert "line 3" in refusal(train, save(column_file(cells)))


def test_times_are_ordered_alike_in_every_format(save, tmp_path):
    model = tmp_path / "model.json"
    parquet = tmp_path / "new.parquet"
    succeed("fit", save(as_csv([["at", "y"], *[[f"{h}:30", ("am", "pm")[h > 11]] for h in range(24)]])), "--out", model)
    times = [time(9, 5), time(13, 5)]
    pl.DataFrame({"at": times}).write_parquet(parquet)
    assert read_table(parquet)["at"].to_list() == pytest.approx([9 + 1 / 12, 13 + 1 / 12])
    durations = [timedelta(hours=2), timedelta(hours=26)]
    for new in (parquet, *(save(as_workbook(s=[["at"], *zip(cells)])) for cells in (times, durations))):
        assert [row["prediction"] for row in succeed("predict", model, new).rows()] == ["am", "pm"]
    assert "9:30" in sapwood("predict", model, save("at\n0.55\n")).err


@pytest.mark.parametrize(
    ("name", "kept"),
    [("电话费", True), ("phone_minutes", True), ("客户号", False), ("股票代码", False), ("phone number", False)],
)
def test_a_name_marks_an_identifier_by_its_end(save, name, kept):
    assert (name in train(save(column_file([at * 37 % 101 for at in range(40)], name=name))).features) == kept


def test_arff_may_have_remarks_ranges_and_trailing_commas(save):
    text = (
        "@relation r\n@attribute x real [0,5]\n@attribute z numeric % cm\n@attribute y {a,b} % class\n@data\n1,2,a,\n"
    )
    assert read_table(save(text)).rows() == [(1, 2, "a")]
