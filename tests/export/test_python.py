import ast
import math
import sys
from datetime import date, datetime, timedelta, timezone
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pytest

from sapwood.export import export
from tests.export import cases


def load(model, lang="en"):
    namespace = {}
    exec(export(model, "python", lang), namespace)
    return SimpleNamespace(**namespace)


def check(case, rows=None):
    module = load(case.model)
    rows = rows or case.rows.to_dicts()
    assert [module.predict(row) for row in rows] == case.labels
    assert [module.apply(row) for row in rows] == case.ends
    shares = [list(module.predict_proba(row).values()) for row in rows]
    np.testing.assert_allclose(shares, case.shares, rtol=0, atol=1e-12)


@pytest.mark.parametrize("name", cases.NAMES)
def test_the_module_equals_the_model(name):
    check(cases.case(name))


@pytest.mark.parametrize("algorithm", cases.ALGORITHMS)
def test_a_chain_of_1200_levels_runs(algorithm):
    check(cases.chain_case(1200, algorithm))


def test_rows_from_pandas_serve():
    case = cases.case("id3-blanks")
    check(case, [row for _, row in case.rows.to_pandas().astype({"code": "Int64", "flag": "boolean"}).iterrows()])
    assert load(case.model).predict(dict.fromkeys(case.rows.columns, pd.NA)) == case.labels[-1]


def test_it_imports_only_the_standard_library():
    source = ast.parse(export(cases.case("c45").model, "python", "zh"))
    imports = [node for node in ast.walk(source) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert {node.module for node in imports} <= sys.stdlib_module_names


def test_text_serves_for_numbers_levels_and_dates():
    x = pl.DataFrame({"code": [7, 7, 8], "day": [date(2024, 1, 1), date(2024, 1, 3), date(2024, 1, 1)]})
    module = load(cases.fit(x, [*"abc"], categorical_features=["code"]))
    assert module.predict({"code": "8", "day": "2024-01-01"}) == "c"
    assert module.predict({"code": 7.0, "day": date(2024, 1, 2)}) == "b"
    assert module.predict({"code": "7", "day": datetime(2024, 1, 2, 7, tzinfo=timezone(timedelta(hours=8)))}) == "a"


def test_infinite_levels_are_written():
    x = pl.DataFrame({"x": [-math.inf, 0, math.inf]})
    check(cases.make_case(cases.fit(x, [*"abc"], algorithm="id3"), x))


def test_a_misspelt_column_is_an_error_and_not_a_missing_value():
    with pytest.raises(KeyError):
        load(cases.case("booleans").model).predict({"X": 1})
