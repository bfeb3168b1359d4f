import io
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
import xlwt
from scipy.io import arff
from sklearn.datasets import load_iris

from sapwood import limits
from sapwood.data.files import read_table
from tests.data.files.helpers import CLEAN, HEADER, ROWS, as_workbook, refusal, said, train, workbook_bytes

TABLE = [HEADER, *ROWS]


def as_xls(rows):
    book = xlwt.Workbook()
    data = io.BytesIO()
    sheet = book.add_sheet("data")
    for at, row in enumerate(rows):
        for position, cell in enumerate(row):
            sheet.write(at, position, cell)
    book.save(data)
    return data.getvalue()


def as_parquet(frame):
    data = io.BytesIO()
    frame.write_parquet(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        lambda: as_workbook(data=TABLE),
        lambda: as_workbook(empty=[], notes=[["Read me"], ["By", "the lab"]], data=TABLE, more=TABLE[:25]),
        lambda: as_workbook(data=[[], [], *[[None, None, *row] for row in TABLE]]),
        lambda: as_workbook(data=[["Title"], [], *TABLE[:9], [], *TABLE[9:], ["Total", 60000]]),
        lambda: as_workbook(data=[list(map(str, row)) for row in TABLE]),
        lambda: as_xls(TABLE),
        lambda: as_parquet(pl.DataFrame(CLEAN)),
    ],
)
def test_every_format_gives_the_same_table_whatever_the_file_is_called(save, content):
    table = read_table(save(content(), ".dat"))
    assert table.to_dict(as_series=False) == CLEAN
    assert table.dtypes == [pl.Float64, pl.Int64, pl.String, pl.String]


def test_cells_keep_their_meaning(save):
    rows = [
        ["code", "day", "moment", "flag", "gap", "y"],
        ["007", date(2024, 1, 2), datetime(2024, 1, 2, 3, 4), True, "#N/A", 1],
        [7, "2024/2/1", date(2024, 2, 1), False, 0.1 + 0.7, 2.0],
    ]
    assert read_table(save(as_workbook(data=rows), ".xlsx"), target="y").rows() == [
        ("007", date(2024, 1, 2), datetime(2024, 1, 2, 3, 4), "TRUE", None, "1"),
        ("7", date(2024, 2, 1), datetime(2024, 2, 1), "FALSE", 0.1 + 0.7, "2"),
    ]


def test_dates_that_excel_half_converted_are_refused(save):
    rows = [["day", "y"], [date(2024, 1, 2), "a"], ["13/02/2024", "b"]]
    assert "swapped" in refusal(read_table, save(as_workbook(data=rows), ".xlsx"))
    sound = save(as_workbook(data=[*rows, [date(2024, 1, 20), "a"]]), ".xlsx")
    assert read_table(sound)["day"].to_list() == [date(2024, 1, 2), date(2024, 2, 13), date(2024, 1, 20)]


def test_a_cell_merged_downwards_belongs_to_each_row(save):
    book = openpyxl.Workbook()
    for row in [[], [None, "x", "y"], [None, 1, "a"], [None, 2], [None, 3, "b"]]:
        book.active.append(row)
    book.active.merge_cells("C3:C4")
    assert read_table(save(workbook_bytes(book), ".xlsx"))["y"].to_list() == ["a", "a", "b"]


def test_sheets_are_chosen_by_name_or_number(save):
    path = save(as_workbook(first=TABLE, second=TABLE[:5], empty=[]), ".xlsx")
    assert "second" in said(train(path).notes)
    assert read_table(path, sheet="Second").height == read_table(path, sheet=2).height == 4
    assert "Did you mean 'second'" in refusal(read_table, path, sheet="secnd")
    assert "is empty" in refusal(read_table, path, sheet="empty")


def test_a_bad_cell_is_reported_by_sheet_and_row(save):
    path = save(as_workbook(data=[[], *TABLE, ["big", 1, "red", "a"]]), ".xlsx")
    assert "sheet 'data', row 33" in refusal(read_table, path)


