import subprocess
import sys

import pytest

from sapwood.data.files import ReadOptions, Roles, formats, inspect_table, read_table
from sapwood.data.files.formats.detection import known_formats
from tests.data.files.helpers import CLEAN, HEADER, ROWS, as_workbook, refusal

NEW_FORMAT = """
import polars as pl

from sapwood.data.files.raw_table import RawTable, line_numbers, working_names


class ToyTable(RawTable):
    format = "toy"
    title = "Toy"
    suffixes = (".toy",)
    declares_types = True

    @staticmethod
    def has_signature(head, name):
        return head.startswith(b"$FL2@")

    def __init__(self, content, options, hints):
        super().__init__(content, options, hints)
        self.name_columns(["size", "code"])

    def batches(self):
        frame = pl.DataFrame([[1.5, 2.5], ["10", "20"]], schema=working_names(2))
        yield frame.with_columns(line_numbers(1, frame.height))
"""


@pytest.fixture
def toy_format(tmp_path, monkeypatch):
    (tmp_path / "toy.py").write_text(NEW_FORMAT)
    monkeypatch.setattr(formats, "__path__", [*formats.__path__, str(tmp_path)])
    known_formats.cache_clear()
    yield
    known_formats.cache_clear()
    sys.modules.pop(f"{formats.__name__}.toy", None)


@pytest.mark.usefixtures("toy_format")
@pytest.mark.parametrize(("content", "suffix"), [("$FL2@", ".dat"), ("no signature", ".TOY")])
def test_one_new_file_adds_a_format(save, content, suffix):
    path = save(content, suffix)
    assert read_table(path).to_dict(as_series=False) == {"size": [1.5, 2.5], "code": ["10", "20"]}
    reading, _, _ = inspect_table(path, ReadOptions(), Roles())
    assert reading.format == "toy"
    assert reading.details() == ["Toy"]


def test_a_format_without_its_file_is_refused_by_name(save):
    assert "SPSS" in refusal(read_table, save("$FL2@", ".dat"))


def test_a_signature_outranks_a_suffix(save):
    path = save(as_workbook(data=[HEADER, *ROWS]), ".arff")
    assert read_table(path).to_dict(as_series=False) == CLEAN


def test_reading_a_csv_loads_no_other_formats_library():
    code = "import sys, sapwood; sapwood.read_table('example:iris'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"arff", "chardet", "clevercsv", "python_calamine", "xlsxwriter"} & set(loaded)
