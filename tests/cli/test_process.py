"""What only a real process shows: imports, code pages, pipes and signals."""

import os
import signal
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from tests.cli.running import succeed

COMMAND = [sys.executable, "-m", "sapwood"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "花.csv").write_text("长度,种类\n" + "1,山鸢尾\n2,größer\n" * 9, "utf-8")
    succeed("fit", "花.csv", "--out", "model.json")


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], {"msgspec", "numpy", "polars", "matplotlib", "rich"}),
        (["tune", "--help"], {"numpy", "polars", "matplotlib", "rich"}),
        (["show", "model.json", "--working"], {"polars", "matplotlib"}),
        (["export", "model.json", "--to", "sql"], {"polars", "matplotlib"}),
        (["predict", "model.json", "花.csv"], {"matplotlib"}),
        (["tune"], {"pandas", "scipy", "matplotlib.pyplot"}),
    ],
)
def test_a_small_job_imports_only_what_it_needs(words, unwanted):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *words], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "sapwood.cli" in imported
    assert not imported & (unwanted | {"numba", "sklearn"})


@pytest.mark.parametrize("code_page", ["gbk", "cp1252", "ascii"])
def test_no_console_is_too_poor_and_programs_still_get_utf8(code_page):
    environment = os.environ | {"PYTHONIOENCODING": code_page}
    subprocess.run([*COMMAND, "show", "model.json", "--lang", "zh"], env=environment, capture_output=True, check=True)
    run = subprocess.run(
        [*COMMAND, "predict", "model.json", "-"],
        env=environment,
        input="长度\n1\n2\n".encode("gbk"),
        capture_output=True,
        check=True,
    )
    assert run.stdout.decode().splitlines() == ["长度,prediction,note", "1,山鸢尾,", "2,größer,"]


@posix_only
def test_a_closed_pipe_is_no_error_worth_a_traceback():
    pl.DataFrame({"长度": np.ones(9000), "remark": "x" * 100}).write_csv("new.csv")
    with subprocess.Popen(
        [*COMMAND, "predict", "model.json", "new.csv"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupted_search_leaves_nothing(name, tmp_path):
    rng = np.random.default_rng(0)
    pl.DataFrame(rng.normal(size=(200_000, 10))).with_columns(y=rng.integers(2, size=200_000)).write_parquet(
        "noise.parquet"
    )
    before = set(tmp_path.iterdir())
    words = [*COMMAND, "tune", "noise.parquet", "--max-splits", "none", "--repeats", "20"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        assert "200,000 rows" in process.stderr.readline()
        process.send_signal(getattr(signal, name))
        assert process.stderr.read().endswith("No file was left half written.\n")
    assert process.returncode == 130
    assert set(tmp_path.iterdir()) == before