def test_damaged_and_oversized_files_are_refused(save, monkeypatch):
    book = as_workbook(data=TABLE)
    assert "damaged" in refusal(read_table, save(book[:-200], ".xlsx"))
    assert "damaged" in refusal(read_table, save(as_xls(TABLE)[:600], ".xls"))
    assert "Parquet" in refusal(read_table, save(as_parquet(pl.DataFrame(CLEAN))[:-20], ".parquet"))
    sparse = openpyxl.Workbook()
    sparse.active["A1"] = sparse.active["XFD1000000"] = 1
    assert "stray cells" in refusal(read_table, save(workbook_bytes(sparse), ".xlsx"))
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 1000)
    assert "unpacks" in refusal(read_table, save(book, ".xlsx"))


def test_parquet_types_become_ones_that_a_tree_can_use(save):
    frame = pl.DataFrame(
        {
            "real": [1.5, float("nan")],
            "money": [Decimal("0.10"), None],
            "wait": [timedelta(minutes=1), None],
            "moment": pl.Series([datetime(2024, 1, 1, tzinfo=UTC), None]).dt.convert_time_zone("Asia/Shanghai"),
            "code": ["10", "20"],
            "level": pl.Series(["p", "q"], dtype=pl.Categorical),
            "list": [[1], [2]],
            "y": [True, False],
        }
    )
    table = train(save(as_parquet(frame), ".parquet"))
    assert table.features.rows() == [(1.5, 0.1, 60.0, datetime(2024, 1, 1), "10", "p"), (*[None] * 4, "20", "q")]
    assert table.target.to_list() == [True, False]
    assert "'list'" in said(table.notes)


def test_the_index_that_pandas_saves_is_neither_target_nor_feature(tmp_path):
    frame = pd.DataFrame(CLEAN).sample(frac=1, random_state=0)
    frame.to_parquet(tmp_path / "t.parquet")
    frame.to_csv(tmp_path / "t.csv")
    for name in ("t.parquet", "t.csv"):
        table = train(tmp_path / name)
        assert (table.features.columns, table.target.name) == (HEADER[:3], "kind")


ARFF = """% 注释
@RELATION my table
@ATTRIBUTE\t'petal size'\tINTEGER
@attribute day date "yyyy-MM-dd"
@attribute 种类{乙,甲,unused}
@data
1.5,2024-01-31,甲
% a comment
?,?,乙
{0 2, 1 2024-02-01}
"""


def test_arff_keeps_declared_levels_fractions_and_dates(save):
    table = read_table(save(ARFF, ".txt"))
    assert table.rows() == [(1.5, date(2024, 1, 31), "甲"), (None, None, "乙"), (2.0, date(2024, 2, 1), "乙")]
    assert table["种类"].dtype == pl.Enum(["乙", "甲", "unused"])
    assert "line 11" in refusal(read_table, save(ARFF + "1,?,丙\n", ".arff"))


@pytest.mark.parametrize("name", ["diabetes", "iris", "ionosphere", "segment-challenge", "weather.numeric"])
def test_public_arff_files_agree_with_scipy(public_data, name):
    path = public_data / "arff" / f"{name}.arff"
    data, _ = arff.loadarff(path)
    table = train(path)
    for column in [*table.features, table.target]:
        assert column.to_list() == [cell.decode() if isinstance(cell, bytes) else cell for cell in data[column.name]]
    assert table.features.width == len(data.dtype.names) - 1


@pytest.mark.parametrize("name", ["adult_train.csv", "letter.csv", "iris_zh.csv"])
def test_public_csv_files_are_read_untouched(public_data, name):
    table = train(public_data / name)
    assert table.features.with_columns(table.target).equals(pl.read_csv(public_data / name))
    assert table.notes == []


def test_the_examples():
    iris = load_iris()
    lenses = read_table("example:lenses")
    table = read_table("example:iris")
    np.testing.assert_array_equal(table.drop("species").to_numpy(), iris.data)
    assert table["species"].to_list() == list(iris.target_names[iris.target])
    assert lenses.columns == ["age", "prescript", "astigmatic", "tearRate", "lenses"]
    assert dict(lenses["lenses"].value_counts().rows()) == {"no lenses": 15, "soft": 5, "hard": 4}
