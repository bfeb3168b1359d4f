import csv
import gzip
import io
import sys

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sapwood import limits
from sapwood.data.files import ReadOptions, Roles, inspect_table, read_table
from sapwood.errors import SapwoodError
from tests.data.files.helpers import CLEAN, HEADER, ROWS, as_csv, refusal, said, train

TABLE = [HEADER, *ROWS]
TEXT = as_csv(TABLE)
SAVED_WAYS = {
    "windows line ends": TEXT.replace("\n", "\r\n"),
    "old mac line ends": TEXT.replace("\n", "\r"),
    "mixed line ends": TEXT.replace("a\n", "a\r\n").replace("red,b\n", "red,b\r"),
    "no last line end": TEXT.rstrip(),
    "byte order mark": "\ufeff" + TEXT,
    "semicolons": as_csv(TABLE, delimiter=";"),
    "decimal commas": as_csv(TABLE, delimiter=";").replace(".", ","),
    "tabs": as_csv(TABLE, delimiter="\t"),
    "tabs and decimal commas": as_csv(TABLE, delimiter="\t").replace(".", ","),
    "bars": as_csv(TABLE, delimiter="|"),
    "spaces": as_csv(TABLE, delimiter=" "),
    "spaces and decimal commas": as_csv(TABLE, delimiter=" ").replace(".", ","),
    "chinese commas": TEXT.replace(",", "，"),
    "all quoted": as_csv(TABLE, quoting=csv.QUOTE_ALL),
    "spaces around cells": TEXT.replace(",", " , "),
    "spaces before quotes": as_csv(TABLE, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "sep line": "sep=;\n" + as_csv(TABLE, delimiter=";"),
    "title": "Trial results\n\n" + TEXT,
    "padded title": "Trial 7,,,\n,,,\n" + TEXT,
    "title with commas": "Results, spring, 2024\n" + TEXT,
    "export details": "From,lab,2\nDate,2024-01-01,noon\nBy,me,\n" + TEXT,
    "export details and a gap": "From,the,lab,today\n\n" + TEXT,
    "comments": "# one, two, three, four\n# five\n" + TEXT,
    "octave comments": "# name: t\n# rows: 30\n" + as_csv(TABLE, delimiter=" "),
    "title above spaces": "Results of the spring trial\n" + as_csv(TABLE, delimiter=" "),
    "group names": "measures,,labels,\n" + TEXT,
    "dense group names": "measure,measure,label,label\n" + TEXT,
    "units": as_csv([HEADER, ["cm", "(pieces)", "", ""], *ROWS]),
    "blank rows": TEXT.replace("green,a\n", "green,a\n\n,,,\n  \n") + ",,,\n" * 300,
    "trailing separators": TEXT.replace("\n", ",\n"),
    "trailing separators below the header": as_csv([HEADER, *[[*row, ""] for row in ROWS]]),
    "blank columns": as_csv([["", *row[:2], "", *row[2:]] for row in TABLE]),
    "header again": as_csv([HEADER, *ROWS[:9], HEADER, *ROWS[9:]]),
    "total": TEXT + "Total,60000,,\n",
    "footnotes": TEXT + "合计,60000,,\n\nSource: the lab\n",
}


@pytest.mark.parametrize("way", SAVED_WAYS)
@pytest.mark.parametrize("blocks", ["one", "many"])
def test_a_table_reads_the_same_however_it_was_saved(save, request, way, blocks):
    if blocks == "many":
        request.getfixturevalue("small_blocks")
    table = read_table(save(SAVED_WAYS[way]))
    assert table.to_dict(as_series=False) == CLEAN
    assert table.dtypes == [pl.Float64, pl.Int64, pl.String, pl.String]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", ["花瓣长度", "山鸢尾", "变色鸢尾"]),
        ("gbk", ["x", "胜", "负"]),
        ("big5", ["花瓣長度", "山鳶尾", "變色鳶尾"]),
        ("cp932", ["長さ", "ひまわり", "チューリップ"]),
        ("cp1251", ["Длина", "хороший", "плохой"]),
        ("cp1252", ["Größe", "mäßig", "très bien"]),
        *[(name, ["花瓣长度", "mäßig", "✅"]) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")],
    ],
)
def test_encodings_are_found_among_many_digits(save, encoding, words):
    rows = [[f"{i / 7:.9f}", words[1 + i % 2]] for i in range(5000)]
    table = read_table(save(as_csv([[words[0], "y"], *rows]), encoding=encoding))
    assert table.columns == [words[0], "y"]
    assert table["y"].to_list() == [row[1] for row in rows]


