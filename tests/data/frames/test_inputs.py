from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from sapwood import SapwoodError, TreeClassifier
from sapwood.model.file.writing import encode_model

RNG = np.random.default_rng(0)
N = 400


def with_blanks(values):
    return [None if blank else value for value, blank in zip(values, RNG.random(N) < 0.1, strict=True)]


COLUMNS = {
    "size": with_blanks(RNG.normal(size=N).round(2).tolist()),
    "count": with_blanks(RNG.integers(50, size=N).tolist()),
    "颜色": with_blanks(RNG.choice(["红", "绿", "NA"], N).tolist()),
    "flag": with_blanks((RNG.random(N) < 0.5).tolist()),
    "day": with_blanks([date(2024, 1, day) for day in RNG.integers(1, 29, N).tolist()]),
    "time": with_blanks([datetime(2024, 1, 1, hour, 30) for hour in RNG.integers(24, size=N).tolist()]),
}
LABELS = RNG.choice(["x", "y", "z"], N).tolist()
ROWS = [list(row) for row in zip(*COLUMNS.values(), strict=True)]
TABLES = {
    "dict of lists": COLUMNS,
    "list of dicts": [dict(zip(COLUMNS, row, strict=True)) for row in ROWS],
    "list of lists": ROWS,
    "object array": np.array(ROWS, object),
    "pandas": pd.DataFrame(COLUMNS),
    "pandas, nullable": pd.DataFrame(COLUMNS).convert_dtypes(),
    "pandas on arrow": pa.table(COLUMNS).to_pandas(types_mapper=pd.ArrowDtype),
    "pandas, categorical": pd.DataFrame(COLUMNS).astype({"颜色": "category"}),
    "polars": pl.DataFrame(COLUMNS),
    "polars, categorical": pl.DataFrame(COLUMNS).cast({"颜色": pl.Categorical}),
    "arrow": pa.table(COLUMNS),
}


@pytest.mark.parametrize("name", TABLES)
def test_every_library_gives_the_same_model_and_answers(name):
    expected = TreeClassifier().fit(COLUMNS, LABELS)
    fitted = TreeClassifier().fit(TABLES[name], LABELS, feature_names=list(COLUMNS))
    assert [column.kind for column in fitted.model_.columns] == [
        "number",
        "number",
        "category",
        "category",
        "date",
        "datetime",
    ]
    assert encode_model(fitted.model_) == encode_model(expected.model_)
    assert expected.predict(TABLES[name]).tolist() == LABELS


@pytest.mark.parametrize(
    "change",
    [
        np.asfortranarray,
        np.float32,
        np.int64,
        lambda X: X.astype(">f8"),
        lambda X: X[::-1].copy()[::-1],
        lambda X: X.repeat(2, axis=1)[:, ::2],
        np.ma.masked_invalid,
    ],
)
def test_any_layout_of_an_array_gives_the_same_tree(change):
    X = RNG.integers(1000, size=(3000, 4)).astype(float)
    y = RNG.integers(2, size=3000)
    expected = TreeClassifier(max_splits=20).fit(X, y).apply(X)
    assert (TreeClassifier(max_splits=20).fit(change(X), y).apply(change(X)) == expected).all()


def test_columns_match_by_name_and_only_the_tested_ones_are_needed():
    tree = TreeClassifier().fit(pd.DataFrame({"idle": [1, 1], "width": [1, 2]}), ["a", "b"])
    assert tree.predict(pd.DataFrame({"width": [2, 1], "remark": ["", ""], "other": [0, 9]})).tolist() == ["b", "a"]
    assert tree.predict({"width": 2}).tolist() == ["b"]
    with pytest.raises(SapwoodError, match=r"'width'.*Did you mean 'Width'"):
        tree.predict({"Width": [1]})


def test_a_code_is_one_level_whether_a_number_or_its_text():
    as_numbers = TreeClassifier(categorical_features=[0]).fit([[1], [2], [3]], list("aba"))
    as_text = TreeClassifier().fit([["1"], ["2"], ["3"]], list("aba"))
    for tree in (as_numbers, as_text):
        for rows in ([[2], [3]], [[2.0], [3.0]], [["2"], ["3"]]):
            assert tree.predict(rows).tolist() == ["b", "a"]


