import csv
import io

import openpyxl
import pytest

from sapwood.data.files import ReadOptions, Roles, read_training
from sapwood.errors import SapwoodError

HEADER = ["size", "count", "colour", "kind"]
ROWS = [[1.25 + i % 7, 1000 * (i % 5) + i % 3, ("red", "dark blue", "green")[i % 3], "ab"[i % 2]] for i in range(30)]
CLEAN = {name: [row[at] for row in ROWS] for at, name in enumerate(HEADER)}


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def as_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook_bytes(book)


def workbook_bytes(book):
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def column_file(cells, separator=",", name="v"):
    """Return a table with `cells` in its first column, beside a feature and a class."""
    rows = [[cell, i % 3, "ab"[i % 2]] for i, cell in enumerate(cells)]
    return as_csv([[name, "k", "y"], *rows], delimiter=separator)


def train(path, options=None, **roles):
    return read_training(path, options or ReadOptions(), Roles(**roles))


def said(notes):
    """Return the notes in English, having checked that Chinese has them too."""
    assert all(note.text("zh") != note.text("en") for note in notes)
    return " ".join(map(str, notes))


def refusal(function, *args, **kwargs):
    with pytest.raises(SapwoodError) as caught:
        function(*args, **kwargs)
    return said([caught.value.message])
