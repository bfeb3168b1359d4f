import csv
import io
from datetime import date, datetime

import openpyxl
import polars as pl
import pyarrow.parquet as pq
import pytest

from sapwood.columns import Source
from sapwood.data.files import ReadOptions, TableWriter, append_columns, fits_a_sheet, read_new, write_table
from sapwood.data.files.writing import workbook
from tests.data.files.helpers import refusal

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", " =1", "\t=1", "{=1}", "<r>&</r>"]
AWKWARD = pl.DataFrame({"=name": FORMULAS, "^数$": ["-1.5", "+2", "-3%", "-1,5", "山鸢尾", "-", "a,b\n", None]})


def csv_rows(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def sheet_rows(path):
    return [[list(row) for row in sheet.values] for sheet in openpyxl.load_workbook(path)]


def test_standard_output_is_verbatim(capsysbinary):
    write_table(AWKWARD, None)
    assert csv_rows(capsysbinary.readouterr().out.decode()) == [
        AWKWARD.columns,
        *map(list, AWKWARD.fill_null("").rows()),
    ]


@pytest.mark.parametrize(("suffix", "separator"), [(".csv", ","), (".TSV", "\t")])
def test_csv_opens_in_excel_and_runs_nothing(tmp_path, suffix, separator):
    path = tmp_path / f"out{suffix}"
    write_table(AWKWARD, path)
    text = path.read_bytes().decode()
    assert text[0] == "\ufeff"
    names, numbers = zip(*csv_rows(text[1:], delimiter=separator), strict=True)
    assert list(names) == ["'" + cell for cell in ["=name", *FORMULAS[:6]]] + FORMULAS[6:]
    assert list(numbers[1:]) == [cell or "" for _, cell in AWKWARD.rows()]


def test_xlsx_keeps_text_as_text(tmp_path):
    write_table(AWKWARD, tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ["=name", *FORMULAS]]


def test_xlsx_makes_numbers_of_numbers_but_not_of_codes(tmp_path):
    columns = {
        "typed": (["1.50", "-2", "NA"], [1.5, -2, "NA"]),
        "code": (["007", "7", "8"], ["007", "7", "8"]),
        "card": (["110101199003077777", None, ""], ["110101199003077777", None, None]),
        "big": ([2**60, 1, None], [str(2**60), 1, None]),
        "real": ([0.25, float("inf"), float("nan")], [0.25, "inf", None]),
        "day": ([date(2024, 1, 2), date(1850, 1, 2), None], [datetime(2024, 1, 2), "1850-01-02", None]),
    }
    write_table(pl.DataFrame({name: given for name, (given, _) in columns.items()}), tmp_path / "out.xlsx")
    ((_, *rows),) = sheet_rows(tmp_path / "out.xlsx")
    assert list(map(list, zip(*rows, strict=True))) == [expected for _, expected in columns.values()]


def test_rows_past_the_end_of_a_sheet_go_on_to_the_next(tmp_path, monkeypatch):
    assert fits_a_sheet(1_048_575, 16_384)
    assert not fits_a_sheet(1_048_576, 1)
    monkeypatch.setattr(workbook, "SHEET_ROWS", 3)
    write_table(pl.DataFrame({"n": range(5)}), tmp_path / "out.xlsx")
    assert sheet_rows(tmp_path / "out.xlsx") == [[["n"], [0], [1]], [["n"], [2], [3]], [["n"], [4]]]


def test_what_cannot_be_written_whole_is_refused(tmp_path):
    assert "row 2, column 'text'" in refusal(write_table, pl.DataFrame({"text": ["x" * 40_000]}), tmp_path / "out.xlsx")
    assert ".xlsx" in refusal(TableWriter, tmp_path / "out.xls")
    assert list(tmp_path.iterdir()) == []


def test_parquet_is_verbatim_across_batches(tmp_path):
    folder = tmp_path / "run [1]"
    with TableWriter(folder / "out.parquet") as writer:
        for batch in AWKWARD.iter_slices(3):
            writer.write(batch)
    assert pq.read_table(folder / "out.parquet").to_pydict() == AWKWARD.to_dict(as_series=False)
    assert [path.name for path in folder.iterdir()] == ["out.parquet"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_an_interrupted_write_leaves_the_old_file(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), TableWriter(path) as writer:
        writer.write(AWKWARD)
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_no_input_column_is_lost_to_a_repeated_or_added_name(save, tmp_path, capsys):
    (batch,) = read_new(save("x,x,,note,note_input\n1,2,3,4,5\n"), ReadOptions(), [], [], Source())
    frame = append_columns(batch.original, {"note": pl.Series(["new"])})
    write_table(frame, None)
    assert capsys.readouterr().out == "x,x,,note_input_input,note_input,note\n1,2,3,4,5,new\n"
    write_table(frame, tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").column_names[:3] == ["x", "x_2", "x3"]
