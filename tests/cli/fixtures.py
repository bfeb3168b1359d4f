"""Fixtures that the tests of the commands and of the workflow share."""

import numpy as np
import polars as pl
import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shop(tmp_path):
    """A table with awkward names, blanks, an identifier, unlabelled rows and a column for every role."""
    rng = np.random.default_rng(0)
    size = rng.normal(5, 2, 240).round(1)
    colour = rng.choice(["红", "it's", "a,b"], 240)
    label = np.where((size > 5) ^ (colour == "红") ^ (rng.random(240) < 0.1), ">50K", "<=50K")
    table = {
        "customer": [f"secret{i:04}" for i in rng.permutation(240)],
        "size, cm": [None if i % 17 == 0 else value for i, value in enumerate(size.tolist())],
        '颜色 "x"': colour,
        "zone": rng.integers(1, 5, 240),
        "day": np.datetime64("2024-01-01") + rng.integers(90, size=240),
        "w": rng.integers(0, 4, 240),
        "branch": rng.choice(list("ABCDEFGH"), 240),
        "income": [None if i % 40 == 7 else value for i, value in enumerate(label.tolist())],
    }
    pl.DataFrame(table).write_csv(tmp_path / "my shop.csv")
    return "my shop.csv"
