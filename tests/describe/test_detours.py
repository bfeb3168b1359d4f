import polars as pl
import pytest

from sapwood.data.encoding.new_rows import encode_new
from sapwood.describe.detour_summaries import ColumnDetours, DetourCause, FurtherColumns, first_few, merge_summaries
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


def missing(column, n_rows=1):
    return ColumnDetours(cause=DetourCause.MISSING, column=column, n_rows=n_rows)


def unseen(column, n_rows, *examples):
    return ColumnDetours(cause=DetourCause.UNSEEN, column=column, n_rows=n_rows, examples=examples)


def further(n_columns):
    return FurtherColumns(cause=DetourCause.MISSING, n_columns=n_columns)


def test_batches_add_up_by_cause_and_column_and_keep_the_first_examples():
    first = [unseen("a", 2, "x"), missing("a", 3), further(4)]
    second = [unseen("a", 5, "y"), missing("b"), further(2)]
    assert merge_summaries(first + second) == [unseen("a", 7, "x"), missing("a", 3), further(4), missing("b")]


def test_further_columns_are_counted_unless_there_is_only_one():
    columns = [missing(name) for name in "abcdefg"]
    assert first_few(columns[:6]) == columns[:6]
    assert first_few(columns) == [*columns[:5], further(2)]