def test_the_first_word_that_is_not_ascii_may_come_late(save):
    path = save("x,y\n" + "1,a\n" * 100_000 + "2,变色鸢尾\n", encoding="gbk")
    assert read_table(path)["y"][-1] == "变色鸢尾"


def test_a_pound_sign_is_not_taken_for_a_polish_letter(save):
    assert read_table(save("x,y\n£1.5,a\n£2.5,b\n", encoding="cp1252"))["x"].to_list() == [1.5, 2.5]


def test_a_wrong_encoding_is_reported_with_its_line(save):
    path = save("x,y\n1,a\n2,山鸢尾\n", encoding="gbk")
    assert "line 3" in refusal(read_table, path, encoding="utf-8")
    assert "line 3" in refusal(read_table, path, encoding="ascii")


def test_matlab_ascii_has_plain_class_labels(save):
    rows = "".join(f"   {i / 4 - 1:.7e}   {i % 4:.7e}   {1 + i % 2:.7e}\n" for i in range(12))
    table = train(save(rows, ".txt"))
    assert table.features["x1"].to_list() == [i / 4 - 1 for i in range(12)]
    assert table.target.to_list() == ["1", "2"] * 6


def test_row_names_from_r_do_not_shift_the_columns(save):
    text = as_csv([HEADER, *[[str(i + 1), *row] for i, row in enumerate(ROWS)]], quoting=csv.QUOTE_NONNUMERIC)
    assert train(save(text)).features.to_dict(as_series=False) == {name: CLEAN[name] for name in HEADER[:3]}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (as_csv(ROWS), ["x1", "x2", "x3", "x4"]),
        (as_csv([row[2:] for row in ROWS]), ["x1", "x2"]),
        (as_csv([["", "", "", "a"], *ROWS[1:]]), ["x1", "x2", "x3", "x4"]),
        (as_csv([["?", "NA", "red", "a"], *ROWS[1:]]), ["x1", "x2", "x3", "x4"]),
        (as_csv([["颜色", "好瓜"], *[["青绿乌"[i % 3], "是否"[i % 2]] for i in range(30)]]), ["颜色", "好瓜"]),
        (as_csv([[400, 402, 404, "class"], *[[r[0], r[0], r[1], r[3]] for r in ROWS]]), ["400", "402", "404", "class"]),
        (as_csv([["A", "B", "y"], *[["AB"[i % 2], "AB"[i % 3 > 0], "pq"[i % 2]] for i in range(30)]]), ["A", "B", "y"]),
        ("Author,Bob\n\n" + as_csv([row[2:] for row in TABLE]), HEADER[2:]),
        (as_csv([[0, 1, 2], *[[r[0], r[0], r[1]] for r in ROWS]]), ["0", "1", "2"]),
        (as_csv([["x", "x", "x_2", " "], *ROWS]), ["x", "x_3", "x_2", "x4"]),
        (as_csv([["^a$", "*", "line", "two\nlines"], *ROWS]), ["^a$", "*", "line", "two lines"]),
        (as_csv([["smoker", "y"], *[[("smoker", "other")[i % 2], "ab"[i % 2]] for i in range(30)]]), ["smoker", "y"]),
    ],
)
def test_the_header_is_told_from_data(save, text, names):
    table = read_table(save(text))
    assert (table.columns, table.height) == (names, 30)


def test_options_settle_the_header(save):
    assert read_table(save(as_csv(ROWS)), names=HEADER).to_dict(as_series=False) == CLEAN
    assert read_table(save(TEXT), names=HEADER).to_dict(as_series=False) == CLEAN
    assert read_table(save(as_csv(ROWS)), header=True).height == 29
    assert read_table(save("p,q\nr,s\n"), header=False).height == 2
    assert "4 columns" in refusal(read_table, save(as_csv(ROWS)), names=["a", "b"])


