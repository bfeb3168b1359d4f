import re

import polars as pl

from tests.cli.running import succeed


def test_notes_count_the_rows_of_every_batch(tmp_path):
    (tmp_path / "train.csv").write_text("colour,y\n" + "red,a\nblue,b\n" * 9)
    pl.DataFrame({"colour": ["red", "green"] * 600_000}).write_parquet("new.parquet", row_group_size=100_000)
    succeed("fit", "train.csv", "--out", "m.json")
    notes = succeed("predict", "m.json", "new.parquet", "--out", "out.parquet").err
    assert re.findall(r"[\d,]+(?= rows)", notes) == ["600,000", "1,200,000"]