@pytest.mark.parametrize(
    "labels",
    [
        [3, -7],
        [True, False],
        ["01", "1"],
        np.array([200, 100], np.uint8),
        np.array([2.0, 1.0]),
        pd.Series(["b", "a"], dtype="category"),
        pl.Series([5, 10**12]),
    ],
    ids=str,
)
def test_classes_come_back_as_given(labels):
    predicted = TreeClassifier().fit([[0], [1]], labels).predict([[0], [1]]).tolist()
    given = labels if isinstance(labels, list) else np.asarray(labels).tolist()
    assert [(type(each), each) for each in predicted] == [(type(each), each) for each in given]


def test_decimals_are_numbers():
    tree = TreeClassifier().fit([[Decimal("1.5")], [Decimal("2.5")]], ["a", "b"])
    assert tree.predict(pl.DataFrame({"x1": [Decimal("1.9"), Decimal("2.1")]})).tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("X", "y", "weights", "message"),
    [
        ([[1], ["?"]], [0, 1], None, r"mixes numbers such as 1 with '\?'"),
        ([[1, 2], [3]], [0, 1], None, "Row 1 of X has 1 values"),
        ([[1], [2]], ["a", None], None, "row 1"),
        ([[1], [2]], [0.5, 1.7], None, "continuous"),
        ([[1], [2]], [0], None, "one value for each of the 2 rows"),
        ([[1], [2]], [0, 1], [1, -1], "sample_weight"),
        ([[1], [2]], [0, 1], [1, np.nan], "sample_weight"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [0], None, "Several columns are called 'a'"),
        (np.zeros((2001, 1)), np.arange(2001), None, "at most 2,000 classes"),
    ],
)
def test_bad_training_input_is_named(X, y, weights, message):
    with pytest.raises(SapwoodError, match=message):
        TreeClassifier().fit(X, y, weights)


@pytest.mark.parametrize(
    ("trained", "new", "message"),
    [(1, "twelve", "'twelve'"), (1, date.min, "dates"), (date.max, 5, "numbers"), (date.max, "soon", "'soon'")],
)
def test_a_new_value_of_the_wrong_type_is_named(trained, new, message):
    tree = TreeClassifier().fit([[trained], [None]], ["a", "b"])
    with pytest.raises(SapwoodError, match=message):
        tree.predict([[new]])


@pytest.mark.parametrize("wrap", [pd.Categorical, pd.CategoricalIndex, pd.Index, pd.array])
def test_pandas_arrays_and_indexes_serve_as_columns_and_classes(wrap):
    assert TreeClassifier().fit({"k": wrap(["u", "v"])}, wrap(["b", "a"])).predict({"k": ["u", "v"]}).tolist() == [
        "b",
        "a",
    ]


@pytest.mark.parametrize("wrap", [list, lambda codes: pd.array(codes, "Int64"), pl.Series])
def test_long_codes_stay_apart(wrap):
    X = {"code": wrap([2**60, 2**60 + 1, None])}
    assert TreeClassifier(categorical_features="code").fit(X, list("abc")).predict(X).tolist() == list("abc")


@pytest.mark.parametrize(
    "labels", [[0, 1, 9, 1], [0.0, 1.0, 9.0, 1.0], ["a", "b", "?", "b"], [False, True, True, True]]
)
def test_a_masked_label_is_a_missing_one(labels):
    X = np.arange(4.0)[:, None]
    with pytest.raises(SapwoodError, match="row 2"):
        TreeClassifier().fit(X, np.ma.array(labels, mask=[0, 0, 1, 0]))
    tree = TreeClassifier().fit(X, np.ma.array(labels, mask=False))
    assert tree.predict(X).tolist() == labels
    with pytest.raises(SapwoodError, match="row 2"):
        tree.score(X, np.ma.array(labels, mask=[0, 0, 1, 0]))


def test_masked_weights_are_refused_and_masked_values_are_missing():
    masked = np.ma.array([1.0, 2.0, 3.0, 4.0], mask=[0, 0, 1, 0])
    with pytest.raises(SapwoodError, match="weight"):
        TreeClassifier().fit(np.arange(4.0)[:, None], [0, 0, 1, 0], masked)
    assert "missing" in TreeClassifier(max_splits=1).fit({"x": masked}, [0, 0, 1, 0]).export("rules", "en")


@pytest.mark.parametrize("y", [["0", "1", "NA"], [0, 1, "NA"]])
def test_na_among_numeric_classes_is_refused_unless_it_is_listed(y):
    X = [[1], [2], [3]]
    with pytest.raises(SapwoodError, match="'NA'"):
        TreeClassifier().fit(X, y)
    assert TreeClassifier(class_order=y).fit(X, y).predict(X).tolist() == y
