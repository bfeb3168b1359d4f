import json
import os
from pathlib import Path

import pytest

from sapwood.errors import SapwoodError
from sapwood.workflow import tuning
from tests.cli.running import sapwood, succeed

RICH_RUN = ("tune", "--predict", "example:iris", "--out-of-fold", "--pictures", "svg", "--out", "run")


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


def test_a_second_run_leaves_only_its_own_files_and_the_users():
    succeed(*RICH_RUN)
    own = {"notes.txt": b"mine", "tree.pdf": b"mine too"}
    for name, content in own.items():
        Path("run", name).write_bytes(content)

    succeed("tune", "example:lenses", "--out", "run")
    succeed("tune", "example:lenses", "--out", "fresh")
    assert contents("run") == contents("fresh") | own


def test_a_file_that_was_worked_on_is_set_aside():
    succeed(*RICH_RUN)
    for name in ("predictions.xlsx", "train.py"):
        Path("run", name).write_bytes(b"edited")

    assert "earlier" in succeed("tune", "--out", "run").err
    assert contents("run/earlier") == {"predictions.xlsx": b"edited", "train.py": b"edited"}
    assert not Path("run/predictions.xlsx").exists()


def test_a_run_that_has_no_record_is_set_aside_whole():
    succeed(*RICH_RUN)
    Path("run/sapwood-files.json").unlink()
    before = contents("run")
    succeed("tune", "--out", "run")
    assert contents("run/earlier") == before


def test_a_users_file_of_the_same_name_stops_the_run():
    Path("train.py").write_text("mine")
    refused = sapwood("tune", "--out", ".")
    assert refused.status == 2
    assert "train.py" in refused.err
    assert contents(".") == {"train.py": b"mine"}


def test_an_earlier_file_that_is_now_the_input_stays():
    succeed(*RICH_RUN)
    succeed("tune", "run/out_of_fold.csv", "--target", "true", "--out", "run")
    assert Path("run/out_of_fold.csv").exists()


def test_a_run_that_fails_leaves_the_earlier_one_whole(monkeypatch):
    succeed(*RICH_RUN)
    before = contents("run")

    def fail(*_):
        raise SapwoodError("files.disk_full", path="run")

    monkeypatch.setattr(tuning, "_write_pictures", fail)
    assert sapwood("tune", "example:lenses", "--out", "run").status == 2
    assert contents("run") == before


def test_a_record_cannot_name_other_files():
    succeed("tune", "--out", "run")
    record = json.loads(Path("run/sapwood-files.json").read_text())
    Path("precious").write_bytes(Path("run/grid.csv").read_bytes())
    Path("run/sapwood-files.json").write_text(json.dumps(record | {"../precious": record["grid.csv"]}))
    succeed("tune", "--out", "run")
    assert Path("precious").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_file_that_was_made_private_stays_so():
    succeed("tune", "--predict", "example:iris", "--out", "run")
    private = [Path("run/model.json"), Path("run/predictions.xlsx")]
    for path in private:
        path.chmod(0o600)
    succeed("tune", "--predict", "example:iris", "--out", "run")
    assert [path.stat().st_mode & 0o777 for path in private] == [0o600, 0o600]
