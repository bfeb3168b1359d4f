import math
from datetime import date, datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sapwood.data.files import read_table
from sapwood.data.files.values.dates import read_dates
from sapwood.data.files.values.numbers import read_numbers
from tests.data.files.helpers import as_csv, column_file, refusal, said, train

MEASURES = [f"{i}.5" for i in range(20)]


@pytest.fixture
def read(save):
    return lambda cells, separator=",", **options: read_table(save(column_file(cells, separator)), **options)["v"]


@pytest.mark.parametrize(
    ("cells", "separator", "numbers"),
    [
        (["1,234.5", "12", "1,000,000"], ",", [1234.5, 12.0, 1e6]),
        (["1,234", "999"], ",", [1234, 999]),
        (["1.234,5", "1.234", "0,5"], ";", [1234.5, 1234.0, 0.5]),
        (["1 234,5", "1\u00a0000", "2"], ";", [1234.5, 1000.0, 2.0]),
        (["1'234.50", "1,23,456"], ",", [1234.5, 123456.0]),
        (["1.234", "2.345"], "\t", [1.234, 2.345]),
        (["7%", "12.5 %", "0"], ",", [0.07, 0.125, 0.0]),
        (["$1,200.50", "-$3", "($4.25)", "5"], ",", [1200.5, -3.0, -4.25, 5.0]),
        (["3,50 €", "1.200,00 €"], ";", [3.5, 1200.0]),
        (["￥12", "¥13"], ",", [12, 13]),
        (["１２．５", "−3", "4-"], ",", [12.5, -3.0, -4.0]),
        (["5 kg", "6kg"], ",", [5, 6]),
        (["1e-9", "inf", "-Inf", "?"], ",", [1e-9, math.inf, -math.inf, None]),
        (["1", "NA", "n/a", "NULL", "-", "#DIV/0!", "None", "无", "NaN", ""], ",", [1, *[None] * 9]),
        (["9007199254740993", " 2 "], ",", [9007199254740993, 2]),
    ],
)
def test_numbers_as_people_write_them(read, cells, separator, numbers):
    values = read(cells, separator).to_list()
    assert values == numbers
    assert list(map(type, values)) == list(map(type, numbers))


@pytest.mark.parametrize(
    "cells",
    [
        ["01", "001", "1"],
        ["2", "3", "4", "5more"] * 5,
        ["0", "1", "2"] * 9 + ["3+"] * 2,
        ["NA", "None", "EU", "null", "-"],
        ["1st", "2nd", "3rd"],
        ["3A", "4A", "5A"],
        ["10-19", "20-29", "30-39"],
        ["1.2.3", "1.2.10", "2.0.1"],
        ["10²", "10³"],
        ["12345678901234567890123", "12345678901234567890124"],
        ["AA"] * 30 + ["Aa"] * 3 + ["aa"],
        ["AaBb"] * 30 + ["aabb"],
        ["a", "A", "b", "B"],
        ["May", "June"],
        ["true", "false"],
    ],
)
def test_categories_stay_as_typed(read, cells):
    assert read(cells).to_list() == cells


@pytest.mark.parametrize(
    ("cells", "usual"),
    [
        (["yes", "Yes", "YES ", "ｙｅｓ"], "yes"),
        (["New York", "new  york", "New\u00a0York"], "New York"),
        (["café", "cafe\u0301"], "café"),
        (["y", "Y"], "y"),
        (["a"] * 12 + ["A"], "a"),
    ],
)
def test_stray_spellings_become_the_usual_one(read, cells, usual):
    assert set(read(cells)) == {usual}


def test_a_doubtful_mark_is_settled_by_the_file_or_an_option_and_never_guessed(read, save):
    for cells in (["1,234", "2,345"], ["1.234", "2.345"]):
        assert "--decimal" in refusal(read, cells, ";")
    assert read(["1,234", "2,345"], ";", decimal=",").to_list() == [1.234, 2.345]
    assert read(["1.234", "2.345"], ";", decimal=",").to_list() == [1234, 2345]
    assert read_table(save("a;b\n1.234;0,5\n2.345;1,5\n"))["a"].to_list() == [1234, 2345]