def test_a_slip_in_the_first_row_is_not_taken_for_a_header_or_units(save):
    assert "line 2" in refusal(read_table, save(as_csv([HEADER, ["big", 5, "red", "a"], *ROWS])))
    assert "line 1" in refusal(read_table, save(as_csv([["big", 5, "red", "a"], *ROWS])))


@pytest.mark.usefixtures("small_blocks")
def test_a_column_may_change_after_the_first_rows(save):
    rows = [[7, 7, 7, 1.5, "a"]] * 400 + [["007", 7.5, "?", "NaN", 'a 5" nail']]
    table = read_table(save("code,real,marked,gap,y\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)))
    assert table.row(0) == ("7", 7.0, 7, 1.5, "a")
    assert table.row(-1) == ("007", 7.5, None, None, 'a 5" nail')


def test_a_late_code_is_found_in_a_large_block(save):
    assert read_table(save("x,code\n" + "10,100\n" * 50_000 + "10,0100\n"))["code"][-1] == "0100"


@pytest.mark.usefixtures("small_blocks")
def test_errors_count_blank_lines_and_lines_inside_cells(save):
    text = "Title\n\nx,y\n" + '1.5,"two\nlines"\n\n' * 250 + "oops,a\n"
    assert f"line {text.count(chr(10))}:" in refusal(read_table, save(text))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (TEXT + "1,2,red, or blue,a\n", "line 32: the row has 5 values"),
        (TEXT + '1,2,"red,a\n' + as_csv(ROWS), "line 32: a quotation mark"),
        (TEXT + '1,2,"red,a\n3,4,"blue",b\n', "line 32: a quotation mark"),
        (as_csv(TABLE, delimiter=" ") + "1 red a\n", "line 32: split at spaces"),
        ("", "is empty"),
        ("\n,,\n", "is empty"),
        ("x,y\n", "no rows"),
        ("x\n1\n2\n", "one column"),
        (gzip.compress(TEXT.encode()), "gzip"),
        ('[{"x": 1, "y": 2}]', "JSON"),
        (bytes(range(256)) * 9, "format or encoding"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(save, content, words):
    assert words in refusal(train, save(content))


def test_bad_sources_and_options_are_refused(tmp_path, save, monkeypatch):
    assert "no file" in refusal(read_table, tmp_path / "absent.csv")
    assert "folder" in refusal(read_table, tmp_path)
    assert "example:iris" in refusal(read_table, "example:irs")
    for option in ("decimal", "separator", "encoding", "date_order"):
        assert "nonsense" in refusal(read_table, "example:iris", **{option: "nonsense"})
    monkeypatch.setattr(limits, "MAX_COLUMNS", 3)
    assert "limit is 3" in refusal(read_table, save(TEXT))


def test_standard_input_may_be_longer_than_is_kept_in_memory(monkeypatch):
    monkeypatch.setattr("sapwood.data.files.content.BLOCK_BYTES", 20)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("utf-16"))))
    assert read_table("-").to_dict(as_series=False) == CLEAN


def test_skipped_rows_are_named(save):
    notes = said(train(save("Title\n\n" + TEXT + "Total,1,,\n")).notes)
    assert "line 1 " in notes
    assert "line 34 " in notes


@given(
    st.lists(st.text('ab ,;"\n\t^', max_size=6).map("<{}>".format), min_size=1, max_size=30), st.sampled_from(",;\t")
)
def test_whatever_the_csv_module_writes_reads_back(tmp_path_factory, cells, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(as_csv([["n", "text"], *enumerate(cells)], delimiter=separator).encode())
    table = read_table(path, separator=separator)
    assert ["".join(cell.split()) for cell in table["text"]] == ["".join(cell.split()) for cell in cells]


PIECES = [*',,,;\t\n\n\n\r" 01a?%-.é\0', "1.5", "1,5", "NA", "x^", "2024-01-02", "1/2/03", "Total", "sep=", "inf"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_is_read_or_refused_but_never_crashes(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.encode())
    try:
        reading, notes, preview = inspect_table(path, ReadOptions(), Roles())
    except SapwoodError as error:
        assert "any.csv" in said([error.message])
    else:
        assert said([*notes, reading.summary()])
        assert preview.width == len(reading.columns)
