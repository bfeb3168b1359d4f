import polars as pl
import pytest

from sapwood.data.frames.features import encode_new
from sapwood.describe.detours import note_column
from tests.export import cases


def notes(model, table, lang="en"):
    column, summaries = note_column(model, encode_new(table, model), table, lang)
    return column.to_list(), [summary.message().text(lang) for summary in summaries]


def test_notes_name_the_column_and_the_value():
    X, y = cases.lenses()
    model = cases.fit(X, y, algorithm="id3")
    new = X.head(4).with_columns(tearRate=pl.Series(["{dry}", "reduced", None, "normal"]), astigmatic=pl.lit("?"))
    stopped = "stopped and took that node's answer."
    assert notes(model, new) == (
        [
            f"tearRate is '{{dry}}', which node 0 never saw in training, so the row {stopped}",
            None,
            f"tearRate is missing, so at node 0 the row {stopped}",
            f"astigmatic is '?', which node 1 never saw in training, so the row {stopped}",
        ],
        [
            "In 1 row, column 'astigmatic' holds a value for which the tree has no branch: '?'.",
            "In 1 row, column 'tearRate' holds a value for which the tree has no branch: '{dry}'.",
            "Column 'tearRate' is missing in 1 row where the tree asks for it.",
        ],
    )
    assert "“{dry}”" in notes(model, new, "zh")[0][0]


@pytest.mark.parametrize("n_rows", [0, 3])
def test_complete_rows_have_no_notes(n_rows):
    X, y = cases.lenses()
    assert notes(cases.fit(X, y), X.head(n_rows)) == ([None] * n_rows, [])