@pytest.mark.parametrize(
    ("cells", "culprit"),
    [
        ([*MEASURES, "twelve"], "line 22: column 'v' holds 'twelve'"),
        ([*MEASURES, *["<0.1"] * 8], "line 22: column 'v' holds '<0.1'"),
        ([f"{each} kg" for each in MEASURES] + ["300 g"], "'300 g'"),
        ([f"{each}%" for each in MEASURES] + ["45"], "'45'"),
        ([f"${each}" for each in MEASURES] + ["€3"], "'€3'"),
        ([f"2024-01-{day:02}" for day in range(1, 20)] + ["2024-02-30"], "'2024-02-30'"),
    ],
)
def test_a_spoilt_measurement_is_refused_rather_than_made_categories(read, cells, culprit):
    assert culprit in refusal(read, cells)


def test_each_remedy_for_a_spoilt_column_works(read, save):
    cells = [*MEASURES, "twelve"]
    assert read(cells, missing=["twelve"])[-1] is None
    assert read(cells, categorical=["v"]).to_list() == cells
    assert read(cells, ignore=["v"]).to_list() == cells
    assert train(save(column_file(cells)), ignore=["v"]).features.columns == ["k"]


def test_a_declared_missing_number_matches_by_value(read):
    assert read(["1.5", "-999", "-999.0"], missing=["-999"]).to_list() == [1.5, None, None]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "2024-02-01"],
        ["2024/1/31", "2024.2.1"],
        ["2024年1月31日", "2024年02月01日"],
        ["31/01/2024", "01/02/2024"],
        ["1/31/2024", "2/1/2024"],
        ["31.01.24", "01.02.24"],
        ["31 Jan 2024", "1-Feb-24"],
        ["January 31, 2024", "Thu, Feb 1st 2024"],
        ["2024-01-31 00:00:00", "2024-02-01T00:00"],
    ],
)
def test_dates_in_their_usual_spellings(read, cells):
    assert read([*cells, "NA"]).to_list() == [date(2024, 1, 31), date(2024, 2, 1), None]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31 13:05",
        "1/31/2024 1:05:00 PM",
        "2024-01-31T21:05:00+08:00",
        "2024年1月31日 13时05分",
        "31 Jan 2024 13:05",
    ],
)
def test_times_of_day(read, cell):
    assert read([cell, ""]).to_list() == [datetime(2024, 1, 31, 13, 5), None]


def test_day_and_month_are_never_swapped_silently(read, save):
    cells = ["01/02/2024", "03/04/2024"]
    assert "--date-order" in refusal(read, cells)
    assert "--date-order" in refusal(read, ["24/03/05", "24/03/17", "25/01/05"])
    assert read(cells, date_order="mdy")[0] == date(2024, 1, 2)
    assert read(cells, date_order="dmy")[0] == date(2024, 2, 1)
    assert "line" in refusal(read, [f"{day}/01/2024" for day in range(13, 25)] + ["01/13/2024"])
    table = train(save(as_csv([["from", "to", "y"], [cells[0], "25/12/2024", "a"], [cells[1], "26/12/2024", "b"]])))
    assert table.features["from"][0] == date(2024, 2, 1)
    assert "day/month/year" in said(table.notes)


@given(st.lists(st.decimals(-(10**9), 10**9, places=2), min_size=1, max_size=8), st.sampled_from([",.", ".,", " ,"]))
def test_formatted_amounts_read_back(amounts, marks):
    cells = [f"{amount:,}".translate(str.maketrans(",.", marks)) for amount in amounts]
    assert read_numbers(pl.Series(cells), None, None, False).values.to_list() == list(map(float, amounts))


@given(
    st.lists(st.datetimes(datetime(1000, 1, 1)), min_size=1, max_size=5),
    st.sampled_from([("%d/%m/%Y %H:%M:%S.%f", "dmy"), ("%m-%d-%Y %I:%M:%S.%f %p", "mdy"), ("%d %B %Y %X.%f", None)]),
)
def test_formatted_times_read_back(moments, style):
    cells = pl.Series([moment.strftime(style[0]) for moment in moments])
    assert read_dates(cells, style[1], None).values.to_list() == moments
