import subprocess
import sys
from datetime import date, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from sapwood import SapwoodError, TreeClassifier
from sapwood.data.dataset import make_dataset
from sapwood.data.frames.series import read_series


class Survey(pd.DataFrame):
    pass


def on_arrow(values, dtype=None):
    return pd.Series(pd.arrays.ArrowExtensionArray(pa.array(values, dtype)))


def test_a_subclass_of_a_pandas_frame_keeps_its_names():
    tree = TreeClassifier().fit(Survey({"idle": [1.0, 1.0], "width": [1.0, 2.0]}), ["a", "b"])
    assert tree.feature_names_in_.tolist() == ["idle", "width"]
    assert tree.predict(Survey({"width": [2.0, 1.0], "idle": [1.0, 1.0]})).tolist() == ["b", "a"]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_large_float_columns_are_read_in_place(make):
    table = make({"size": np.arange(500_000.0)})
    dataset = make_dataset(table, np.arange(500_000) % 2)
    assert np.shares_memory(dataset.values.column(0), table["size"].to_numpy())


@pytest.mark.parametrize("wrap", [list, pd.Series, on_arrow, pl.Series])
def test_times_with_a_zone_move_to_utc(wrap):
    series = read_series(wrap([datetime(1970, 1, 1, 9, tzinfo=ZoneInfo("Asia/Shanghai")), None]), "at")
    assert series.kind == "datetime"
    np.testing.assert_array_equal(series.values, [3600, np.nan])


@pytest.mark.parametrize("dtype", [pa.date32(), pa.date64()], ids=str)
def test_arrow_dates_are_dates_even_if_all_are_missing(dtype):
    assert read_series(on_arrow([date(1970, 1, 2)], dtype), "day").values.tolist() == [86_400]
    assert read_series(on_arrow([None], dtype), "day").kind == "date"


@pytest.mark.parametrize("make", [sparse.csr_matrix, sparse.dok_array])
def test_sparse_matrices_are_refused(make):
    with pytest.raises(SapwoodError, match="toarray"):
        make_dataset(make(np.eye(2)), [0, 1])


def test_arrays_and_lists_need_no_library_of_frames():
    code = """
import sys, numpy
from sapwood.data.dataset import make_dataset
make_dataset(numpy.eye(2), numpy.arange(2))
make_dataset([[1, "a"], [2, "b"]], [0, 1])
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"narwhals", "pandas", "polars", "pyarrow"} & set(loaded)
